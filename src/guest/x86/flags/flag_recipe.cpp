#include "guest/x86/flags/flag_recipe.h"

#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

u64 flag_if(bool condition, u32 flag) { return condition ? flag : 0; }
bool top_bit(u64 value, unsigned bits) { return (value >> (bits - 1) & 1) != 0; }

u64 result_flags(u64 result, unsigned bits) {
    return flag_if(!__builtin_parity(result & 0xff), rflag::parity) |
           flag_if((result & low_mask(bits)) == 0, rflag::zero) | flag_if(top_bit(result, bits), rflag::sign);
}

// The flags of an addition or subtraction, from the carry or borrow out of each bit.
u64 carry_flags(u64 result, u64 carries, unsigned bits) {
    return result_flags(result, bits) | flag_if(top_bit(carries, bits), rflag::carry) |
           flag_if((carries & 8) != 0, rflag::adjust) | flag_if(top_bit(carries ^ carries << 1, bits), rflag::overflow);
}

u64 sum_flags(u64 result, u64 addend, u64 carry_in, unsigned bits) {
    const u64 augend = result - addend - carry_in;
    return carry_flags(result, (augend & addend) | ((augend | addend) & ~result), bits);
}

u64 difference_flags(u64 result, u64 subtrahend, u64 borrow_in, unsigned bits) {
    const u64 inverse = ~(result + subtrahend + borrow_in);
    return carry_flags(result, (inverse & subtrahend) | ((inverse | subtrahend) & result), bits);
}

// A shift's flags, from the value before its last one-bit step and after.
u64 shift_flags(u64 before, u64 result, bool carry, unsigned bits) {
    return result_flags(result, bits) | flag_if(carry, rflag::carry) |
           flag_if(top_bit(before ^ result, bits), rflag::overflow);
}

u64 product_flags(u64 result, bool fits, unsigned bits) {
    return result_flags(result, bits) | flag_if(!fits, rflag::carry | rflag::overflow);
}

u64 with_flags(u64 flags, u64 mask, u64 replacement) { return (flags & ~mask) | (replacement & mask); }

}  // namespace

u64 operation_flags(u64 a, u64 b, u64 word) {
    const unsigned bits = 8 * recipe::size(word);
    const u64 mask = low_mask(bits);
    const u64 carry_in = word >> recipe::carry_in_shift & 1;
    if (word & recipe::holds_b) b = static_cast<i32>(word) >> recipe::b_shift;
    const unsigned all_but_one = (b - 1) & 63;
    switch (recipe::operation(word)) {
        using enum FlagOperation;
        case Raw: return a;
        case Logic: return result_flags(a, bits);
        case Test: return result_flags(a & b, bits);
        case Compare: return difference_flags(a - b, b, 0, bits);
        case Subtract: return difference_flags(a, b, carry_in, bits);
        case Add: return sum_flags(a, b, carry_in, bits);
        case Increment: return sum_flags(a, 1, 0, bits);
        case Decrement: return difference_flags(a, 1, 0, bits);
        case ShiftLeft: {
            const u64 before = a << all_but_one;
            return shift_flags(before, before << 1, top_bit(before, bits), bits);
        }
        case ShiftRight: {
            const u64 before = (a & mask) >> all_but_one;
            return shift_flags(before, before >> 1, before & 1, bits);
        }
        case ShiftRightSigned: {
            const i64 before = sign_extend(a, bits) >> all_but_one;
            return shift_flags(before, before >> 1, before & 1, bits);
        }
        case MultiplySigned:
            return product_flags(a * b, i128{sign_extend(a, bits)} * sign_extend(b, bits) == sign_extend(a * b, bits),
                                 bits);
        case MultiplyUnsigned: return product_flags(a * b, u128{a & mask} * (b & mask) <= mask, bits);
    }
    return 0;
}

u64 amended_flags(u64 flags, u64 stepped, u64 word) {
    if (word & recipe::has_step) {
        const auto step_flags = word & recipe::steps_down ? difference_flags : sum_flags;
        flags = with_flags(flags, ~rflag::carry, step_flags(stepped, 1, 0, 8 * recipe::step_size(word)));
    }
    if (word & recipe::overrides_carry) flags = with_flags(flags, rflag::carry, word);
    if (word & recipe::overrides_overflow) {
        flags = with_flags(flags, rflag::overflow, flag_if(word & recipe::overflow, rflag::overflow));
    }
    return flags;
}

u64 status_flags(const LazyFlags& flags) {
    // Where hot code has dropped dead flags, the recipe may be left with another's operands.
    return amended_flags(operation_flags(flags.a, flags.b, flags.recipe), flags.stepped, flags.recipe) & rflag::status;
}

}  // namespace transom::guest::x86
