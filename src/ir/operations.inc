// Every IR operation: OPERATION(name, result, operands, effects).
//
// In `result` and `operands`, i is an integer and f a float or vector; a capital marks an operand that may be absent.
// An integer is always 64 bits wide. An operation of type I32 reads the low half of its operands and zero-extends its
// result. Likewise one of type F32 or F64 reads the low lane of any wider operand; the bits above its result are
// unspecified.

OPERATION(nop, "", "", Pure)

// Values that need no instruction of their own.
OPERATION(constant, "i", "", Pure)
OPERATION(address, "i", "", Pure)         // A guest address, which moves with the code that names it.
OPERATION(float_constant, "f", "", Pure)  // The immediate indexes Function::literals.
OPERATION(undefined, "i", "", Pure)       // What a slot holds when nobody will look.

// Guest state. Values never leave their block: slots carry them across.
OPERATION(get, "*", "", Pure)
OPERATION(set, "", "*", Effect)
OPERATION(state_address, "i", "", Pure)

OPERATION(add, "i", "ii", Pure | Commutes)
OPERATION(add_scaled, "i", "Ii", Pure)  // a + (b << options) + immediate
OPERATION(sub, "i", "ii", Pure)
OPERATION(neg, "i", "i", Pure)
OPERATION(mul, "i", "ii", Pure | Commutes)
OPERATION(mul_high_signed, "i", "ii", Pure | Commutes)    // I64 only.
OPERATION(mul_high_unsigned, "i", "ii", Pure | Commutes)  // I64 only.
// Division is total: x / 0 is all ones, x % 0 is x, and the one signed overflow wraps.
OPERATION(div_signed, "i", "ii", Pure)
OPERATION(div_unsigned, "i", "ii", Pure)
OPERATION(rem_signed, "i", "ii", Pure)
OPERATION(rem_unsigned, "i", "ii", Pure)
OPERATION(div_wide, "i", "iii", Effect)  // Unsigned (a:b) / c at I64; an earlier check has made sure that a < c.

OPERATION(bit_and, "i", "ii", Pure | Commutes)
OPERATION(bit_or, "i", "ii", Pure | Commutes)
OPERATION(bit_xor, "i", "ii", Pure | Commutes)
OPERATION(and_not, "i", "ii", Pure)  // a & ~b
OPERATION(bit_not, "i", "i", Pure)
// Counts are taken modulo the width.
OPERATION(shl, "i", "ii", Pure)
OPERATION(shr, "i", "ii", Pure)
OPERATION(sar, "i", "ii", Pure)
OPERATION(rol, "i", "ii", Pure)
OPERATION(ror, "i", "ii", Pure)
OPERATION(leading_zeros, "i", "i", Pure)   // The width, for zero.
OPERATION(trailing_zeros, "i", "i", Pure)  // The width, for zero.
OPERATION(popcount, "i", "i", Pure)
OPERATION(byte_swap, "i", "i", Pure)
OPERATION(deposit_bits, "i", "ii", Pure)  // Scatters the low bits of a to the set bits of b.
OPERATION(extract_bits, "i", "ii", Pure)  // Gathers them back.
// The options hold a width of 8, 16 or 32 bits.
OPERATION(sign_extend, "i", "i", Pure)
OPERATION(zero_extend, "i", "i", Pure)
OPERATION(insert_low, "i", "ii", Pure)  // a with its low 8 or 16 bits taken from b, at I64.
OPERATION(crc32c, "i", "ii", Pure)  // Feeds the low bits of b, as many as the options say, to the 32-bit CRC a.
// a + b + carry and a - b - carry, and then the carry or borrow out of them. The carry is whether c is below d.
// The builder makes these only for a host that has a carry flag.
OPERATION(add_carry, "i", "iiii", Pure)
OPERATION(sub_borrow, "i", "iiii", Pure)
OPERATION(carry_out, "i", "iiii", Pure)
OPERATION(borrow_out, "i", "iiii", Pure)
// The options hold a Condition, and the type is the width of the comparison.
OPERATION(compare, "i", "ii", Pure)
OPERATION(select, "i", "iiii", Pure)  // All of c if the condition holds for a and b, else all of d.

// Floating point, with FloatOptions. The type is that of the float result, or else of the float operands.
OPERATION(fadd, "f", "ff", RaisesFlags)
OPERATION(fsub, "f", "ff", RaisesFlags)
OPERATION(fmul, "f", "ff", RaisesFlags)
OPERATION(fdiv, "f", "ff", RaisesFlags)
OPERATION(fsqrt, "f", "f", RaisesFlags)
OPERATION(fma, "f", "fff", RaisesFlags)  // a * b + c, with the immediate's fma_negate bits.
OPERATION(fmin, "f", "ff", RaisesFlags)
OPERATION(fmax, "f", "ff", RaisesFlags)
OPERATION(fround, "f", "f", RaisesFlags)     // To an integral value; inexact only if signaling.
OPERATION(fconvert, "f", "f", RaisesFlags)   // From the other precision.
OPERATION(fcompare, "i", "ff", RaisesFlags)  // The immediate is a FloatCondition; gives 0 or 1.
// A comparison in two parts, so that its result need not be computed: the flags that it raises, and a float_relation.
// The second must follow the first, as it may raise the same flags again.
OPERATION(fsignal, "", "ff", RaisesFlags)
OPERATION(frelation, "i", "ff", Reads)
OPERATION(float_to_int, "i", "f", RaisesFlags)  // A 32-bit result is zero-extended.
OPERATION(int_to_float, "f", "i", RaisesFlags)
OPERATION(canonicalize, "f", "f", Pure)  // Turns a quiet NaN into the positive one with no payload.
OPERATION(nan_box, "f", "f", Pure)       // F64: an F32 below 32 one bits.
OPERATION(nan_unbox, "f", "f", Pure)     // F32: the canonical NaN unless the F64 operand is boxed.
OPERATION(bits_of, "i", "f", Pure)
OPERATION(from_bits, "f", "i", Pure)
// Bitwise, at any float or vector type.
OPERATION(fand, "f", "ff", Pure | Commutes)
OPERATION(fior, "f", "ff", Pure | Commutes)
OPERATION(fxor, "f", "ff", Pure | Commutes)
OPERATION(fand_not, "f", "ff", Pure)  // a & ~b
// The sticky flags that operations have raised, which a guest ORs with a saved word of its own.
OPERATION(float_flags, "i", "", Reads)
// Clears those that are not in the mask. If b and c are given and ordered, there are none, so a host may do nothing.
OPERATION(keep_float_flags, "", "iFF", Effect)
OPERATION(set_float_control, "", "i", Effect)

#include "ir/vector_operations.inc"

// Memory, with an Access. The address is a + (b << scale) + immediate.
OPERATION(load, "*", "II", MayStop)
// At type V128, d makes it 32 bytes, of which a fault leaves none written.
OPERATION(store, "", "II*F", MayStop | WritesMemory)
// These two are sequentially consistent and give the old value, zero-extended.
OPERATION(atomic, "i", "ii", MayStop | WritesMemory)             // The immediate is an AtomicKind.
OPERATION(compare_exchange, "i", "iii", MayStop | WritesMemory)  // Address, expected, desired.
OPERATION(fence, "", "", Effect)                                 // The options hold fence_order bits.

// The immediate points to a Helper.
OPERATION(call_helper, "i", "IIII", Effect)
OPERATION(call_helper_if, "i", "iiII", Reads)  // b, or if a is not zero, a pure helper's result for b, c and d.

// These stop the guest in the state that it had before the instruction at their origin.
OPERATION(stop_if, "", "iiI", MayStop)  // A Condition; the immediate is the StopReason, and c the detail.
OPERATION(poll, "", "", MayStop)
OPERATION(count_entry, "", "", MayStop)  // Stops once the code at the origin has become hot.
OPERATION(verify_code, "", "", MayStop)  // Stops if the bytes of the Function::checked_code entry have changed.
OPERATION(count, "", "", Effect)         // Bumps the profile counter whose key is the immediate.

// Control flow. The immediate indexes Function::edges.
// A branch leaves if its Condition holds: by the edge, or indirectly to c. The last passes may give it a float type, in
// place of an frelation. Then AnyBits means unordered, for which Equal, Below and BelowEqual hold too.
OPERATION(branch, "", "**I", HasEdge)
OPERATION(jump, "", "", HasEdge | EndsBlock)
OPERATION(call, "", "ii", HasEdge | EndsBlock)  // Calls a, and takes the edge when that returns to address b.
OPERATION(jump_indirect, "", "i", EndsBlock)
OPERATION(return_to, "", "i", EndsBlock)
OPERATION(stop, "", "I", EndsBlock)  // At its origin; the immediate is the StopReason, and a the detail.

// Only for procedures, which codegen/frame.h describes. Where the options are used, they name a host register.
OPERATION(enter, "", "", Effect)       // Makes the frame. The parameters follow, those in registers first.
OPERATION(parameter, "*", "", Effect)  // With no register, the immediate is its offset among those on the stack.
OPERATION(pass, "", "*", Effect)       // A run of these comes right before a call_native or a leave.
// Calls the address that was passed, unless the immediate numbers a procedure. A Runtime relocation then stands for it.
OPERATION(call_native, "*", "", Effect)
OPERATION(leave, "", "", EndsBlock)
OPERATION(trap, "", "", EndsBlock)
