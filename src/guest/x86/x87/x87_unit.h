// The x87, as helpers that work on the plain state. Translated code checks for a pending exception and does the memory
// accesses; a Command tells the helper the rest.
#pragma once

#include "guest/x86/state.h"

namespace transom::guest::x86::x87 {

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

constexpr bool is_arithmetic(Operation operation) {
    return operation >= Operation::Add && operation <= Operation::DivideInto;
}

constexpr bool stores(Operation operation) {
    return operation == Operation::Store || operation == Operation::StoreTruncated;
}
constexpr bool sets_flags(Operation operation) {
    return operation == Operation::Relate || operation == Operation::RelateQuietly;
}

// Two of the numbers of LoadConstant.
constexpr u8 constant_one = 0;
constexpr u8 constant_zero = 6;

struct alignas(8) Command {
    Operation operation;
    Data data;  // None unless the source, or a store's destination, is in memory.
    u8 size;    // Of that, in bytes.
    u8 destination;
    u8 source;  // Like the destination, a place on the stack; or the number of a constant.
    u8 pops;
    u16 unused = 0;
};

// It takes the command, and the memory operand's bits in two words or else MoveIf's condition. Relate gives ZF, PF and
// CF.
const ir::Helper& helper_for(Command command);

// A store to memory may fault, and must then have changed nothing. So this only fills X87State::outgoing and
// outgoing_words. If an unmasked exception forbids the store, the value is what the memory already holds.
u64 prepare_store(void* state, u64 command, u64 address, u64, u64);

// The same two without short cuts.
u64 execute_fully(X87State& unit, Command command, u128 memory);
void prepare_store_fully(X87State& unit, Command command, u64 address);

}  // namespace transom::guest::x86::x87
