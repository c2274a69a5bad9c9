// The vocabulary of vector_operations.inc: lanes, and what the operations keep in their immediates.
#pragma once

#include <algorithm>

#include "ir/function.h"
#include "support/bits.h"

namespace transom::ir {

constexpr bool is_float(Lane lane) { return lane == Lane::F16 || lane == Lane::F32 || lane == Lane::F64; }
// The integer lane of the same width.
constexpr Lane as_integer(Lane lane) {
    if (lane == Lane::F16) return Lane::I16;
    return lane == Lane::F32 ? Lane::I32 : lane == Lane::F64 ? Lane::I64 : lane;
}
constexpr unsigned size_of(Lane lane) { return 1U << static_cast<u8>(as_integer(lane)); }
constexpr unsigned bits_in(Lane lane) { return 8 * size_of(lane); }
constexpr unsigned count_of(Lane lane) { return 16 / size_of(lane); }
constexpr unsigned count_of(Lane lane, Type type) { return size_of(type) / size_of(lane); }
constexpr Lane integer_lane(unsigned size) { return static_cast<Lane>(std::countr_zero(size)); }
// The scalar type that holds a lane of 16 bits or more.
constexpr Type scalar_type(Lane lane) {
    if (size_of(lane) == 2) return Type::F16;
    return size_of(lane) == 4 ? Type::F32 : Type::F64;
}

constexpr u64 canonical_nan_of(Lane lane) {
    return lane == Lane::F16 ? 0x7e00 : lane == Lane::F32 ? canonical_nan_32 : canonical_nan_64;
}

inline Lane lane_of(const Inst& inst) {
    if (is_vector(inst.type)) return inst.float_options().lane;
    return inst.type == Type::F32 ? Lane::F32 : inst.type == Type::F16 ? Lane::F16 : Lane::F64;
}

// No back end has code for these.
inline bool computes_in_binary16(const Inst& inst) {
    return inst.type == Type::F16 || (has(inst.op, RaisesFlags) && lane_of(inst) == Lane::F16);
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

// Each LowLane operation, with the scalar one that it applies.
struct LowLaneForm {
    Op op;
    Op scalar;
};
inline constexpr LowLaneForm low_lane_forms[] = {
    {Op::vlow_add, Op::fadd},
    {Op::vlow_sub, Op::fsub},
    {Op::vlow_mul, Op::fmul},
    {Op::vlow_div, Op::fdiv},
    {Op::vlow_min, Op::fmin},
    {Op::vlow_max, Op::fmax},
    {Op::vlow_compare, Op::vfcompare},
    {Op::vlow_sqrt, Op::fsqrt},
    {Op::vlow_round, Op::fround},
    {Op::vlow_convert, Op::fconvert},
    {Op::vlow_reciprocal, Op::vreciprocal_estimate},
    {Op::vlow_reciprocal_root, Op::vreciprocal_root_estimate},
    {Op::vlow_fma, Op::fma},
};

constexpr Op low_lane_form_of(Op scalar) { return std::ranges::find(low_lane_forms, scalar, &LowLaneForm::scalar)->op; }
constexpr Op scalar_of(Op op) { return std::ranges::find(low_lane_forms, op, &LowLaneForm::op)->scalar; }

// Whether a LowLane operation's a is also the first operand of its scalar one.
constexpr bool computes_on_first(Op op) { return std::string_view(info(scalar_of(op)).operands).size() == 2; }

// The operation inside a LowLane one.
inline Inst scalar_part(const Inst& inst) {
    Inst part = inst;
    part.op = scalar_of(inst.op);
    part.type = scalar_type(lane_of(inst));
    if (!computes_on_first(inst.op)) part.args = {inst.args[1], inst.args[2], inst.args[3]};
    return part;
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
