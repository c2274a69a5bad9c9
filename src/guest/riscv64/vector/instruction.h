// A vector instruction, in one word that translated code can hand to a helper. Its shape says where the elements come
// from and go to, and its operation what becomes of them.
#pragma once

#include "guest/riscv64/vector/state.h"
#include "ir/operation.h"

namespace transom::guest::riscv64 {

enum class Shape : u8 {
#define SHAPE(name, ...) name,
#include "guest/riscv64/vector/shapes.inc"
#undef SHAPE
};

// The first operand is vs2, and the second is vs1 or a scalar.
// clang-format off
enum class Operation : u8 {
    Move,  // The second.
    Copy,  // The first.
    Merge,  // This and the next four take v0 as an operand, not as a mask.
    AddCarry, SubtractBorrow, CarryOut, BorrowOut,
    Add, Subtract, ReverseSubtract, Minimum, Maximum,
    Multiply, MultiplyHigh, Divide, ReverseDivide, Remainder,
    // Named as the instructions are: see Fusion.
    Macc, Nmsac, Msac, Nmacc, Madd, Nmsub, Msub, Nmadd,
    And, Or, Xor, AndNot, OrNot, Nand, Nor, Xnor,
    ShiftLeft, ShiftRight, RotateLeft, RotateRight,
    ReverseBits, ReverseBitsOfBytes, ReverseBytes, LeadingZeros, TrailingZeros, Popcount, CarrylessLow, CarrylessHigh,
    IsEqual, IsUnequal, IsLess, IsAtMost, IsGreater, IsAtLeast,
    SaturatingAdd, SaturatingSubtract, AveragingAdd, AveragingSubtract, FractionalMultiply, RoundingShift, Clip,
    SquareRoot, EstimateReciprocal, EstimateRoot, Classify, CopySign, CopyOppositeSign, MultiplySigns, RoundToOdd,
    ToInteger, Truncate, FromInteger,  // The instruction's Numbers are those of the integer.
    BeforeFirst, UpToFirst, OnlyFirst,
    AesEncrypt, AesEncryptLast, AesDecrypt, AesDecryptLast, AesKey128, AesKey256,
    GcmMultiply, GcmAddAndMultiply, ShaWords, ShaLowRounds, ShaHighRounds,
    Load, Store,
};
// clang-format on

constexpr bool is_one_of(auto value, std::initializer_list<decltype(value)> list) {
    for (const auto each : list) {
        if (each == value) return true;
    }
    return false;
}

// A product with the second operand, and a sum.
struct Fusion {
    bool multiplies_destination;  // Then it adds the first operand. Otherwise those two change places.
    bool negates_product;
    bool negates_addend;
};

constexpr std::optional<Fusion> fusion_of(Operation operation) {
    using enum Operation;
    if (!is_one_of(operation, {Macc, Nmsac, Msac, Nmacc, Madd, Nmsub, Msub, Nmadd})) return std::nullopt;
    return Fusion{is_one_of(operation, {Madd, Nmsub, Msub, Nmadd}), is_one_of(operation, {Nmsac, Nmacc, Nmsub, Nmadd}),
                  is_one_of(operation, {Msac, Nmacc, Msub, Nmadd})};
}

constexpr unsigned negations_of(Fusion fusion) {
    return (fusion.negates_product ? ir::fma_negate::product : 0) |
           (fusion.negates_addend ? ir::fma_negate::addend : 0);
}

constexpr bool is_reversed(Operation operation) {
    return operation == Operation::ReverseSubtract || operation == Operation::ReverseDivide;
}

// The IR's operation that does the same to floats, or nop.
constexpr ir::Op float_op_of(Operation operation) {
    switch (operation) {
        case Operation::Add: return ir::Op::fadd;
        case Operation::Subtract:
        case Operation::ReverseSubtract: return ir::Op::fsub;
        case Operation::Multiply: return ir::Op::fmul;
        case Operation::Divide:
        case Operation::ReverseDivide: return ir::Op::fdiv;
        case Operation::SquareRoot: return ir::Op::fsqrt;
        case Operation::Minimum: return ir::Op::fmin;
        case Operation::Maximum: return ir::Op::fmax;
        default: return ir::Op::nop;
    }
}

enum class Numbers : u8 { Unsigned, Signed, FirstSigned, SecondSigned, Float };
enum class Source : u8 { Unused, Vector, Integer, Immediate, FloatRegister };

struct VectorInstruction {
    Shape shape;
    Operation operation;
    Numbers numbers : 4 = Numbers::Unsigned;
    Source source : 4 = Source::Unused;
    u8 size : 4 = 0;    // Of the elements or indexes, if the encoding names it.
    u8 fields : 4 = 1;  // Or whole registers.
    u8 destination = 0;
    u8 first = 0;
    u8 second = 0;
    bool uses_v0 = false;

    bool first_is_signed() const { return numbers == Numbers::Signed || numbers == Numbers::FirstSigned; }
    bool second_is_signed() const { return numbers == Numbers::Signed || numbers == Numbers::SecondSigned; }
    bool reads_floats() const {
        return numbers == Numbers::Float || is_one_of(operation, {Operation::ToInteger, Operation::Truncate});
    }
    bool gives_floats() const { return numbers == Numbers::Float || operation == Operation::FromInteger; }
    bool is_masked() const {
        using enum Operation;
        return uses_v0 && !is_one_of(operation, {Merge, AddCarry, SubtractBorrow, CarryOut, BorrowOut});
    }
    bool stores() const { return operation == Operation::Store; }
    bool rounds_fixed() const {
        using enum Operation;
        return is_one_of(operation, {AveragingAdd, AveragingSubtract, FractionalMultiply, RoundingShift, Clip});
    }
};
static_assert(sizeof(VectorInstruction) == sizeof(u64));

}  // namespace transom::guest::riscv64
