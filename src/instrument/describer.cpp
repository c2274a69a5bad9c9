#include "instrument/describer.h"

#include <algorithm>

namespace transom::instrument {

using Extent = engine::Instrumenter::Extent;
using guest::Flow;
using ir::Op;
using ir::Value;

namespace {

tool::Instruction::Kind kind_of(const Flow& flow) {
    using enum tool::Instruction::Kind;
    switch (flow.kind) {
        case Flow::Kind::Next: return Plain;
        case Flow::Kind::Branch: return Branch;
        case Flow::Kind::Jump: return Jump;
        case Flow::Kind::Call: return Call;
        case Flow::Kind::Return: return Return;
        default:
            if (flow.reason == ir::StopReason::SystemCall) return SystemCall;
            return flow.reason < ir::StopReason::InstructionFence ? Trap : Plain;
    }
}

}  // namespace

void Describer::start(u64 pc) {
    builder_.start_function(guest_.layout(), pc);
    builder_.start_block(pc);
    builder_.show_accesses_in(&accesses_);
    accesses_.clear();
    may_redispatch_ = false;
}

Flow Describer::lift(u64 pc, std::span<const u8> bytes, guest::Mode mode) {
    const size_t first = function_.insts.size();
    const size_t earlier_accesses = accesses_.size();
    const Flow flow = guest_.lift(builder_, pc, bytes, mode);
    const bool has_shown = accesses_.size() > earlier_accesses;
    for (const ir::Inst& inst : std::span(function_.insts).subspan(first)) {
        if (!inst.may_stop() || (has_shown && inst.op != Op::stop_if)) continue;
        const u16 size = inst.access().size;
        if (inst.op == Op::load || inst.op == Op::store) {
            const ir::Address address{inst.args[0], inst.immediate, inst.args[1], inst.access().scale};
            accesses_.push_back({address, size, inst.op == Op::load, inst.op == Op::store});
        } else if (has(inst.op, ir::WritesMemory)) {
            accesses_.push_back({{inst.args[0]}, size, true, true});
        } else if (inst.op == Op::stop_if) {
            may_redispatch_ |= inst.immediate == static_cast<i64>(ir::StopReason::Redispatch);
        }
    }
    return flow;
}

std::span<tool::Instruction> Describer::describe_block(BlockPlan& plan, std::span<const u8> bytes) {
    start(plan.address);
    instructions_.clear();
    std::array<u16, engine::Instrumenter::max_block_length + 1> first_access{};
    size_t size = 0;
    for (bool goes_on = true; goes_on && size < bytes.size();) {
        const u64 pc = plan.address + size;
        const Flow flow = lift(pc, bytes.subspan(size), plan.mode);
        if (flow.kind == Flow::Kind::Truncated) break;
        tool::Instruction& instruction = instructions_.emplace_back();
        instruction.address = pc;
        instruction.kind = kind_of(flow);
        const bool jumps = flow.kind == Flow::Kind::Jump || flow.kind == Flow::Kind::Call;
        if (flow.kind == Flow::Kind::Branch) instruction.direct_target = flow.target;
        if (jumps && function_.is_code_address(flow.value)) instruction.direct_target = function_[flow.value].immediate;
        first_access[instructions_.size()] = accesses_.size();
        size += std::max<size_t>(flow.length, 1);
        plan.ends_in_return = flow.kind == Flow::Kind::Return;
        // Nothing else that branches to itself touches memory.
        plan.ends_in_repetition = flow.kind == Flow::Kind::Branch && flow.target == pc &&
                                  accesses_.size() > first_access[instructions_.size() - 1];
        const bool has_stored =
            plan.extent == Extent::UpToStore && std::ranges::any_of(accesses_, &ir::Builder::ShownAccess::writes);
        goes_on = flow.kind == Flow::Kind::Next && !may_redispatch_ && !has_stored && plan.extent != Extent::Retry;
    }

    plan.bytes.assign(bytes.begin(), bytes.begin() + static_cast<i64>(size));
    plan.ends.resize(instructions_.size());
    described_accesses_.clear();
    for (const auto& access : accesses_) described_accesses_.push_back({access.size, access.reads, access.writes});
    for (size_t i = 0; i < instructions_.size(); ++i) {
        const size_t offset = instructions_[i].address - plan.address;
        plan.ends[i] = i + 1 < instructions_.size() ? instructions_[i + 1].address - plan.address : size;
        instructions_[i].bytes = std::span(plan.bytes).subspan(offset, plan.ends[i] - offset);
        instructions_[i].accesses =
            std::span(described_accesses_).subspan(first_access[i], first_access[i + 1] - first_access[i]);
    }
    return instructions_;
}

std::vector<Value> Describer::build_addresses(ir::Builder& into, u64 pc, std::span<const u8> bytes, guest::Mode mode) {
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
Value Describer::copy(ir::Builder& into, Value value) const {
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

}  // namespace transom::instrument
