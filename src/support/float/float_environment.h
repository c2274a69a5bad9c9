#pragma once

#include "support/float/float_rules.h"

namespace transom {

enum class Rounding : u8 { NearestEven, TowardZero, Down, Up, NearestAway, Current = 7 };

namespace float_flag {
constexpr u8 inexact = 1;
constexpr u8 underflow = 2;
constexpr u8 overflow = 4;
constexpr u8 divide_by_zero = 8;
constexpr u8 invalid = 16;
constexpr u8 denormal_operand = 32;
constexpr u8 all = 63;
// Those that are found before there is a result.
constexpr u8 of_operands = invalid | divide_by_zero | denormal_operand;
}  // namespace float_flag

// A control word is a Rounding from NearestEven to Up, plus these bits.
namespace float_control {
constexpr u8 rounding_mask = 3;
constexpr u8 flush_to_zero = 4;
constexpr u8 denormals_are_zero = 8;
constexpr unsigned traps_shift = 8;  // To the flags that stop an operation with FloatOptions::traps.
}  // namespace float_control

struct FloatEnvironment {
    u16 control = 0;
    u8 flags = 0;  // Sticky.
    FloatRules rules{};
};

}  // namespace transom
