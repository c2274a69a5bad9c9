// Every IR operation: OPERATION(name, family, result, operands, traits). The order of the rows means nothing.
//
// In `result` and `operands`, i is an integer and f a float or vector; a capital marks an operand that may be absent.
// An integer is always 64 bits wide. An operation of type I32 reads the low half of its operands and zero-extends its
// result. Likewise one of type F32 or F64 reads the low lane of any wider operand; the bits above its result are
// unspecified.

OPERATION(nop, Nothing, "", "", Pure)

// Values that need no instruction of their own.
OPERATION(constant, Literal, "i", "", Pure)
OPERATION(address, Literal, "i", "", Pure)  // A guest address, which moves with the code that names it.
OPERATION(float_constant, Literal, "f", "", Pure)  // The immediate indexes Function::literals.
OPERATION(undefined, Literal, "i", "", Pure)  // What a slot holds when nobody will look.

// Guest state. Values never leave their block: slots carry them across.
OPERATION(get, State, "*", "", Pure)
OPERATION(set, State, "", "*", Effect)
OPERATION(state_address, State, "i", "", Pure)

OPERATION(add, Integer, "i", "ii", Pure | Commutes | Modular)
OPERATION(add_scaled, Integer, "i", "Ii", Pure | Modular)  // a + (b << options) + immediate
OPERATION(sub, Integer, "i", "ii", Pure | Modular)
OPERATION(neg, Integer, "i", "i", Pure | Modular)
OPERATION(mul, Integer, "i", "ii", Pure | Commutes | Modular)
OPERATION(mul_high_signed, Integer, "i", "ii", Pure | Commutes)  // I64 only.
OPERATION(mul_high_unsigned, Integer, "i", "ii", Pure | Commutes)  // I64 only.
// Division is total: x / 0 is all ones, x % 0 is x, and the one signed overflow wraps.
OPERATION(div_signed, Integer, "i", "ii", Pure | Divides)
OPERATION(div_unsigned, Integer, "i", "ii", Pure | Divides)
OPERATION(rem_signed, Integer, "i", "ii", Pure | Divides)
OPERATION(rem_unsigned, Integer, "i", "ii", Pure | Divides)
// Unsigned (a:b) / c at I64; an earlier check has made sure that a < c.
OPERATION(div_wide, Integer, "i", "iii", Effect | Divides)

OPERATION(bit_and, Integer, "i", "ii", Pure | Commutes | Modular)
OPERATION(bit_or, Integer, "i", "ii", Pure | Commutes | Modular)
OPERATION(bit_xor, Integer, "i", "ii", Pure | Commutes | Modular)
OPERATION(and_not, Integer, "i", "ii", Pure | Modular)  // a & ~b
OPERATION(bit_not, Integer, "i", "i", Pure | Modular)
// Counts are taken modulo the width.
OPERATION(shl, Integer, "i", "ii", Pure)
OPERATION(shr, Integer, "i", "ii", Pure)
OPERATION(sar, Integer, "i", "ii", Pure)
OPERATION(rol, Integer, "i", "ii", Pure)
OPERATION(ror, Integer, "i", "ii", Pure)
OPERATION(leading_zeros, Integer, "i", "i", Pure)  // The width, for zero.
OPERATION(trailing_zeros, Integer, "i", "i", Pure)  // The width, for zero.
OPERATION(popcount, Integer, "i", "i", Pure)
OPERATION(byte_swap, Integer, "i", "i", Pure)
OPERATION(deposit_bits, Integer, "i", "ii", Pure)  // Scatters the low bits of a to the set bits of b.
OPERATION(extract_bits, Integer, "i", "ii", Pure)  // Gathers them back.
// The options hold a width of 8, 16 or 32 bits.
OPERATION(sign_extend, Integer, "i", "i", Pure)
OPERATION(zero_extend, Integer, "i", "i", Pure)
OPERATION(insert_low, Integer, "i", "ii", Pure)  // a with its low 8 or 16 bits taken from b, at I64.
// Feeds the low bits of b, as many as the options say, to the 32-bit CRC a.
OPERATION(crc32c, Integer, "i", "ii", Pure)
// a + b + carry and a - b - carry, and then the carry or borrow out of them. The carry is whether c is below d.
// The builder makes these only for a host that has a carry flag.
OPERATION(add_carry, Integer, "i", "iiii", Pure)
OPERATION(sub_borrow, Integer, "i", "iiii", Pure)
OPERATION(carry_out, Integer, "i", "iiii", Pure)
OPERATION(borrow_out, Integer, "i", "iiii", Pure)
// The options hold a Condition, and the type is the width of the comparison.
OPERATION(compare, Integer, "i", "ii", Pure)
OPERATION(select, Integer, "i", "iiii", Pure)  // All of c if the condition holds for a and b, else all of d.

// Floating point, with FloatOptions. The type is that of the float result, or else of the float operands.
OPERATION(fadd, FloatArithmetic, "f", "ff", RaisesFlags | Basic)
OPERATION(fsub, FloatArithmetic, "f", "ff", RaisesFlags | Basic)
OPERATION(fmul, FloatArithmetic, "f", "ff", RaisesFlags | Basic)
OPERATION(fdiv, FloatArithmetic, "f", "ff", RaisesFlags | Basic)
OPERATION(fsqrt, FloatArithmetic, "f", "f", RaisesFlags | Basic)
OPERATION(fma, FloatArithmetic, "f", "fff", RaisesFlags)  // a * b + c, with the immediate's fma_negate bits.
OPERATION(fmin, FloatArithmetic, "f", "ff", RaisesFlags)
OPERATION(fmax, FloatArithmetic, "f", "ff", RaisesFlags)
OPERATION(fround, FloatArithmetic, "f", "f", RaisesFlags)  // To an integral value; inexact only if signaling.
OPERATION(fconvert, FloatArithmetic, "f", "f", RaisesFlags)  // From the other precision.
OPERATION(fcompare, FloatOrder, "i", "ff", RaisesFlags)  // The immediate is a FloatCondition; gives 0 or 1.
// A comparison in two parts, so that its result need not be computed: the flags that it raises, and a float_relation.
// The second must follow the first, as it may raise the same flags again.
OPERATION(fsignal, FloatOrder, "", "ff", RaisesFlags)
OPERATION(frelation, FloatOrder, "i", "ff", Reads)
OPERATION(float_to_int, FloatInteger, "i", "f", RaisesFlags)  // A 32-bit result is zero-extended.
OPERATION(int_to_float, FloatInteger, "f", "i", RaisesFlags)
OPERATION(canonicalize, FloatBits, "f", "f", Pure)  // Turns a quiet NaN into the positive one with no payload.
OPERATION(nan_box, FloatBits, "f", "f", Pure)  // F64: an F32 below 32 one bits.
OPERATION(nan_unbox, FloatBits, "f", "f", Pure)  // F32: the canonical NaN unless the F64 operand is boxed.
OPERATION(bits_of, FloatBits, "i", "f", Pure)
OPERATION(from_bits, FloatBits, "f", "i", Pure)
// Bitwise, at any float or vector type.
OPERATION(fand, Bitwise, "f", "ff", Pure | Commutes)
OPERATION(fior, Bitwise, "f", "ff", Pure | Commutes)
OPERATION(fxor, Bitwise, "f", "ff", Pure | Commutes)
OPERATION(fand_not, Bitwise, "f", "ff", Pure)  // a & ~b
// The sticky flags that operations have raised, which a guest ORs with a saved word of its own.
OPERATION(float_flags, FloatState, "i", "", Reads)
OPERATION(set_float_flags, FloatState, "", "i", Effect)  // To a, which has only float_flag bits.
OPERATION(float_control, FloatState, "i", "", Reads)
OPERATION(set_float_control, FloatState, "", "i", Effect)

#include "ir/vector_operations.inc"

// Memory, with an Access. The address is a + (b << scale) + immediate.
OPERATION(load, Memory, "*", "II", MayStop)
OPERATION(store, Memory, "", "II*", MayStop | WritesMemory)  // A fault leaves nothing written.
// c and then d, as one store of 32 bytes. Lowering makes it for a host that has no V256.
OPERATION(store_pair, Memory, "", "IIff", MayStop | WritesMemory)
// No later access passes the first, and the second passes no earlier one. Nor does the first pass an earlier second.
OPERATION(load_acquire, Memory, "*", "II", MayStop | Optional)
OPERATION(store_release, Memory, "", "II*", MayStop | WritesMemory | Optional)
// Only the lanes in which c is negative, whose size is the Access's. The others cannot fault, and load as zeros.
OPERATION(load_masked, Memory, "f", "IIf", MayStop | Optional)
OPERATION(store_masked, Memory, "", "IIff", MayStop | WritesMemory | Optional)
// Lane n is from a + (lane n of b << scale) where c is negative, and else from d. The immediate is the size of b's
// lanes, which may be signed. The type is that of the wider of b and the result, and zeros fill the result.
OPERATION(gather, Memory, "f", "ifff", MayStop | Optional)
// These three are sequentially consistent and give the old value, zero-extended.
OPERATION(atomic, Memory, "i", "ii", MayStop | WritesMemory)  // The immediate is an AtomicKind.
OPERATION(compare_exchange, Memory, "i", "iii", MayStop | WritesMemory)  // Address, expected, desired.
OPERATION(compare_exchange_vector, Memory, "f", "iff", MayStop | WritesMemory | Optional)  // Of 16 aligned bytes.
OPERATION(fence, Memory, "", "", Effect)  // The options hold fence_order bits.

// Instructions for the host's own x87, on a host that has one. Each is named by its opcode above its ModRM byte. The
// front end fills and empties the unit, and puts an x87_wait first wherever an exception may be pending.
OPERATION(x87_wait, X87, "", "i", MayStop)  // If one is, stops with StopReason::Exception and the constant a.
OPERATION(x87_execute, X87, "", "", Effect)  // The immediate names it.
OPERATION(x87_relate, X87, "i", "", Effect)  // Likewise, for one that sets the flags; gives a float_relation.
OPERATION(x87_move_if, X87, "", "ii", Effect)  // By a Condition, to the top from as far down as the immediate says.
OPERATION(x87_status, X87, "i", "", Reads)
// These have an Access and an address, as load has. The constant c names the instruction.
OPERATION(x87_load, X87, "", "IIi", MayStop)
OPERATION(x87_store, X87, "", "IIi", MayStop | WritesMemory)

// The immediate points to a Helper.
OPERATION(call_helper, Helper, "i", "IIII", Effect)
// b, or if a is not zero, the result for b, c and d of a helper that may be dropped with it.
OPERATION(call_helper_if, Helper, "i", "iiII", Reads)

// These stop the guest in the state that it had before the instruction at their origin.
OPERATION(stop_if, Check, "", "iiI", MayStop)  // A Condition; the immediate is the StopReason, and c the detail.
OPERATION(poll, Check, "", "", MayStop)
OPERATION(count_entry, Check, "", "", MayStop)  // Stops once the code at the origin has become hot.
OPERATION(verify_code, Check, "", "", MayStop)  // Stops if the bytes of the Function::checked_code entry have changed.
OPERATION(count, Check, "", "", Effect)  // Bumps the profile counter whose key is the immediate.
// Keeps the low half of a in that counter, and bumps the next one if it is not what was there.
OPERATION(count_changes, Check, "", "i", Effect)

// Control flow. The immediate indexes Function::edges.
// A branch leaves if its Condition holds for a and b: by the edge, or indirectly to c.
OPERATION(branch, Control, "", "iiI", HasEdge)
// The same with a FloatTest. Like frelation, it must follow an fsignal.
OPERATION(branch_floats, Control, "", "ffI", HasEdge)
OPERATION(jump, Control, "", "", HasEdge | EndsBlock)
OPERATION(call, Control, "", "ii", HasEdge | EndsBlock)  // Calls a, and takes the edge when that returns to address b.
OPERATION(jump_indirect, Control, "", "i", EndsBlock)  // In a procedure, a is the host's address of an entry.
OPERATION(return_to, Control, "", "i", EndsBlock)
OPERATION(stop, Control, "", "I", EndsBlock)  // At its origin; the immediate is the StopReason, and a the detail.

// Only for procedures, which codegen/frame.h describes. Where the options are used, they name a host register.
OPERATION(enter, Procedure, "", "", Effect)  // Makes the frame. The parameters follow, those in registers first.
// With no register, the immediate is its offset among those on the stack.
OPERATION(parameter, Procedure, "*", "", Effect)
OPERATION(pass, Procedure, "", "*", Effect)  // A run of these comes right before a call_native, leave or leave_for.
// Calls the address that was passed, unless the immediate numbers a procedure. A Runtime relocation then stands for it.
OPERATION(call_native, Procedure, "*", "", Effect)
OPERATION(leave, Procedure, "", "", EndsBlock)
// Leaves the frame and jumps to the address that was passed. The immediate is the size of the arguments on the stack.
OPERATION(leave_for, Procedure, "", "", EndsBlock)
OPERATION(trap, Procedure, "", "", EndsBlock)

#include "ir/draft_operations.inc"
