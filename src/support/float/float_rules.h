// What an architecture does where IEEE 754 leaves a choice. A guest's layout names its rules, and a back end compares
// them with its host's to see what it must correct.
#pragma once

#include "support/types.h"

namespace transom {

struct FloatRules {
    // Which NaN a result is. An operand that is passed on is made quiet, and without one the result is the default NaN.
    enum class NanChoice : u8 { Default, First, SignalingFirst };
    // What becomes of NaNs in a * b + c.
    enum class Fused : u8 {
        ProductFirst,        // 0 * infinity is invalid whatever c is.
        AddendHidesInvalid,  // It is not, if c is a NaN.
        // It is, and gives the default NaN unless c is signaling. Otherwise c is the first operand, and negating the
        // product or the addend changes the sign of a NaN in a or c.
        AddendFirst,
    };
    enum class Denormals : u8 {
        Kept,      // The control word never asks for flushing.
        Reported,  // An operand that is not flushed raises denormal_operand. A flushed result is inexact.
        // An operand that is flushed raises denormal_operand. A flushed result only underflows. The control word asks
        // for both kinds of flushing, or for neither.
        FlushedTogether,
    };
    // What fmin and fmax give. In the first two, -0 is below +0.
    enum class Extremum : u8 {
        IgnoresNans,
        IgnoresQuietNans,
        SecondUnlessBeaten,  // b, unless a is strictly smaller or larger. Any NaN is invalid.
    };
    // The result of a conversion to an integer that is invalid. The first two saturate.
    enum class InvalidInteger : u8 { NanIsHighest, NanIsZero, LowestSigned };

    NanChoice nan_choice = NanChoice::Default;
    bool default_nan_is_negative = false;  // Not with NanChoice::Default. The default NaN has no payload.
    Fused fused = Fused::ProductFirst;
    bool is_tiny_before_rounding = false;
    Denormals denormals = Denormals::Kept;
    Extremum extremum = Extremum::IgnoresNans;
    InvalidInteger invalid_integer = InvalidInteger::NanIsHighest;

    constexpr bool has_canonical_nans() const { return nan_choice == NanChoice::Default; }
    constexpr bool keeps_denormals() const { return denormals == Denormals::Kept; }
    constexpr bool operator==(const FloatRules&) const = default;
};

// Each of these is both a guest's and a host's.
constexpr FloatRules riscv_float_rules{};

constexpr FloatRules sse_float_rules{.nan_choice = FloatRules::NanChoice::First,
                                     .default_nan_is_negative = true,
                                     .fused = FloatRules::Fused::AddendHidesInvalid,
                                     .denormals = FloatRules::Denormals::Reported,
                                     .extremum = FloatRules::Extremum::SecondUnlessBeaten,
                                     .invalid_integer = FloatRules::InvalidInteger::LowestSigned};

// With FPCR.DN set, a front end asks for any NaN and canonicalizes it.
constexpr FloatRules arm_float_rules{.nan_choice = FloatRules::NanChoice::SignalingFirst,
                                     .fused = FloatRules::Fused::AddendFirst,
                                     .is_tiny_before_rounding = true,
                                     .denormals = FloatRules::Denormals::FlushedTogether,
                                     .extremum = FloatRules::Extremum::IgnoresQuietNans,
                                     .invalid_integer = FloatRules::InvalidInteger::NanIsZero};

}  // namespace transom
