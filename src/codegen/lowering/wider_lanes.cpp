// Products and shifts that a host has only for wider lanes: the even lanes and the odd ones each fill a vector.
#include "codegen/lowering/lowerer.h"

namespace transom::codegen {

using ir::Value;

namespace {

ir::Lane wider(ir::Lane lane) { return ir::integer_lane(2 * size_of(lane)); }

}  // namespace

Value Lowerer::even_lanes(Lane lane, Value a, bool is_signed) {
    if (is_signed) return odd_lanes(lane, shift_by(Op::vshl, wider(lane), a, bits_in(lane)), true);
    return bitwise(Op::fand, a, literal(ir::splat(wider(lane), low_mask(bits_in(lane)))));
}

Value Lowerer::odd_lanes(Lane lane, Value a, bool is_signed) {
    return shift_by(is_signed ? Op::vsar : Op::vshr, wider(lane), a, bits_in(lane));
}

Value Lowerer::merge_lanes(Lane lane, Value even, Value odd) {
    if (lane == Lane::I8) return bit_select(literal(ir::splat(Lane::I16, 0xff)), even, odd);
    const u64 pattern = ir::shuffle_pattern(lane, [&](unsigned n) { return n + n % 2 * count_of(lane); });
    return vector(Op::vshuffle, lane, {even, odd}, in_each_half(lane, pattern));
}

Value Lowerer::by_wider_lanes(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    if (is_in(inst.op, ir::Family::VectorShift)) {
        const bool is_each = function_[inst.args[1]].gives_float();
        if (lane == Lane::I64 && is_among(inst.op, {Op::vsar, Op::vsar_each})) {
            // A negative number shifts as its complement does.
            const Op logical = is_each ? Op::vshr_each : Op::vshr;
            if (!host_has(logical, lane)) return by_lanes(inst);
            const Value signs = vector(Op::vgreater, lane, {zero(), inst.args[0]});
            const Value shifted = vector(logical, lane, {bitwise(Op::fxor, inst.args[0], signs), inst.args[1]});
            return bitwise(Op::fxor, shifted, signs);
        }
        return size_of(lane) < 4 && host_has(inst.op, Lane::I32) ? shift_by_wider_lanes(inst) : by_lanes(inst);
    }
    const bool has_half_products = host_.has_vector_registers() && host_has(Op::vmul_even_unsigned, Lane::I32);
    if (inst.op == Op::vmul && lane == Lane::I64 && has_half_products)
        return multiply_by_halves(inst.args[0], inst.args[1]);
    const bool is_product =
        is_in(inst.op, ir::Family::VectorWidening) ||
        is_among(inst.op, {Op::vmul, Op::vmul_high_signed, Op::vmul_high_unsigned, Op::vmul_fraction});
    const bool has_wider_product =
        lane != Lane::I64 &&
        (host_has(Op::vmul, wider(lane)) || (host_.has_vector_registers() && host_has(Op::vmul_even_signed, lane)));
    // This sum needs more bits than a general register has.
    if (inst.op == Op::vdot_pairs_mixed && lane == Lane::I32) return multiply_by_wider_lanes(inst);
    return is_product && has_wider_product ? multiply_by_wider_lanes(inst) : by_lanes(inst);
}

Value Lowerer::multiply_by_halves(Value a, Value b) {
    const auto times = [&](Value x, Value y) { return vector(Op::vmul_even_unsigned, Lane::I32, {x, y}); };
    const Value of_upper_a = times(odd_lanes(Lane::I32, a, false), b);
    const Value middle = vector(Op::vadd, Lane::I64, {of_upper_a, times(a, odd_lanes(Lane::I32, b, false))});
    const Value raised = shift_by(Op::vshl, Lane::I64, middle, 32);
    return vector(Op::vadd, Lane::I64, {raised, times(a, b)});
}

Value Lowerer::multiply_by_wider_lanes(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const Lane wide = wider(lane);
    const unsigned bits = bits_in(lane);
    const bool b_is_signed = !is_among(inst.op, {Op::vmul, Op::vmul_high_unsigned, Op::vmul_even_unsigned});
    const bool a_is_signed = b_is_signed && inst.op != Op::vdot_pairs_mixed;
    const Op widening = b_is_signed ? Op::vmul_even_signed : Op::vmul_even_unsigned;
    const bool widens_itself = a_is_signed == b_is_signed && host_has(widening, lane);
    const auto product = [&](bool of_odd) {
        const auto factor = [&](Value a, bool is_signed) {
            if (of_odd) return odd_lanes(lane, a, is_signed && !widens_itself);
            return widens_itself || inst.op == Op::vmul ? a : even_lanes(lane, a, is_signed);
        };
        const Value a = factor(inst.args[0], a_is_signed);
        const Value b = factor(inst.args[1], b_is_signed);
        return widens_itself ? vector(widening, lane, {a, b}) : vector(Op::vmul, wide, {a, b});
    };
    const Value even = product(false);
    if (inst.op == widening) return even;
    const Value odd = product(true);
    switch (inst.op) {
        case Op::vmul: return merge_lanes(lane, even, shift_by(Op::vshl, wide, odd, bits));
        case Op::vdot_pairs: return vector(Op::vadd, wide, {even, odd});
        case Op::vdot_pairs_mixed: return vector(Op::vadd_saturate_signed, wide, {even, odd});
        case Op::vmul_fraction: {
            const Value half = literal(ir::splat(wide, u64{1} << (bits - 2)));
            const Value low = shift_by(Op::vshr, wide, vector(Op::vadd, wide, {even, half}), bits - 1);
            return merge_lanes(lane, low, shift_by(Op::vshl, wide, vector(Op::vadd, wide, {odd, half}), 1));
        }
        default: return merge_lanes(lane, shift_by(Op::vshr, wide, even, bits), odd);
    }
}

// An odd lane shifts where it is, once nothing below it can come in.
Value Lowerer::shift_by_wider_lanes(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const Value a = inst.args[0];
    const Value counts = inst.args[1];
    const bool is_each = function_[counts].gives_float();
    const bool is_left = is_among(inst.op, {Op::vshl, Op::vshl_each});
    const Value lower = is_left ? a : even_lanes(lane, a, is_among(inst.op, {Op::vsar, Op::vsar_each}));
    const Value even = vector(inst.op, wider(lane), {lower, is_each ? even_lanes(lane, counts, false) : counts});
    const Value upper = is_left ? bitwise(Op::fand, a, literal(ir::splat(wider(lane), ~low_mask(bits_in(lane))))) : a;
    const Value odd = vector(inst.op, wider(lane), {upper, is_each ? odd_lanes(lane, counts, false) : counts});
    return merge_lanes(lane, even, odd);
}

}  // namespace transom::codegen
