// What each Operation does to one element. Operands are first widened to the widest that the instruction has.
#include "guest/riscv64/vector/machine.h"
#include "support/check.h"

namespace transom::guest::riscv64 {
namespace {

using enum Operation;

u128 carryless_product(u64 a, u64 b) {
    u128 product = 0;
    for (; b != 0; b &= b - 1) product ^= u128{a} << std::countr_zero(b);
    return product;
}

// Bit n goes to bit n ^ flipped.
u64 with_bits_moved(u64 value, unsigned flipped) {
    u64 result = 0;
    for (; value != 0; value &= value - 1) result |= u64{1} << (std::countr_zero(value) ^ flipped);
    return result;
}

u64 bitwise_result(Operation operation, u64 a, u64 b, unsigned bits) {
    const unsigned count = b % bits;
    switch (operation) {
        case And: return a & b;
        case Or: return a | b;
        case Xor: return a ^ b;
        case AndNot: return a & ~b;
        case OrNot: return a | ~b;
        case Nand: return ~(a & b);
        case Nor: return ~(a | b);
        case Xnor: return ~(a ^ b);
        case ShiftLeft: return a << count;
        case RotateLeft: return a << count | a >> (bits - count) % bits;
        case RotateRight: return a >> count | a << (bits - count) % bits;
        case ReverseBits: return with_bits_moved(a, bits - 1);
        case ReverseBitsOfBytes: return with_bits_moved(a, 7);
        case ReverseBytes: return __builtin_bswap64(a) >> (64 - bits);
        case LeadingZeros: return bits - std::bit_width(a);
        case TrailingZeros: return a == 0 ? bits : std::countr_zero(a);
        case Popcount: return std::popcount(a);
        case CarrylessLow: return carryless_product(a, b);
        case CarrylessHigh: return carryless_product(a, b) >> 64;
        default: internal_error("not an operation on elements");
    }
}

}  // namespace

u64 VectorMachine::element_result(u64 a, u64 b, u64 old, bool carry) {
    const Operation operation = instruction_.operation;
    if (operation == Move || operation == Merge) return operation == Move || carry ? b : a;
    const unsigned first_size = first_.element_size;
    const unsigned second_size = operands_.second.count ? operands_.second.element_size : operands_.scalar_size;
    const unsigned result_size = destination_.element_size;
    const unsigned widest = std::max({first_size, result_size, 1U});
    const auto integer = [](u64 bits, unsigned size, bool is_signed) {
        return is_signed ? i128{sign_extend(bits, 8 * size)} : i128{bits};
    };
    const bool is_signed = instruction_.first_is_signed();
    if (operation == FromInteger) return floats_.from_integer(integer(a, first_size, is_signed), result_size);
    if (!instruction_.reads_floats()) {
        return integer_result(integer(a, first_size, is_signed),
                              integer(b, second_size, instruction_.second_is_signed()), old, carry, 8 * widest);
    }
    if (operation == Copy) return floats_.convert(a, first_size, result_size);
    if (operation == RoundToOdd) return floats_.narrow_to_odd(a, first_size, result_size);
    if (!instruction_.gives_floats())
        return floats_.to_integer(a, first_size, result_size, is_signed, operation == Truncate);
    const auto widened = [&](u64 bits, unsigned size) {
        return size < widest ? floats_.convert(bits, size, widest) : bits;
    };
    return float_result(widened(a, first_size), widened(b, second_size), old, widest);
}

u64 VectorMachine::integer_result(i128 a, i128 b, u64 old, bool carry, unsigned bits) {
    if (const std::optional<Fusion> fusion = fusion_of(instruction_.operation)) {
        const auto [factor, addend] =
            fusion->multiplies_destination ? std::pair<u64, u64>(old, a) : std::pair<u64, u64>(a, old);
        const u64 product = factor * static_cast<u64>(b);
        return fusion->negates_product ? addend - product : addend + product;
    }
    switch (instruction_.operation) {
        case Copy: return a;
        case Add:
        case AddCarry: return a + b + (carry && instruction_.operation == AddCarry);
        case Subtract: return a - b;
        case SubtractBorrow: return a - b - carry;
        case CarryOut: return (a + b + carry) >> bits;
        case BorrowOut: return a - b - carry < 0;
        case ReverseSubtract: return b - a;
        case Minimum: return std::min(a, b);
        case Maximum: return std::max(a, b);
        case Multiply: return static_cast<u64>(a) * static_cast<u64>(b);
        case MultiplyHigh: return static_cast<u128>(a) * static_cast<u128>(b) >> bits;
        case Divide: return b == 0 ? -1 : a / b;
        case Remainder: return b == 0 ? a : a % b;
        case ShiftRight: return a >> (b & (bits - 1));
        case IsEqual: return a == b;
        case IsUnequal: return a != b;
        case IsLess: return a < b;
        case IsAtMost: return a <= b;
        case IsGreater: return a > b;
        case SaturatingAdd: return saturated(a + b, bits);
        case SaturatingSubtract: return saturated(a - b, bits);
        default:
            return instruction_.rounds_fixed() ? fixed_point_result(a, b, bits)
                                               : bitwise_result(instruction_.operation, a, b, bits);
    }
}

u64 VectorMachine::fixed_point_result(i128 a, i128 b, unsigned bits) {
    switch (instruction_.operation) {
        case AveragingAdd: return shifted_and_rounded(a + b, 1);
        case AveragingSubtract: return shifted_and_rounded(a - b, 1);
        case FractionalMultiply: return saturated(shifted_and_rounded(a * b, bits - 1), bits);
        case RoundingShift: return shifted_and_rounded(a, b & (bits - 1));
        default: return saturated(shifted_and_rounded(a, b & (bits - 1)), bits / 2);
    }
}

i128 VectorMachine::shifted_and_rounded(i128 value, unsigned count) const {
    if (count == 0) return value;
    const i128 kept = value >> count;
    const u64 dropped = value & low_mask(count);
    const u64 half = u64{1} << (count - 1);
    switch (static_cast<FixedRounding>(cpu_.vector.rounding)) {
        case FixedRounding::HalfUp: return kept + (dropped >= half);
        case FixedRounding::HalfToEven: return kept + (dropped + (kept & 1) > half);
        case FixedRounding::Down: return kept;
        case FixedRounding::ToOdd: return kept | (dropped != 0);
    }
    __builtin_unreachable();
}

u64 VectorMachine::saturated(i128 value, unsigned bits) {
    const bool is_signed = instruction_.first_is_signed();
    const i128 highest = low_mask(bits - is_signed);
    const i128 nearest = std::clamp(value, is_signed ? -highest - 1 : 0, highest);
    cpu_.vector.saturation[nearest != value] = 1;
    return nearest;
}

u64 VectorMachine::float_result(u64 a, u64 b, u64 old, unsigned size) {
    using ir::Op;
    if (const std::optional<Fusion> fusion = fusion_of(instruction_.operation)) {
        if (fusion->multiplies_destination) std::swap(a, old);
        return floats_.evaluate(Op::fma, size, {a, b, old}, negations_of(*fusion));
    }
    const auto compare = [&](ir::FloatCondition condition, u64 left, u64 right) {
        const bool signals = condition != ir::FloatCondition::Equal;
        return floats_.evaluate(Op::fcompare, size, {left, right}, static_cast<i64>(condition), signals);
    };
    const u64 sign = sign_of(size);
    switch (instruction_.operation) {
        case IsEqual: return compare(ir::FloatCondition::Equal, a, b);
        case IsUnequal: return !compare(ir::FloatCondition::Equal, a, b);
        case IsLess: return compare(ir::FloatCondition::Less, a, b);
        case IsAtMost: return compare(ir::FloatCondition::LessEqual, a, b);
        case IsGreater: return compare(ir::FloatCondition::Less, b, a);
        case IsAtLeast: return compare(ir::FloatCondition::LessEqual, b, a);
        case EstimateReciprocal: return floats_.estimate_reciprocal(a, size);
        case EstimateRoot: return floats_.estimate_reciprocal_root(a, size);
        case Classify: return SoftFloats::classify(a, size);
        case CopySign: return (a & ~sign) | (b & sign);
        case CopyOppositeSign: return (a & ~sign) | (~b & sign);
        case MultiplySigns: return a ^ (b & sign);
        default:
            if (is_reversed(instruction_.operation)) std::swap(a, b);
            return floats_.evaluate(float_op_of(instruction_.operation), size, {a, b});
    }
}

}  // namespace transom::guest::riscv64
