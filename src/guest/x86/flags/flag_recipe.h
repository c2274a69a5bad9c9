// The status flags are kept as a recipe word and up to three operands, and worked out only when somebody looks.
//
// The recipe names the last operation that set all the flags. Instructions that set only some of them amend it, so they
// need not know what it says: inc and dec add a step, and rotates, bit tests, adcx and adox override the carry and
// overflow flags.
#pragma once

#include "guest/x86/state.h"

namespace transom::guest::x86 {

// With what the operands a and b hold. Their bits above the operation's size mean nothing.
enum class FlagOperation : u8 {
    Raw,        // The flags, as in RFLAGS.
    Logic,      // The result.
    Test,       // Two values whose AND is the result.
    Compare,    // The minuend and the subtrahend.
    Subtract,   // The result and the subtrahend.
    Add,        // The result and an addend.
    Increment,  // The result. The carry flag is overridden.
    Decrement,
    ShiftLeft,  // The value before the shift, and a count that is not zero.
    ShiftRight,
    ShiftRightSigned,
    MultiplySigned,  // The factors.
    MultiplyUnsigned,
};

namespace recipe {
constexpr u32 carry = 1 << 0;     // What overrides the flag.
constexpr u32 overflow = 1 << 1;  // Likewise.
constexpr unsigned carry_in_shift = 2;
constexpr u32 carry_in = 1 << carry_in_shift;  // For Add and Subtract.
constexpr u32 overrides_carry = 1 << 3;
constexpr u32 overrides_overflow = 1 << 4;
// A step is an inc or dec that came after the operation, with its result in LazyFlags::stepped.
constexpr u32 has_step = 1 << 5;
constexpr u32 steps_down = 1 << 6;
constexpr unsigned step_size_shift = 7;
constexpr u32 step_mask = 0xf << 5;
constexpr unsigned size_shift = 9;
constexpr unsigned operation_shift = 11;
constexpr u32 operation_mask = 0xf << operation_shift;
constexpr u32 holds_b = 1 << 15;  // The operand b is in the bits above this one, sign-extended.
constexpr unsigned b_shift = 16;

constexpr u32 of(FlagOperation operation, unsigned size) {
    return static_cast<u32>(operation) << operation_shift | std::countr_zero(size) << size_shift;
}
constexpr FlagOperation operation(u64 word) {
    return static_cast<FlagOperation>((word & operation_mask) >> operation_shift);
}
constexpr unsigned size(u64 word) { return 1 << (word >> size_shift & 3); }
constexpr unsigned step_size(u64 word) { return 1 << (word >> step_size_shift & 3); }
}  // namespace recipe

// These give the rflag::status bits: of the operation alone, after the recipe's amendments, and both at once.
u64 operation_flags(u64 a, u64 b, u64 word);
u64 amended_flags(u64 flags, u64 stepped, u64 word);
u64 status_flags(const LazyFlags& flags);

}  // namespace transom::guest::x86
