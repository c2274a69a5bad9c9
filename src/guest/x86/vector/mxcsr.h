// Converts between MXCSR and the IR's control word and flags.
#pragma once
#include <array>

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
// By their bit.
inline constexpr std::array flags{float_flag::invalid,  float_flag::denormal_operand, float_flag::divide_by_zero,
                                  float_flag::overflow, float_flag::underflow,        float_flag::inexact};
}  // namespace mxcsr

// Of the low two bits.
constexpr Rounding rounding_of(u32 field) {
    constexpr Rounding roundings[] = {Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero};
    return roundings[field & 3];
}

constexpr u16 float_control_of(u32 word) {
    const u32 unmasked = (~word & mxcsr::masks) >> mxcsr::masks_shift;
    u16 traps = 0;
    for (unsigned bit = 0; unmasked >> bit != 0; ++bit) traps |= unmasked >> bit & 1 ? mxcsr::flags[bit] : 0;
    // An unmasked underflow is raised by any tiny result, even an exact one, and so is the flag when flushing.
    const bool flushes = (word & mxcsr::flush_to_zero) || !(word & mxcsr::underflow_mask);
    return traps << float_control::traps_shift | static_cast<u8>(rounding_of(word >> mxcsr::rounding_shift)) |
           (flushes ? float_control::flush_to_zero : 0) |
           (word & mxcsr::denormals_are_zero ? float_control::denormals_are_zero : 0);
}

constexpr u32 mxcsr_flags_of(u8 flags) {
    u32 bits = 0;
    for (unsigned i = 0; i < mxcsr::flags.size(); ++i) bits |= flags & mxcsr::flags[i] ? 1 << i : 0;
    return bits;
}

}  // namespace transom::guest::x86
