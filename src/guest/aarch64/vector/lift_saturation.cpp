// Saturating arithmetic. Each instruction ORs into the saturation slot a vector that has bits only where it saturated.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Value;

// Wide lanes fill a vector, unless there is only one.
void Lifter::note_saturation(Value evidence, Lane of) {
    const unsigned bytes = instruction_.is_scalar ? size_of(of) : of == lane() ? vector_bytes() : 16;
    ir_.set(slot::saturation, bitwise(Op::fior, ir_.get(slot::saturation), with_zeros_above(evidence, bytes)));
}

Value Lifter::saturating(Op op, Sign sign, Lane of, Value a, Value b) {
    const Op add = sign == Signed ? Op::vadd_saturate_signed : Op::vadd_saturate_unsigned;
    const Op subtract = sign == Signed ? Op::vsub_saturate_signed : Op::vsub_saturate_unsigned;
    const Value result = ir_.vector(op == Op::vadd ? add : subtract, of, {a, b});
    note_saturation(bitwise(Op::fxor, result, ir_.vector(op, of, {a, b})), of);
    return result;
}

// Narrows. A lane fits if nothing is left above its lower half, once a signed range has been moved up to start at zero.
Value Lifter::saturated(Sign from, Sign to, Value wide) {
    const auto wide_splat = [&](u64 value) { return literal(ir::splat(wide_lane(), value)); };
    const u64 highest = low_mask(lane_bits());
    const Value moved = to == Signed ? wide_lanes(Op::vadd, wide, wide_splat(sign_bit())) : wide;
    note_saturation(bitwise(Op::fand, moved, wide_splat(~highest)), wide_lane());
    if (from == Unsigned) return truncated(wide_lanes(Op::vmin_unsigned, wide, wide_splat(highest)));
    if (wide_lane() != Lane::I64)
        return wide_lanes(to == Signed ? Op::vnarrow_signed : Op::vnarrow_unsigned, wide, wide);
    const Value raised = wide_lanes(Op::vmax_signed, wide, wide_splat(to == Signed ? -sign_bit() : 0));
    return truncated(wide_lanes(Op::vmin_signed, raised, wide_splat(to == Signed ? sign_bit() - 1 : highest)));
}

// The end of the range on the side where each lane is.
Value Lifter::limit_for(Sign sign, Value a) {
    if (sign == Unsigned) return splat(~u64{0});
    return bitwise(Op::fxor, lanes(Op::vgreater, splat(0), a), splat(sign_bit() - 1));
}

// `restored` is what shifting back gives.
Value Lifter::unless_bits_are_lost(Sign sign, Value a, Value shifted, Value restored) {
    note_saturation(bitwise(Op::fxor, a, restored), lane());
    return blend(lanes(Op::vequal, a, restored), shifted, limit_for(sign, a));
}

Value Lifter::saturating_shift(Sign sign, Value a) {
    const Value shifted = lanes(Op::vshl, a, amount());
    return unless_bits_are_lost(sign, a, shifted, lanes(sign == Signed ? Op::vsar : Op::vshr, shifted, amount()));
}

Value Lifter::not_negative(Value a) {
    const Value is_negative = lanes(Op::vgreater, splat(0), a);
    note_saturation(is_negative, lane());
    return bitwise(Op::fand_not, a, is_negative);
}

// Flipping its top bit moves the destination into the range of the other sign.
Value Lifter::add_other_sign(Sign result) {
    const auto flipped = [&](Value a) { return bitwise(Op::fxor, a, splat(sign_bit())); };
    return flipped(saturating(Op::vadd, result == Signed ? Unsigned : Signed, lane(), flipped(vd()), vn()));
}

Value Lifter::doubled_product() {
    const Value product = long_product();
    return saturating(Op::vadd, Signed, wide_lane(), product, product);
}

// The upper half of twice the product, which the destination's lane may be added to, or be reduced by. At half the
// scale, all of that fits a wide lane.
Value Lifter::upper_product(Remainder remainder, Op accumulation) {
    const auto half_of_result = [&](auto half) {
        Value sum = lanes(Op::vmul_long_signed, half(vn()), half(vm()));
        if (accumulation != Op::nop)
            sum = wide_lanes(accumulation, wide_lanes(Op::vshl, extended(Signed, half(vd())), lane_bits() - 1), sum);
        if (remainder == Rounds) sum = wide_lanes(Op::vadd, sum, literal(ir::splat(wide_lane(), sign_bit() / 2)));
        return saturated(Signed, Signed, wide_lanes(Op::vsar, sum, lane_bits() - 1));
    };
    const Value low = half_of_result([](Value a) { return a; });
    return uses_upper_half() ? low_halves(low, half_of_result([&](Value a) { return upper_half(a); })) : low;
}

// Only the square of the lowest number saturates, and no other product wraps to that number.
Value Lifter::fraction_product(Remainder remainder) {
    if (lane() != Lane::I16) return upper_product(remainder, Op::nop);
    const Value a = vn(), b = vm();
    const auto truncated_product = [&] {
        return bitwise(Op::fior, lanes(Op::vshl, lanes(Op::vmul_high_signed, a, b), 1),
                       lanes(Op::vshr, lanes(Op::vmul, a, b), 15));
    };
    const Value wrapped = remainder == Rounds ? lanes(Op::vmul_fraction, a, b) : truncated_product();
    const Value has_wrapped = lanes(Op::vequal, wrapped, splat(sign_bit()));
    note_saturation(has_wrapped, lane());
    return bitwise(Op::fxor, wrapped, has_wrapped);
}

}  // namespace transom::guest::aarch64
