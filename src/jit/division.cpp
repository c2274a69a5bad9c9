// Multiplies by a reciprocal that is rounded up. With m = ceil(2^k / d), the quotient x * m >> k is exact for all x
// below 2^n if m * d - 2^k is at most 2^(k - n).
#include "jit/division.h"

#include <bit>

#include "support/bits.h"

namespace transom::jit {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

u128 reciprocal(u64 divisor, unsigned shift) { return (u128{1} << shift) / divisor + 1; }

Value unsigned_quotient(ir::Builder& ir, Type type, Value dividend, u64 divisor) {
    const unsigned width = bits_in(type);
    const unsigned power = std::bit_width(divisor) - 1;
    if (std::has_single_bit(divisor)) return ir.shr(dividend, power, type);
    const u128 factor = reciprocal(divisor, width + power);
    if (factor * divisor - (u128{1} << (width + power)) <= u128{1} << power) {
        return type == Type::I32 ? ir.shr(ir.mul(dividend, static_cast<u64>(factor)), width + power)
                                 : ir.shr(ir.mul_high_unsigned(dividend, static_cast<u64>(factor)), power);
    }
    if (type == Type::I32) return ir.mul_high_unsigned(dividend, static_cast<u64>(reciprocal(divisor, 64)));
    if (power == 63) return ir::no_value;
    // One more bit always does. The factor then has 65, so the dividend is added, halved to keep it from overflowing.
    const Value high = ir.mul_high_unsigned(dividend, static_cast<u64>(reciprocal(divisor, 65 + power)));
    return ir.shr(ir.add(ir.shr(ir.sub(dividend, high), 1), high), power);
}

// A shift rounds down, so a negative dividend needs a correction.
Value signed_quotient(ir::Builder& ir, Type type, Value dividend, u64 divisor) {
    const unsigned width = bits_in(type);
    const unsigned power = std::bit_width(divisor) - 1;
    const Value sign = ir.sar(dividend, width - 1, type);
    if (std::has_single_bit(divisor))
        return ir.sar(ir.add(dividend, ir.shr(sign, width - power, type), type), power, type);
    const auto factor = static_cast<u64>(reciprocal(divisor, width + power));
    const Value rounded_down = type == Type::I32
                                   ? ir.sar(ir.mul(ir.sign_extend(dividend, 32), factor), width + power)
                                   : ir.sar(ir.add(ir.mul_high_signed(dividend, factor), dividend), power);
    return ir.sub(rounded_down, sign, type);
}

}  // namespace

Value divide_by_constant(ir::Builder& ir, Op op, Type type, Value dividend, u64 divisor) {
    const bool is_signed = op == Op::div_signed || op == Op::rem_signed;
    if (divisor < 2 || (is_signed && sign_extend(divisor, bits_in(type)) < 0)) return ir::no_value;
    if (op == Op::rem_unsigned && std::has_single_bit(divisor)) return ir.bit_and(dividend, divisor - 1, type);
    const Value quotient = (is_signed ? signed_quotient : unsigned_quotient)(ir, type, dividend, divisor);
    if (!quotient || op == Op::div_signed || op == Op::div_unsigned) return quotient;
    return ir.sub(dividend, ir.mul(quotient, divisor, type), type);
}

}  // namespace transom::jit
