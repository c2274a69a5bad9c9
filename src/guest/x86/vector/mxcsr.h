// Converts between MXCSR and the IR's control word and flags.
#pragma once

#include "support/float/float_environment.h"

namespace transom::guest::x86 {

namespace mxcsr {
constexpr u32 denormals_are_zero = 1 << 6;
constexpr unsigned masks_shift = 7;  // From the flags to their masks.
constexpr u32 masks = 0x3f << masks_shift;
constexpr u32 underflow_mask = 1 << 11;
constexpr unsigned rounding_shift = 13;
constexpr u32 flush_to_zero = 1 << 15;
constexpr u32 writable = 0xffff;
}  // namespace mxcsr

// Of the low two bits.
constexpr Rounding rounding_of(u32 field) {
    constexpr Rounding roundings[] = {Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero};
    return roundings[field & 3];
}

constexpr u8 float_control_of(u32 word) {
    // An unmasked underflow is raised by any tiny result, even an exact one, and so is the flag when flushing.
    const bool flushes = (word & mxcsr::flush_to_zero) || !(word & mxcsr::underflow_mask);
    return static_cast<u8>(rounding_of(word >> mxcsr::rounding_shift)) | (flushes ? float_control::flush_to_zero : 0) |
           (word & mxcsr::denormals_are_zero ? float_control::denormals_are_zero : 0);
}

constexpr u32 mxcsr_flags_of(u8 flags) {
    using namespace float_flag;
    constexpr u8 in_mxcsr_order[] = {invalid, denormal_operand, divide_by_zero, overflow, underflow, inexact};
    u32 bits = 0;
    for (unsigned i = 0; i < sizeof in_mxcsr_order; ++i) bits |= flags & in_mxcsr_order[i] ? 1 << i : 0;
    return bits;
}

}  // namespace transom::guest::x86
