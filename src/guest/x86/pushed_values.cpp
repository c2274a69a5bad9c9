// 32-bit code passes arguments and finds its own address through the stack. Where one block has both the store and the
// load, as after inlining, the value can go straight across. A processor's store buffer does the same.
#include "guest/x86/lifter.h"

namespace transom::guest::x86 {
namespace {

using ir::Op;
using ir::Value;

// About ten guest instructions.
constexpr u32 farthest_look_back = 48;
constexpr u32 word = 4;

// How far the address is from the stack pointer that the block began with, if that is known.
std::optional<u32> place_on_stack(const ir::Builder& ir, const ir::Address& address) {
    if (address.index) return std::nullopt;
    auto offset = static_cast<u32>(address.displacement);
    for (Value value = address.base;; value = ir[value].args[0]) {
        const ir::Inst& inst = ir[value];
        if (inst.op == Op::get && inst.slot() == rsp) return offset;
        const auto step = inst.op == Op::add ? ir.constant_of(inst.args[1]) : std::nullopt;
        if (!step && !(inst.op == Op::zero_extend && inst.options == 32)) return std::nullopt;
        offset += step.value_or(0);
    }
}

// Any other value would have to be kept in a register for the purpose.
bool is_at_hand(const ir::Builder& ir, Value value) {
    for (ir::Slot slot = 0; slot <= rdi; ++slot) {
        if (ir.held(slot) == value) return true;
    }
    return is_literal(ir[value].op);
}

}  // namespace

Value Lifter::recently_pushed(const ir::Address& address) {
    const std::optional<u32> wanted = place_on_stack(ir, address);
    if (!wanted) return ir::no_value;
    const ir::Function& function = ir.function();
    const u32 end = function.insts.size();
    for (u32 i = end; i-- > std::max(function.blocks.back().begin, end - std::min(end, farthest_look_back));) {
        const ir::Inst& inst = function[i];
        if (inst.op == Op::fence || is_in(inst.op, ir::Family::Helper)) break;
        if (!has(inst.op, ir::WritesMemory) || (inst.op == Op::store && inst.access().trusted)) continue;
        const std::optional<u32> place = inst.op == Op::store ? place_on_stack(ir, address_in(inst)) : std::nullopt;
        if (!place) break;
        const u32 size = inst.access().size;
        if (*wanted - *place >= size && *place - *wanted >= word) continue;
        const Value value = inst.args[2];
        if (*place != *wanted || size != word || !is_integer(inst.type) || !is_at_hand(ir, value)) break;
        return ir[value].op == Op::address ? value : ir.zero_extend(value, 32);
    }
    return ir::no_value;
}

}  // namespace transom::guest::x86
