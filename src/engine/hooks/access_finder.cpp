#include "engine/hooks/access_finder.h"

#include "ir/masked.h"

namespace transom::engine {

using ir::Op;
using ir::Value;

void AccessFinder::start(u64 pc) {
    builder_.start_function(guest_.layout(), pc);
    builder_.start_block(pc);
    builder_.show_accesses_in(&accesses_);
    accesses_.clear();
}

guest::Flow AccessFinder::lift(u64 pc, std::span<const u8> bytes, guest::Mode mode) {
    const size_t first = function_.insts.size();
    const size_t earlier_accesses = accesses_.size();
    const guest::Flow flow = guest_.lift(builder_, pc, bytes, mode);
    if (accesses_.size() > earlier_accesses) return flow;
    // Finding a lane's address builds more instructions.
    for (size_t i = first, end = function_.insts.size(); i < end; ++i) {
        const ir::Inst inst = function_[i];
        if (!inst.may_stop() || !is_in(inst.op, ir::Family::Memory)) continue;
        const u16 size = inst.access().size;
        const bool writes = has(inst.op, ir::WritesMemory);
        if (is_masked(inst.op)) {
            add_lanes(inst);
        } else if (writes && inst.gives_value()) {
            accesses_.push_back({{inst.args[0]}, size, true, true});
        } else {
            accesses_.push_back({address_in(inst), size, !writes, writes});
        }
    }
    return flow;
}

// A lane that is masked off has the address 0.
void AccessFinder::add_lanes(const ir::Inst& inst) {
    const ir::Lane lane = masked_lane(inst);
    const bool writes = has(inst.op, ir::WritesMemory);
    for (unsigned n = 0; n < masked_lane_count(inst); ++n) {
        const Value is_picked = builder_.shr(extract_lane(builder_, lane, inst.args[2], n), bits_in(lane) - 1);
        const Value address = builder_.select(is_picked, builder_.address_of(lane_address(builder_, inst, n)), 0);
        accesses_.push_back({{address}, inst.access().size, !writes, writes});
    }
}

std::vector<Value> AccessFinder::build_addresses(ir::Builder& into, u64 pc, std::span<const u8> bytes,
                                                 guest::Mode mode) {
    start(pc);
    lift(pc, bytes, mode);
    std::vector<Value> addresses;
    for (const auto& access : accesses_) {
        const auto [base, displacement, index, scale] = access.address;
        addresses.push_back(into.address_of({copy(into, base), displacement, copy(into, index), scale}));
    }
    return addresses;
}

// An address is a pure function of the state before its instruction.
Value AccessFinder::copy(ir::Builder& into, Value value) const {
    const ir::Inst& inst = function_[value];
    const bool is_in_state = function_[inst.args[0]].op == Op::state_address;
    if (!value) return ir::no_value;
    if (inst.op == Op::get) return into.get(inst.slot());
    if (inst.op == Op::address) return into.address(inst.immediate);
    if (inst.op == Op::float_constant) return into.float_constant(inst.type, function_.literals[inst.immediate]);
    // An access that is not to take place goes to the state instead.
    if (!is_pure(inst.op) ? !(inst.op == Op::load && is_in_state) : is_in_state) return into.constant(0);
    const auto& [a, b, c, d] = inst.args;
    return into.emit(inst.op, inst.type, {copy(into, a), copy(into, b), copy(into, c), copy(into, d)}, inst.options,
                     inst.immediate);
}

}  // namespace transom::engine
