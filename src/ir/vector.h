// The vocabulary of vector_operations.inc: lanes, and what the operations keep in their immediates.
#pragma once

#include <algorithm>

#include "ir/function.h"
#include "support/bits.h"

namespace transom::ir {

constexpr bool is_float(Lane lane) { return lane >= Lane::F32; }
// The integer lane of the same width.
constexpr Lane as_integer(Lane lane) { return lane == Lane::F32 ? Lane::I32 : lane == Lane::F64 ? Lane::I64 : lane; }
constexpr unsigned size_of(Lane lane) { return 1U << static_cast<u8>(as_integer(lane)); }
constexpr unsigned bits_in(Lane lane) { return 8 * size_of(lane); }
constexpr unsigned count_of(Lane lane) { return 16 / size_of(lane); }
constexpr unsigned count_of(Lane lane, Type type) { return size_of(type) / size_of(lane); }
constexpr Lane integer_lane(unsigned size) { return static_cast<Lane>(std::countr_zero(size)); }
// The scalar type that holds a 32- or 64-bit lane.
constexpr Type scalar_type(Lane lane) { return size_of(lane) == 4 ? Type::F32 : Type::F64; }

inline Lane lane_of(const Inst& inst) {
    return is_vector(inst.type) ? inst.float_options().lane : inst.type == Type::F32 ? Lane::F32 : Lane::F64;
}

constexpr u64 lane_at(u128 vector, Lane lane, unsigned index) {
    return static_cast<u64>(vector >> (index * bits_in(lane))) & low_mask(bits_in(lane));
}

// The vector whose lane n is the low bits of make(n).
template <typename Make>
constexpr u128 vector_of(Lane lane, Make make) {
    u128 vector = 0;
    for (unsigned n = 0; n < count_of(lane); ++n) {
        vector |= u128{static_cast<u64>(make(n)) & low_mask(bits_in(lane))} << (n * bits_in(lane));
    }
    return vector;
}

constexpr u128 splat(Lane lane, u64 value) {
    return vector_of(lane, [value](unsigned) { return value; });
}

// The immediate of a vshuffle whose lane n comes from lane pick(n). Each half of a V256 picks among its own lanes, and
// bytes have one pattern for both.
template <typename Pick>
constexpr u64 shuffle_pattern(Lane lane, Pick pick, Type type = Type::V128) {
    u64 pattern = 0;
    for (unsigned n = 0; n < std::min(count_of(lane, type), 16U); ++n) pattern |= static_cast<u64>(pick(n)) << (4 * n);
    return pattern;
}

constexpr unsigned picked_lane(u64 pattern, unsigned n) { return pattern >> (4 * n) & 15; }

// The lane-by-lane operation that one of the families VectorLong, VectorPairwise or VectorAcross applies.
constexpr Op step_of(Op op) {
    using enum Op;
    if (is_among(op, {vsub_long_signed, vsub_long_unsigned})) return vsub;
    if (is_among(op, {vmul_long_signed, vmul_long_unsigned})) return vmul;
    if (is_among(op, {vmin_pairs_signed, vmin_across_signed})) return vmin_signed;
    if (is_among(op, {vmin_pairs_unsigned, vmin_across_unsigned})) return vmin_unsigned;
    if (is_among(op, {vmax_pairs_signed, vmax_across_signed})) return vmax_signed;
    if (is_among(op, {vmax_pairs_unsigned, vmax_across_unsigned})) return vmax_unsigned;
    return vadd;
}

constexpr bool widens_signed(Op op) {
    return is_among(op, {Op::vadd_long_signed, Op::vsub_long_signed, Op::vmul_long_signed});
}

constexpr i64 scalar_detail(Op op, i64 immediate) { return static_cast<u8>(op) | immediate << 8; }

// The operation inside a vscalar.
inline Inst scalar_part(const Inst& inst) {
    return {.op = static_cast<Op>(inst.immediate & 0xff),
            .type = scalar_type(lane_of(inst)),
            .options = inst.options,
            .args = {inst.args[1], inst.args[2], inst.args[3]},
            .immediate = inst.immediate >> 8};
}

namespace float_order {
constexpr unsigned less = 1;
constexpr unsigned equal = 2;
constexpr unsigned greater = 4;
constexpr unsigned unordered = 8;
constexpr unsigned all = 15;
}  // namespace float_order

// A round ends by adding its key.
enum class AesStep : u8 { Encrypt, EncryptLast, Decrypt, DecryptLast, UnmixColumns };

// Steps of FIPS 180-4 on 32-bit lanes. SHA-1 has its earliest word in lane 3, and SHA-256 in lane 0.
enum class ShaStep : u8 {
    // Four rounds, from the given one on, of the variables A to D in a. The words are in b, with E added to the first.
    Sha1Rounds0,
    Sha1Rounds20,
    Sha1Rounds40,
    Sha1Rounds60,
    Sha1AddE,  // b, with the E added that the A in a becomes after four rounds.
    // The first and last terms of the next four message words. The first step takes the oldest eight words, and the
    // last takes the terms so far and the latest four.
    Sha1StartWords,
    Sha1FinishWords,
    Sha256StartWords,
    Sha256FinishWords,
    // Two rounds of C, D, G, H in a and A, B, E, F in b, from lane 3 down. c has the words plus their constants.
    Sha256Rounds,
};

namespace string_match {
constexpr unsigned wide = 1;  // Elements have 16 bits, not 8.
constexpr unsigned is_signed = 2;
constexpr unsigned kind_mask = 12;
constexpr unsigned any = 0;         // The element is one of a's.
constexpr unsigned ranges = 4;      // It is within one of a's pairs of bounds.
constexpr unsigned each = 8;        // It equals a's element n, or both strings have ended.
constexpr unsigned substring = 12;  // a starts there, as far as the vector goes.
constexpr unsigned negate = 16;
constexpr unsigned negate_only_valid = 32;
constexpr unsigned all = 63;
constexpr unsigned has_lengths = 64;
}  // namespace string_match

}  // namespace transom::ir
