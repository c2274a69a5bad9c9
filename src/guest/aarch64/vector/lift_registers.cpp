// Reading and writing the vector registers. A write of less than all clears the rest. A read of no more than that looks
// through the clearing, which then disappears unless the register is seen whole.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Value;

Value Lifter::low_bytes(unsigned number, unsigned bytes, bool may_be_scalar) {
    const Value held = whole(number);
    const ir::Inst& inst = ir_[held];
    if (inst.op != Op::vkeep_low || size_of(ir::lane_of(inst)) < bytes) return held;
    return may_be_scalar || is_vector(ir_[inst.args[0]].type) ? inst.args[0] : held;
}

Value Lifter::vm() {
    if (!instruction_.has_element) return low_bytes(instruction_.m, vector_bytes());
    return broadcast(low_bytes(instruction_.m, (index() + 1) << size()), index());
}

Value Lifter::with_zeros_above(Value value, unsigned bytes) {
    const ir::Inst inst = ir_[value];
    if (bytes == 16 || (inst.op == Op::vkeep_low && size_of(ir::lane_of(inst)) <= bytes)) return value;
    if (bytes >= 4) return ir_.vector(Op::vkeep_low, ir::integer_lane(bytes), {value});
    return bitwise(Op::fand, is_vector(inst.type) ? value : with_zeros_above(value, 4), literal(low_mask(8 * bytes)));
}

void Lifter::set_vector(unsigned number, Value value, unsigned bytes) {
    ir_.set(slot::v(number), with_zeros_above(value, bytes));
}

void Lifter::set_narrow(Value value) {
    set_vd(uses_upper_half() ? low_halves(low_bytes(instruction_.d, 8), value) : value);
}

// Its low lane is the integer's low bits.
Value Lifter::from_integer(Value integer) {
    const bool is_wide = size() == 3;
    return with_zeros_above(ir_.emit(Op::from_bits, is_wide ? Type::F64 : Type::F32, {integer}), is_wide ? 8 : 4);
}

Value Lifter::lane_of(Value a, unsigned at) {
    if (at != 0 || size() < 2) return ir_.vector(Op::vextract, lane(), {a}, at);
    const ir::Inst& inst = ir_[a];
    const bool is_kept = inst.op == Op::vkeep_low && size_of(ir::lane_of(inst)) >= size_of(lane());
    return ir_.emit(Op::bits_of, ir::scalar_type(lane()), {is_kept ? inst.args[0] : a});
}

// The instructions for the two halves of a vector come in pairs, and both may need the same operation on all of it.
Value Lifter::reused(Op op, Value a, Value b) {
    constexpr u32 reach = 32;
    const ir::Function& function = ir_.function();
    const u32 end = function.insts.size();
    for (u32 i = std::max(function.blocks.back().begin, end - std::min(end, reach)); i < end; ++i) {
        const ir::Inst& inst = function[i];
        if (inst.op == op && ir::lane_of(inst) == lane() && inst.args[0] == a && inst.args[1] == b) return Value{i};
    }
    return lanes(op, a, b);
}

Value Lifter::blend(Value mask, Value if_set, Value if_clear) {
    return ir_.vector(Op::vselect_bits, Lane::I64, {if_clear, if_set, mask});
}

}  // namespace transom::guest::aarch64
