#include "guest/riscv64/floats.h"

#include "ir/evaluate.h"

namespace transom::guest::riscv64 {
namespace {

using soft_float::Kind;
using soft_float::Number;

constexpr unsigned estimate_bits = 7;

// The bits that follow the leading one.
unsigned first_bits(const Number& number, unsigned count) {
    return static_cast<unsigned>(number.significand >> (127 - count)) & low_mask(count);
}

// The whole number that is nearest to the root of a fraction.
unsigned nearest_root(unsigned numerator, unsigned denominator) {
    unsigned root = 1 << estimate_bits;
    while ((2 * root + 1) * (2 * root + 1) * denominator < 4 * numerator) ++root;
    return root;
}

}  // namespace

u64 SoftFloats::evaluate(ir::Op op, unsigned size, std::array<u64, 3> operands, i64 immediate, bool signaling) {
    const auto options = std::bit_cast<u16>(ir::FloatOptions{.rounding = context_.rounding, .signaling = signaling});
    const ir::Inst inst{.op = op, .type = scalar_type(float_lane(size)), .options = options, .immediate = immediate};
    FloatEnvironment environment;
    const u64 result = ir::evaluate_float(inst, {operands[0], operands[1], operands[2]}, environment);
    context_.flags |= environment.flags;
    return result;
}

u64 SoftFloats::rounded(const Number& number, unsigned size) {
    const Number result = round(number, format_of(size), context_);
    return result.is_nan() ? canonical_nan(size) : pack(result, format_of(size));
}

u64 SoftFloats::convert(u64 bits, unsigned from, unsigned to) { return rounded(unpack(bits, format_of(from)), to); }

u64 SoftFloats::narrow_to_odd(u64 bits, unsigned from, unsigned to) {
    SoftFloats truncating(Rounding::TowardZero);
    const u64 result = truncating.convert(bits, from, to);
    context_.flags |= truncating.flags();
    return truncating.flags() & float_flag::inexact ? result | 1 : result;
}

u64 SoftFloats::to_integer(u64 bits, unsigned from, unsigned to, bool is_signed, bool truncates) {
    soft_float::Context own{.rounding = truncates ? Rounding::TowardZero : context_.rounding};
    const i128 exact = soft_float::to_integer(unpack(bits, format_of(from)), own);
    const i128 highest = low_mask(8 * to - is_signed);
    const i128 nearest = std::clamp(exact, is_signed ? -highest - 1 : 0, highest);
    context_.flags |= nearest == exact ? own.flags : float_flag::invalid;
    return nearest;
}

u64 SoftFloats::from_integer(i128 integer, unsigned to) {
    return rounded(soft_float::from_integer(integer < 0, integer < 0 ? -integer : integer), to);
}

// Both estimates are the true value for the middle of the operand's interval, rounded.
u64 SoftFloats::estimate_reciprocal(u64 bits, unsigned size) {
    const Number number = unpack(bits, format_of(size));
    if (number.kind != Kind::Finite) return evaluate(ir::Op::fdiv, size, {one_of(size), bits});
    const unsigned middle = 257 + 2 * first_bits(number, estimate_bits);
    const unsigned digits = (2 * 65536 + middle) / (2 * middle);
    // It is exact, unless it overflows.
    return rounded(soft_float::from_integer(number.negative, digits, -number.exponent - 8), size);
}

u64 SoftFloats::estimate_reciprocal_root(u64 bits, unsigned size) {
    const Number number = unpack(bits, format_of(size));
    if (number.kind != Kind::Finite || number.negative) {
        return evaluate(ir::Op::fdiv, size, {one_of(size), evaluate(ir::Op::fsqrt, size, {bits})});
    }
    const unsigned middle = (129 + 2 * first_bits(number, estimate_bits - 1)) << (number.exponent & 1);
    return rounded(soft_float::from_integer(false, nearest_root(65536 * 128, middle), -(number.exponent >> 1) - 8),
                   size);
}

u64 SoftFloats::classify(u64 bits, unsigned size) {
    const u64 magnitude = bits & (sign_of(size) - 1);
    if (magnitude > infinity_of(size)) return magnitude >= canonical_nan(size) ? 0x200 : 0x100;
    const unsigned rank = (magnitude != 0) + (magnitude >= least_normal(size)) + (magnitude == infinity_of(size));
    return bits & sign_of(size) ? 8 >> rank : 16 << rank;
}

}  // namespace transom::guest::riscv64
