// Integer vector operations in terms of other vector operations.
//
// Every back end has bitwise operations, vadd, vsub, vequal, vgreater, logical shifts by a constant of lanes wider than
// a byte, the signs of all but 16-bit lanes, and the fixed rearrangements. Each expansion here ends in those.
#include "codegen/lowering/lowerer.h"

namespace transom::codegen {

using ir::Value;

Value Lowerer::bit_select(Value mask, Value if_set, Value if_clear) {
    return bitwise(Op::fxor, if_clear, bitwise(Op::fand, bitwise(Op::fxor, if_set, if_clear), mask));
}

Value Lowerer::shift_by(Op op, Lane lane, Value a, unsigned count) {
    return vector(op, lane, {a, ir_.constant(count)});
}

Value Lowerer::expand_integer(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const Value a = inst.args[0];
    const Value b = inst.args[1];
    const auto apply = [&](Op op, Value x, Value y = ir::no_value) { return vector(op, lane, {x, y}); };
    const auto each = [&](u64 value) { return literal(ir::splat(lane, value)); };
    const auto negatives_of = [&](Value x) { return apply(Op::vgreater, zero(), x); };
    const u64 sign = u64{1} << (bits_in(lane) - 1);
    switch (inst.op) {
        case Op::vadd_saturate_unsigned:
            return apply(Op::vadd, a, apply(Op::vmin_unsigned, b, bitwise(Op::fxor, a, each(~u64{0}))));
        case Op::vsub_saturate_unsigned: return apply(Op::vsub, apply(Op::vmax_unsigned, a, b), b);
        case Op::vadd_saturate_signed:
        case Op::vsub_saturate_signed: {
            // It has overflowed if the result has not a's sign, although b has that sign, or in a difference has not.
            const bool adds = inst.op == Op::vadd_saturate_signed;
            const Value wrapped = apply(adds ? Op::vadd : Op::vsub, a, b);
            const Value changed = bitwise(Op::fxor, wrapped, a);
            const Value overflowed = bitwise(adds ? Op::fand_not : Op::fand, changed, bitwise(Op::fxor, a, b));
            const Value limit = apply(Op::vadd, shift_by(Op::vshr, lane, a, bits_in(lane) - 1), each(sign - 1));
            return vector(Op::vselect, lane, {wrapped, limit, overflowed});
        }
        case Op::vaverage: {
            const Value either = bitwise(Op::fior, a, b);
            return apply(Op::vsub, either, shift_by(Op::vshr, lane, bitwise(Op::fxor, a, b), 1));
        }
        case Op::vgreater_unsigned: {
            const Value signs = each(sign);
            const Value biased = bitwise(Op::fxor, a, signs);
            return apply(Op::vgreater, biased, bitwise(Op::fxor, b, signs));
        }
        case Op::vmin_signed: return bit_select(apply(Op::vgreater, a, b), b, a);
        case Op::vmax_signed: return bit_select(apply(Op::vgreater, a, b), a, b);
        case Op::vmin_unsigned: return bit_select(apply(Op::vgreater_unsigned, a, b), b, a);
        case Op::vmax_unsigned: return bit_select(apply(Op::vgreater_unsigned, a, b), a, b);
        case Op::vabs: return apply(Op::vmax_signed, a, apply(Op::vsub, zero(), a));
        case Op::vdistance_unsigned: {
            const Value larger = apply(Op::vmax_unsigned, a, b);
            return apply(Op::vsub, larger, apply(Op::vmin_unsigned, a, b));
        }
        case Op::vapply_sign: {
            const Value flips = negatives_of(b);
            const Value signed_a = apply(Op::vsub, bitwise(Op::fxor, a, flips), flips);
            return bitwise(Op::fand_not, signed_a, apply(Op::vequal, b, zero()));
        }
        case Op::vpopcount: return count_bits(lane, a);
        case Op::vselect: {
            const Inst mask = function_[inst.args[2]];
            const bool fills_lanes = is_among(mask.op, {Op::vequal, Op::vgreater, Op::vfcompare}) &&
                                     mask.type == width_ && size_of(lane_of(mask)) >= size_of(lane);
            return bit_select(fills_lanes ? inst.args[2] : negatives_of(inst.args[2]), b, a);
        }
        case Op::vselect_bits: return bit_select(inst.args[2], b, a);
        case Op::vunzip_even:
        case Op::vunzip_odd: return unzip(lane, a, b, inst.op == Op::vunzip_odd);
        // An index past the table becomes negative, and the others keep their low nibble.
        case Op::vlookup_bounded: return apply(Op::vlookup, a, apply(Op::vadd_saturate_unsigned, b, each(0x70)));
        case Op::vlookup: return look_up_by_lanes(inst);
        case Op::vpermute: return host_has(Op::vlookup, Lane::I8) ? permute_by_bytes(inst) : look_up_by_lanes(inst);
        case Op::vnarrow_signed:
        case Op::vnarrow_unsigned: return host_.has_vector_registers() ? narrow_by_bounds(inst) : by_lanes(inst);
        case Op::vinsert_low: return vector(Op::vinsert, lane, {a, apply(Op::vextract, b)});
        case Op::vkeep_low: return vector(Op::vinsert, lane, {zero(), apply(Op::vextract, a)});
        // Only those of 16-bit lanes are optional.
        case Op::vsigns: return vector(Op::vsigns, Lane::I8, {apply(Op::vnarrow_signed, a, zero())});
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: return expand_shift(inst);
        case Op::vadd_pairs_widen_signed:
        case Op::vadd_pairs_widen_unsigned: {
            const bool is_signed = inst.op == Op::vadd_pairs_widen_signed;
            const Value even = even_lanes(lane, a, is_signed);
            return vector(Op::vadd, ir::integer_lane(2 * size_of(lane)), {even, odd_lanes(lane, a, is_signed)});
        }
        default: return by_wider_lanes(inst);
    }
}

// By a constant, bytes shift as pairs and lose the bits that crossed, and signs are put back after a logical shift.
Value Lowerer::expand_shift(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const unsigned bits = bits_in(lane);
    const auto number = ir_.constant_of(inst.args[1]);
    if (!number) return by_wider_lanes(inst);
    const auto count = static_cast<unsigned>(std::min<u64>(*number, inst.op == Op::vsar ? bits - 1 : bits));
    if (inst.op == Op::vsar) {
        const Value moved_sign = literal(ir::splat(lane, u64{1} << (bits - 1 - count)));
        const Value shifted = shift_by(Op::vshr, lane, inst.args[0], count);
        return vector(Op::vsub, lane, {bitwise(Op::fxor, shifted, moved_sign), moved_sign});
    }
    const Value shifted = shift_by(inst.op, Lane::I16, inst.args[0], count);
    return bitwise(Op::fand, shifted, literal(ir::splat(lane, inst.op == Op::vshl ? 0xff << count : 0xff >> count)));
}

Value Lowerer::narrow_by_bounds(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const bool is_signed = inst.op == Op::vnarrow_signed;
    const u64 highest = low_mask(bits_in(lane) / 2 - is_signed);
    const auto clamp = [&](Value a) {
        const Value capped = vector(Op::vmin_signed, lane, {a, literal(ir::splat(lane, highest))});
        return vector(Op::vmax_signed, lane, {capped, literal(ir::splat(lane, is_signed ? ~highest : 0))});
    };
    const Value low = clamp(inst.args[0]);
    return vector(Op::vunzip_even, ir::integer_lane(size_of(lane) / 2), {low, clamp(inst.args[1])});
}

// Each lane's index becomes those of its bytes.
Value Lowerer::permute_by_bytes(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const unsigned size = size_of(lane);
    Value indexes = bitwise(Op::fand, inst.args[1], literal(ir::splat(lane, count_of(lane) - 1)));
    if (size > 1) {
        const u64 lowest_bytes = ir::shuffle_pattern(Lane::I8, [&](unsigned n) { return n - n % size; });
        const Value scaled = shift_by(Op::vshl, lane, indexes, std::countr_zero(size));
        const Value starts = vector(Op::vshuffle, Lane::I8, {scaled}, static_cast<i64>(lowest_bytes));
        indexes = bitwise(Op::fior, starts, literal(ir::splat(lane, 0x0706'0504'0302'0100)));
    }
    return vector(Op::vlookup, Lane::I8, {inst.args[0], indexes});
}

// Adds neighbouring counts, of one bit or of a nibble, and then of ever more.
Value Lowerer::count_bits(Lane lane, Value a) {
    unsigned width = 1;
    if (host_has(Op::vlookup, Lane::I8)) {
        const auto count = [&](Value bytes) {
            const Value nibbles = bitwise(Op::fand, bytes, literal(ir::splat(Lane::I8, 15)));
            return vector(Op::vlookup, Lane::I8,
                          {literal(ir::vector_of(Lane::I8, [](unsigned n) { return std::popcount(n); })), nibbles});
        };
        const Value low = count(a);
        a = vector(Op::vadd, Lane::I8, {low, count(shift_by(Op::vshr, Lane::I64, a, 4))});
        width = 8;
    }
    for (; width < bits_in(lane); width *= 2) {
        const Value lower_fields = literal(ir::splat(Lane::I64, ~u64{0} / (low_mask(width) + 2)));
        const Value upper = bitwise(Op::fand, shift_by(Op::vshr, Lane::I64, a, width), lower_fields);
        a = vector(Op::vadd, Lane::I64, {bitwise(Op::fand, a, lower_fields), upper});
    }
    return a;
}

// The immediate of a vshuffle that does to each half what this pattern does to a V128.
i64 Lowerer::in_each_half(Lane lane, u64 pattern) const {
    const auto pick = [&](unsigned n) { return ir::picked_lane(pattern, n % count_of(lane)); };
    return static_cast<i64>(ir::shuffle_pattern(lane, pick, width_));
}

Value Lowerer::unzip(Lane lane, Value a, Value b, bool takes_odd) {
    const auto pattern = [&](unsigned sources) {
        return static_cast<i64>(
            ir::shuffle_pattern(lane, [&](unsigned n) { return (2 * n + takes_odd) % (sources * count_of(lane)); }));
    };
    if (lane != Lane::I8) return vector(Op::vshuffle, lane, {a, b}, pattern(2));
    // A shuffle of bytes has only one source.
    const Value low = vector(Op::vshuffle, lane, {a}, pattern(1));
    return vector(Op::vinterleave_low, Lane::I64, {low, vector(Op::vshuffle, lane, {b}, pattern(1))});
}

// The operations that apply another in some arrangement.
Value Lowerer::expand_arrangement(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    const Op step = ir::step_of(inst.op);
    Value a = inst.args[0];
    const Value b = inst.args[1];
    if (is_in(inst.op, ir::Family::VectorPairwise)) {
        const Value even = vector(Op::vunzip_even, lane, {a, b});
        return vector(step, lane, {even, vector(Op::vunzip_odd, lane, {a, b})});
    }
    if (is_in(inst.op, ir::Family::VectorAcross)) {
        for (unsigned bytes = 8; bytes >= size_of(lane); bytes /= 2) a = vector(step, lane, {a, bytes_from(a, bytes)});
        return vector(Op::vextract, lane, {a});
    }
    const Lane wide = ir::integer_lane(2 * size_of(lane));
    const Op extend = ir::widens_signed(inst.op) ? Op::vextend_signed : Op::vextend_unsigned;
    a = vector(extend, lane, {a}, static_cast<i64>(wide));
    return vector(step, wide, {a, vector(extend, lane, {b}, static_cast<i64>(wide))});
}

std::optional<Value> Lowerer::expand_special(const Inst& inst) {
    const Value a = inst.args[0];
    const Value b = inst.args[1];
    switch (inst.op) {
        case Op::vsum_differences: {
            Value sums = vector(Op::vdistance_unsigned, Lane::I8, {a, b});
            for (const Lane lane : {Lane::I8, Lane::I16, Lane::I32}) {
                sums = vector(Op::vadd_pairs_widen_unsigned, lane, {sums});
            }
            return sums;
        }
        case Op::vsum_sliding_differences: {
            Value sums = zero();
            for (unsigned k = 0; k < 4; ++k) {
                const Value subtrahend = repeat_lane(Lane::I8, b, 4 * (inst.immediate & 3) + k);
                const Value distances =
                    vector(Op::vdistance_unsigned, Lane::I8, {bytes_from(a, (inst.immediate & 4) + k), subtrahend});
                const Value widened = vector(Op::vextend_unsigned, Lane::I8, {distances}, static_cast<i64>(Lane::I16));
                sums = k == 0 ? widened : vector(Op::vadd, Lane::I16, {sums, widened});
            }
            return sums;
        }
        case Op::vfind_minimum: {
            const Lane lane = lane_of(inst);
            const Value least = vector(Op::vmin_across_unsigned, lane, {a});
            const Value places = vector(Op::vsigns, lane, {vector(Op::vequal, lane, {a, repeat_integer(lane, least)})});
            return from_words(ir_.bit_or(least, ir_.shl(ir_.trailing_zeros(places), bits_in(lane))), ir_.constant(0));
        }
        case Op::vmul_carryless: return multiply_carryless(inst);
        case Op::vaes: return aes_by_tables(inst);
        case Op::vsha: return sha_by_words(inst);
        case Op::vmatch_strings: return match_strings(inst);
        default: return std::nullopt;
    }
}

Value Lowerer::repeat_lane(Lane lane, Value a, unsigned which) {
    return vector(Op::vshuffle, lane, {a},
                  static_cast<i64>(ir::shuffle_pattern(lane, [&](unsigned) { return which; })));
}

Value Lowerer::repeat_integer(Lane lane, Value integer) {
    return repeat_lane(lane, ir_.emit(Op::from_bits, Type::F64, {integer}), 0);
}

}  // namespace transom::codegen
