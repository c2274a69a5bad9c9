// Converts between MXCSR and the IR's control word and flags.
#pragma once

#include "support/float_environment.h"

namespace transom::guest::x86_64 {

constexpr u8 float_control_of(u32 mxcsr) {
    constexpr Rounding roundings[] = {Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero};
    return static_cast<u8>(roundings[mxcsr >> 13 & 3]) | (mxcsr & 0x8000 ? float_control::flush_to_zero : 0) |
           (mxcsr & 0x40 ? float_control::denormals_are_zero : 0);
}

constexpr u32 mxcsr_flags_of(u8 flags) {
    using namespace float_flag;
    constexpr u8 in_mxcsr_order[] = {invalid, denormal_operand, divide_by_zero, overflow, underflow, inexact};
    u32 bits = 0;
    for (unsigned i = 0; i < sizeof in_mxcsr_order; ++i) bits |= flags & in_mxcsr_order[i] ? 1 << i : 0;
    return bits;
}

}  // namespace transom::guest::x86_64
