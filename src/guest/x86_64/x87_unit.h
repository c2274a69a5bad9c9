// The x87, as helpers that work on the plain state. Translated code checks for a pending exception and does the memory
// accesses; a Command tells the helper the rest.
#pragma once

#include "guest/x86_64/state.h"

namespace transom::guest::x86_64::x87 {

// clang-format off
enum class Operation : u8 {
    Load, LoadConstant, Store, StoreTruncated, StoreUnchecked, Exchange, MoveIf,
    Add, Subtract, SubtractFrom, Multiply, Divide, DivideInto,
    Negate, Absolute, SquareRoot, RoundToIntegral, Scale, Extract, Remainder, NearestRemainder,
    Sine, Cosine, SineAndCosine, Tangent, Arctangent, PowerOfTwo, Logarithm, LogarithmNearOne,
    Compare, CompareQuietly, CompareWithZero, Relate, RelateQuietly, Examine,
    Free, IncrementTop, DecrementTop, Nothing,
};
// clang-format on

enum class Data : u8 { None, Float, Integer, Decimal };

struct Command {
    Operation operation;
    Data data;  // None unless the source, or a store's destination, is in memory.
    u8 size;    // Of that, in bytes.
    u8 destination;
    u8 source;  // Like the destination, a place on the stack; or the number of a constant.
    u8 pops;
    u16 opcode;
};

// `low` and `high` are the memory operand's bits, or `low` is MoveIf's condition. Relate gives ZF, PF and CF.
u64 execute(void* state, u64 command, u64 pc, u64 low, u64 high);

// A store to memory may fault, and must then have changed nothing. The first step only fills X87State::outgoing, with
// what the memory already holds if an unmasked exception forbids the store.
u64 prepare_store(void* state, u64 command, u64 address, u64, u64);
u64 finish_store(void* state, u64 command, u64 pc, u64, u64);

}  // namespace transom::guest::x86_64::x87
