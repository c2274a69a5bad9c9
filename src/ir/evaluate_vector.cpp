// The meaning of the integer and rearranging vector operations, one lane at a time.
#include <algorithm>

#include "ir/aes.h"
#include "ir/evaluate.h"
#include "ir/sha.h"
#include "ir/strings.h"
#include "ir/vector.h"
#include "support/check.h"

namespace transom::ir {
namespace {

// One operand, seen as lanes.
struct Lanes {
    u128 bits;
    Lane lane;

    u64 operator[](unsigned n) const { return lane_at(bits, lane, n); }
    i64 as_signed(unsigned n) const { return sign_extend((*this)[n], bits_in(lane)); }
};

u64 saturate_signed(i128 value, unsigned bits) {
    const i128 highest = low_mask(bits - 1);
    return std::clamp(value, -highest - 1, highest);
}

u64 saturate_unsigned(i128 value, unsigned bits) { return std::clamp<i128>(value, 0, low_mask(bits)); }

u64 lane_arithmetic(Op op, unsigned bits, u64 a, u64 b) {
    const i128 signed_a = sign_extend(a, bits);
    const i128 signed_b = sign_extend(b, bits);
    switch (op) {
        case Op::vadd: return a + b;
        case Op::vsub: return a - b;
        case Op::vadd_saturate_signed: return saturate_signed(signed_a + signed_b, bits);
        case Op::vadd_saturate_unsigned: return saturate_unsigned(i128{a} + b, bits);
        case Op::vsub_saturate_signed: return saturate_signed(signed_a - signed_b, bits);
        case Op::vsub_saturate_unsigned: return saturate_unsigned(i128{a} - b, bits);
        case Op::vmul: return a * b;
        case Op::vmul_high_signed: return signed_a * signed_b >> bits;
        case Op::vmul_high_unsigned: return u128{a} * b >> bits;
        case Op::vmul_fraction: return ((signed_a * signed_b >> (bits - 2)) + 1) >> 1;
        case Op::vaverage: return (u128{a} + b + 1) >> 1;
        case Op::vmin_signed: return std::min(signed_a, signed_b);
        case Op::vmin_unsigned: return std::min(a, b);
        case Op::vmax_signed: return std::max(signed_a, signed_b);
        case Op::vmax_unsigned: return std::max(a, b);
        case Op::vabs: return signed_a < 0 ? -a : a;
        case Op::vdistance_unsigned: return std::max(a, b) - std::min(a, b);
        case Op::vpopcount: return std::popcount(a);
        case Op::vapply_sign: return signed_b < 0 ? -a : b == 0 ? 0 : a;
        case Op::vequal: return -u64{a == b};
        case Op::vgreater: return -u64{signed_a > signed_b};
        case Op::vgreater_unsigned: return -u64{a > b};
        case Op::vshl:
        case Op::vshl_each: return b < bits ? a << b : 0;
        case Op::vshr:
        case Op::vshr_each: return b < bits ? a >> b : 0;
        case Op::vsar:
        case Op::vsar_each: return signed_a >> std::min<u64>(b, bits - 1);
        default: internal_error("not a vector operation");
    }
}

// The result's lane that covers lanes n and n + 1 of the operands.
u64 widening_arithmetic(Op op, Lanes a, Lanes b, unsigned n) {
    const auto product = [&](unsigned k) {
        return (op == Op::vdot_pairs_mixed ? i128{a[k]} : a.as_signed(k)) * b.as_signed(k);
    };
    switch (op) {
        case Op::vmul_even_signed: return product(n);
        case Op::vmul_even_unsigned: return a[n] * b[n];
        case Op::vadd_pairs_widen_signed: return a.as_signed(n) + a.as_signed(n + 1);
        case Op::vadd_pairs_widen_unsigned: return a[n] + a[n + 1];
        case Op::vdot_pairs: return product(n) + product(n + 1);
        default: return saturate_signed(product(n) + product(n + 1), 2 * bits_in(a.lane));
    }
}

u64 rearranged_lane(const Inst& inst, Lanes a, Lanes b, Lanes c, unsigned n) {
    const unsigned count = count_of(a.lane);
    const auto joined = [&](unsigned k) { return k < count ? a[k] : b[k - count]; };
    switch (inst.op) {
        case Op::vselect: return c.as_signed(n) < 0 ? b[n] : a[n];
        case Op::vselect_bits: return (b[n] & c[n]) | (a[n] & ~c[n]);
        case Op::vunzip_even: return joined(2 * n);
        case Op::vunzip_odd: return joined(2 * n + 1);
        case Op::vlookup_bounded: return b[n] < count ? a[b[n]] : 0;
        case Op::vshuffle: return joined(picked_lane(inst.immediate, n));
        case Op::vinterleave_low: return joined(n % 2 * count + n / 2);
        case Op::vinterleave_high: return joined(n % 2 * count + (n + count) / 2);
        case Op::vlookup: return b.as_signed(n) < 0 ? 0 : a[b[n] % count];
        case Op::vpermute: return a[b[n] % count];
        case Op::vinsert_low: return n == 0 ? b[0] : a[n];
        case Op::vkeep_low: return n == 0 ? a[0] : 0;
        case Op::vinsert: return n == inst.immediate ? b[0] : a[n];
        default: internal_error("not a vector operation");
    }
}

// For the families that apply another operation in some arrangement.
u128 arranged_arithmetic(Op op, Lanes a, Lanes b) {
    const unsigned bits = bits_in(a.lane);
    const unsigned count = count_of(a.lane);
    const Op step = step_of(op);
    if (is_in(op, Family::VectorLong)) {
        const auto extended = [&](Lanes x, unsigned n) {
            return widens_signed(op) ? x.as_signed(n) : static_cast<i64>(x[n]);
        };
        return vector_of(integer_lane(bits / 4),
                         [&](unsigned n) { return lane_arithmetic(step, 2 * bits, extended(a, n), extended(b, n)); });
    }
    if (is_in(op, Family::VectorPairwise)) {
        return vector_of(a.lane, [&](unsigned n) {
            const Lanes& source = 2 * n < count ? a : b;
            return lane_arithmetic(step, bits, source[2 * n % count], source[2 * n % count + 1]);
        });
    }
    u64 combined = a[0];
    for (unsigned n = 1; n < count; ++n) combined = lane_arithmetic(step, bits, combined, a[n]) & low_mask(bits);
    return combined;
}

u64 sum_differences(Lanes a, unsigned a_start, Lanes b, unsigned b_start, unsigned count) {
    u64 sum = 0;
    for (unsigned k = 0; k < count; ++k) {
        sum += std::max(a[a_start + k], b[b_start + k]) - std::min(a[a_start + k], b[b_start + k]);
    }
    return sum;
}

u128 find_minimum(Lanes a) {
    unsigned least = 0;
    for (unsigned n = 1; n < count_of(a.lane); ++n) least = a[n] < a[least] ? n : least;
    return a[least] | u128{least} << bits_in(a.lane);
}

u128 multiply_carryless(u64 a, u64 b) {
    u128 product = 0;
    for (; b != 0; b &= b - 1) product ^= u128{a} << std::countr_zero(b);
    return product;
}

u64 signs_of(Lanes a) {
    u64 signs = 0;
    for (unsigned n = 0; n < count_of(a.lane); ++n) signs |= u64{a.as_signed(n) < 0} << n;
    return signs;
}

}  // namespace

u128 evaluate_vector(const Inst& inst, const Operands& operands, FloatEnvironment& environment) {
    const Op op = inst.op;
    if (is_in(op, Family::FloatArithmetic, Family::VectorFloat)) {
        return evaluate_vector_float(inst, operands, environment);
    }
    const Lane lane = lane_of(inst);
    const unsigned bits = bits_in(lane);
    const u64 immediate = inst.immediate;
    const Lanes a{operands[0], lane};
    const Lanes b{operands[1], lane};
    switch (op) {
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: return vector_of(lane, [&](unsigned n) { return lane_arithmetic(op, bits, a[n], b.bits); });
        case Op::vmul_even_signed:
        case Op::vmul_even_unsigned:
        case Op::vdot_pairs:
        case Op::vdot_pairs_mixed:
        case Op::vadd_pairs_widen_signed:
        case Op::vadd_pairs_widen_unsigned:
            return vector_of(integer_lane(bits / 4), [&](unsigned n) { return widening_arithmetic(op, a, b, 2 * n); });
        case Op::vextend_signed: return vector_of(Lane(immediate), [&](unsigned n) { return a.as_signed(n); });
        case Op::vextend_unsigned: return vector_of(Lane(immediate), [&](unsigned n) { return a[n]; });
        case Op::vnarrow_signed:
        case Op::vnarrow_unsigned:
            return vector_of(integer_lane(bits / 16), [&](unsigned n) {
                const i64 wide = (n < count_of(lane) ? a : b).as_signed(n % count_of(lane));
                return (op == Op::vnarrow_signed ? saturate_signed : saturate_unsigned)(wide, bits / 2);
            });
        case Op::vslide: return a.bits >> (8 * immediate) | b.bits << (128 - 8 * immediate);
        case Op::vextract: return a[immediate];
        case Op::vsigns: return signs_of(a);
        case Op::vtest: return (a.bits & b.bits) != 0;
        case Op::vsum_differences:
            return vector_of(Lane::I64, [&](unsigned n) { return sum_differences(a, 8 * n, b, 8 * n, 8); });
        case Op::vsum_sliding_differences:
            return vector_of(Lane::I16, [&](unsigned n) {
                return sum_differences(a, n + (immediate & 4), b, 4 * (immediate & 3), 4);
            });
        case Op::vfind_minimum: return find_minimum(a);
        case Op::vmul_carryless: return multiply_carryless(a[immediate & 1], b[immediate >> 4 & 1]);
        case Op::vaes: return aes_step(static_cast<AesStep>(immediate), a.bits, b.bits);
        case Op::vsha: return sha_step(static_cast<ShaStep>(immediate), a.bits, b.bits, operands[2]);
        case Op::vmatch_strings: return match_strings(immediate, operands);
        default: break;
    }
    if (is_in(op, Family::VectorLong, Family::VectorPairwise, Family::VectorAcross))
        return arranged_arithmetic(op, a, b);
    if (is_in(op, Family::VectorArithmetic, Family::VectorShift))
        return vector_of(lane, [&](unsigned n) { return lane_arithmetic(op, bits, a[n], b[n]); });
    return vector_of(lane, [&](unsigned n) { return rearranged_lane(inst, a, b, {operands[2], lane}, n); });
}

}  // namespace transom::ir
