// Integer arithmetic on lanes that takes more than one operation of the IR.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Value;

// A sum is the bits that both operands have, twice, plus those in which they differ. So half of it needs no wider lane.
Value Lifter::halved_difference(Value a, Value b) {
    return lanes(by_sign(Op::vsar, Op::vshr), bitwise(Op::fxor, a, b), 1);
}
Value Lifter::halving_add(Value a, Value b) {
    return lanes(Op::vadd, bitwise(Op::fand, a, b), halved_difference(a, b));
}
Value Lifter::halving_subtract(Value a, Value b) {
    return lanes(Op::vsub, halved_difference(a, b), bitwise(Op::fand_not, b, a));
}

Value Lifter::rounding_halving_add(Value a, Value b) {
    if (sign() == Unsigned) return lanes(Op::vaverage, a, b);
    return lanes(Op::vsub, bitwise(Op::fior, a, b), halved_difference(a, b));
}

Value Lifter::distance(Value a, Value b) {
    if (sign() == Unsigned) return reused(Op::vdistance_unsigned, a, b);
    return reused(Op::vsub, reused(Op::vmax_signed, a, b), reused(Op::vmin_signed, a, b));
}

// Of polynomials with eight terms.
Value Lifter::polynomial_product(Lane of, Value a, Value b) {
    Value product = literal(0);
    for (unsigned term = 0; term < 8; ++term) {
        const Value bit = literal(ir::splat(of, 1 << term));
        const Value has_term = ir_.vector(Op::vequal, of, {bitwise(Op::fand, b, bit), bit});
        product = bitwise(Op::fxor, product, bitwise(Op::fand, ir_.vector(Op::vshl, of, {a, term}), has_term));
    }
    return product;
}

Value Lifter::leading_zeros(Value a) {
    for (unsigned count = 1; count < lane_bits(); count *= 2) a = bitwise(Op::fior, a, lanes(Op::vshr, a, count));
    return lanes(Op::vpopcount, inverted(a));
}

Value Lifter::leading_sign_bits(Value a) {
    return lanes(Op::vsub, leading_zeros(bitwise(Op::fxor, a, lanes(Op::vsar, a, 1))), splat(1));
}

Value Lifter::reversed_bits(Value a) {
    constexpr u64 reversed_nibbles = 0xf7b3'd591'e6a2'c480;
    const u128 table = ir::vector_of(Lane::I8, [](unsigned n) { return reversed_nibbles >> (4 * n) & 15; });
    const Value from_low = lanes(Op::vlookup, literal(table << 4), bitwise(Op::fand, a, splat(15)));
    return bitwise(Op::fior, from_low, lanes(Op::vlookup, literal(table), lanes(Op::vshr, a, 4)));
}

// Rounding shifts by one less, and then halves upwards, so that nothing can overflow.
Value Lifter::shifted_right(Sign sign, Lane of, Value a, Remainder remainder) {
    const Op shift = sign == Signed ? Op::vsar : Op::vshr;
    if (remainder == Truncates) return ir_.vector(shift, of, {a, amount()});
    const Value doubled = ir_.vector(shift, of, {a, amount() - 1});
    return ir_.vector(Op::vsub, of, {doubled, ir_.vector(shift, of, {doubled, 1})});
}

// The low byte of each lane of m is a signed count, and a negative one shifts right.
Value Lifter::shifted_by_lanes(Remainder remainder, Excess excess) {
    const Op shift_right = by_sign(Op::vsar_each, Op::vshr_each);
    const Value a = vn();
    const Value count = bitwise(Op::fand, vm(), splat(0xff));
    const Value goes_right = lanes(Op::vequal, bitwise(Op::fand, count, splat(0x80)), splat(0x80));
    const Value doubled = lanes(shift_right, a, bitwise(Op::fxor, count, splat(0xff)));
    Value right = lanes(by_sign(Op::vsar, Op::vshr), doubled, 1);
    if (remainder == Rounds) right = lanes(Op::vsub, doubled, right);
    Value left = lanes(Op::vshl_each, a, count);
    if (excess == Saturates)
        left = unless_bits_are_lost(sign(), a, left, blend(goes_right, a, lanes(shift_right, left, count)));
    return blend(goes_right, right, left);
}

Value Lifter::inserted(Op shift) {
    const u64 replaced = shift == Op::vshl ? ~low_mask(amount()) : low_mask(lane_bits() - amount());
    return bitwise(Op::fior, lanes(shift, vn(), amount()), bitwise(Op::fand, vd(), splat(~replaced)));
}

Value Lifter::extended(Sign sign, Value a) {
    return ir_.vector(sign == Signed ? Op::vextend_signed : Op::vextend_unsigned, lane(), {a},
                      static_cast<i64>(wide_lane()));
}

Value Lifter::long_lanes(Op if_signed, Op if_unsigned) {
    return lanes(by_sign(if_signed, if_unsigned), chosen_half(vn()),
                 instruction_.has_element ? vm() : chosen_half(vm()));
}

void Lifter::upper_halves(Op op, Remainder remainder) {
    Value wide = wide_lanes(op, whole_vn(), whole(instruction_.m));
    if (remainder == Rounds) wide = wide_lanes(Op::vadd, wide, literal(ir::splat(wide_lane(), sign_bit())));
    set_narrow(lanes(Op::vunzip_odd, wide, wide));
}

// Zeros change no sum, and repeats no extremum.
void Lifter::across(Op op) {
    Value all = vn();
    if (!instruction_.is_wide) all = op == Op::vadd_across ? with_zeros_above(all, 8) : low_halves(all, all);
    set_vector(instruction_.d, from_integer(lanes(op, all)), 16);
}

void Lifter::long_sum() {
    const Value sum = wide_lanes(Op::vadd_across, pair_sums(with_zeros_above(vn(), vector_bytes())));
    set_vector(instruction_.d, ir_.emit(Op::from_bits, Type::F64, {sum}), 8);
}

// Even and odd bytes are extended where they are, and each kind gives a sum of two products.
void Lifter::dot_product() {
    const auto odd = [&](Value a) { return ir_.vector(by_sign(Op::vsar, Op::vshr), Lane::I16, {a, 8}); };
    const auto even = [&](Value a) {
        if (sign() == Unsigned) return bitwise(Op::fand, a, literal(ir::splat(Lane::I16, 0xff)));
        return odd(ir_.vector(Op::vshl, Lane::I16, {a, 8}));
    };
    const Value a = vn(), b = vm();
    const Value of_even = ir_.vector(Op::vdot_pairs, Lane::I16, {even(a), even(b)});
    const Value of_odd = ir_.vector(Op::vdot_pairs, Lane::I16, {odd(a), odd(b)});
    set_vd(lanes(Op::vadd, vd(), lanes(Op::vadd, of_even, of_odd)));
}

}  // namespace transom::guest::aarch64
