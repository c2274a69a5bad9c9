#include "program.h"

#include <algorithm>
#include <cstdio>

#include "ir/printer.h"

namespace transom::random_ir {
namespace {

using guest::Flow;
using ir::Op;
using ir::Type;
using ir::Value;

// Builds one instruction the way that a front end would.
Value copy(ir::Builder& builder, const ir::Function& from, const ir::Inst& inst, const std::array<Value, 4>& args) {
    const auto [a, b, c, d] = args;
    const auto condition = [&] { return builder.compare(inst.condition(), args[0], args[1], inst.type); };
    const auto address = [&] { return ir::Address{args[0], inst.immediate, args[1], inst.access().scale}; };
    switch (inst.op) {
        case Op::constant: return builder.constant(inst.immediate);
        case Op::address: return builder.address(inst.immediate);
        case Op::float_constant: return builder.float_constant(inst.type, from.literals[inst.immediate]);
        case Op::get: return builder.get(inst.slot());
        case Op::select: return builder.select(condition(), c, d);
        case Op::load: return builder.load(inst.type, inst.access(), address());
        case Op::call_helper: return builder.call_helper(inst.helper(), {a, b, c, d});
        case Op::call_helper_if: return builder.call_helper_if(a, inst.helper(), b, c, d);
        case Op::branch: return condition();
        case Op::undefined: break;
        case Op::set: a ? builder.set(inst.slot(), a) : builder.discard(inst.slot()); break;
        case Op::store: builder.store(inst.type, inst.access(), address(), c); break;
        case Op::stop_if: builder.stop_if(condition(), static_cast<ir::StopReason>(inst.immediate), c); break;
        default:
            return has(inst.op, ir::RaisesFlags)
                       ? builder.floating(inst.op, inst.type, inst.float_options(), {a, b, c, d}, inst.immediate)
                       : builder.emit(inst.op, inst.type, {a, b, c, d}, inst.options, inst.immediate);
    }
    return ir::no_value;
}

}  // namespace

const ir::StateLayout& state_layout() {
    static const auto slots = [] {
        std::array<ir::SlotInfo, slot::count> all{};
        for (ir::Slot n = 0; n < slot::count; ++n) {
            const Type type = n < slot::floats || (n >= slot::data && n < slot::uppers) ? Type::I64
                              : n < slot::vectors                                       ? Type::F64
                                                                                        : Type::V128;
            all[n] = {.offset = static_cast<u16>(n * sizeof State::slots[0]), .type = type};
            if (n >= slot::vectors && n < slot::data) all[n].upper = n - slot::vectors + slot::uppers;
            std::snprintf(all[n].name, sizeof all[n].name, "s%d", n);
        }
        return all;
    }();
    // Mixes the groups, and leaves some of each unranked.
    static const auto ranking = [] {
        std::array<ir::Slot, slot::count - 8> order{};
        for (unsigned n = 0; n < order.size(); ++n) order[n] = n * 29 % slot::count;
        return order;
    }();
    static const ir::StateLayout layout{
        .slots = slots,
        .ranking = ranking,
        .ephemeral = ir::SlotSet::run(slot::ephemeral, 4) | ir::SlotSet::run(slot::has_payload, 2),
        .forms = {.finish = {Op::canonicalize}, .box = {Op::nan_box}, .unbox = Op::nan_unbox},
        .pc_offset = offsetof(State, pc),
        .size = sizeof(State)};
    return layout;
}

bool Program::try_emptying(u64 item) {
    const auto first = instructions.find(item);
    const auto end = instructions.lower_bound(item + item_size);
    const ir::Inst& last = std::prev(end)->second.insts.back();
    const bool ends_function = last.op == Op::return_to || last.immediate == i64(ir::StopReason::Breakpoint);
    if (ends_function) return false;
    instructions.erase(std::next(first), end);
    ir::Builder builder(first->second);
    builder.start_function(state_layout(), item);
    builder.start_block(item);
    builder.end_block(Op::jump, {.pc = item + item_size});
    return true;
}

Flow Guest::lift(ir::Builder& builder, u64 pc, std::span<const u8>, guest::Mode) const {
    const auto found = program_.instructions.find(pc);
    if (found == program_.instructions.end()) return {.kind = Flow::Kind::StopAt, .length = 1};
    const ir::Function& function = found->second;
    Flow flow{.length = static_cast<u8>(program_.instructions.contains(pc + 1) ? 1 : item_size - pc % item_size)};

    std::vector<Value> copies(function.insts.size());
    for (u32 i = 1; i + 1 < function.insts.size(); ++i) {
        const ir::Inst& inst = function[i];
        std::array<Value, 4> args{};
        std::ranges::transform(inst.args, args.begin(), [&](Value arg) { return copies[arg]; });
        copies[i] = copy(builder, function, inst, args);
        if (inst.op != Op::branch) continue;
        flow.kind = Flow::Kind::Branch;
        flow.value = copies[i];
        flow.target = function.edge_of(inst).pc;
    }
    const ir::Inst& last = function.insts.back();
    if (last.op == Op::jump) return flow;
    flow.value = copies[last.args[0]];
    flow.kind = last.op == Op::call        ? Flow::Kind::Call
                : last.op == Op::return_to ? Flow::Kind::Return
                : last.op != Op::stop      ? Flow::Kind::Jump
                : last.origin == 0         ? Flow::Kind::StopAt
                                           : Flow::Kind::StopAfter;
    if (last.op == Op::stop) flow.reason = static_cast<ir::StopReason>(last.immediate);
    return flow;
}

std::string Guest::disassemble(u64 pc, std::span<const u8>) const {
    const auto found = program_.instructions.find(pc);
    return found == program_.instructions.end() ? "illegal" : to_string(found->second);
}

}  // namespace transom::random_ir
