// Arm's floating point in integers, for every FPCR. It serves what the host has no instruction for.
#pragma once

#include "guest/aarch64/state.h"

namespace transom::guest::aarch64 {

enum class FloatOperation : u8 {
    Add,
    Subtract,
    Multiply,
    MultiplyExtended,  // Zero times infinity is two.
    Divide,
    Sqrt,
    MultiplyAdd,  // a * b + c
    Max,
    Min,
    MaxNumber,  // These two pass over a quiet NaN.
    MinNumber,
    Round,
    RoundExact,  // May be inexact.
    // Comparisons give all ones where they hold.
    IsEqual,
    IsAtLeast,
    IsGreater,
    // These give an ir::float_relation.
    Relation,
    SignalingRelation,
    ReciprocalEstimate,
    ReciprocalStep,
    ReciprocalExponent,
    RootEstimate,
    RootStep,
    FixedReciprocalEstimate,
    FixedRootEstimate,
    Convert,
    ConvertToOdd,
    ToSigned,
    ToUnsigned,
    FromSigned,
    FromUnsigned,
    ToJavaScript,  // The integer modulo 2^32, and above it 1 if that is the same number.
};

// Sizes are logarithms of bytes.
struct FloatStep {
    FloatOperation operation;
    u8 size;
    u8 result_size;
    u8 lanes;
    Rounding rounding = Rounding::Current;
    u8 fraction_bits = 0;  // Of a fixed-point operand or result.
    u16 unused = 0;
};

// From State::float_operands to the first of them. Adds to State::float_flags.
void carry_out(State& state, FloatStep step);

}  // namespace transom::guest::aarch64
