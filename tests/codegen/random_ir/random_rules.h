#pragma once

#include <utility>

#include "support/float/float_environment.h"

namespace transom::random_ir {

// Mostly the rules of a real architecture, and now and then a mixture of them.
inline FloatRules random_rules(u64 bits) {
    const auto below = [&](unsigned limit) { return static_cast<u8>(std::exchange(bits, bits / limit) % limit); };
    switch (below(7)) {
        case 0:
        case 1: return riscv_float_rules;
        case 2:
        case 3: return sse_float_rules;
        case 4:
        case 5: return arm_float_rules;
        default: break;
    }
    FloatRules rules{.nan_choice = FloatRules::NanChoice{below(3)},
                     .fused = FloatRules::Fused{below(3)},
                     .is_tiny_before_rounding = below(2) == 0,
                     .denormals = FloatRules::Denormals{below(3)},
                     .extremum = FloatRules::Extremum{below(3)},
                     .invalid_integer = FloatRules::InvalidInteger{below(3)}};
    rules.default_nan_is_negative = !rules.has_canonical_nans() && below(2) == 0;
    return rules;
}

// Multiplies the bit for flush_to_zero, to make a control word that the rules allow.
inline u8 flushing_factor(const FloatRules& rules) {
    static_assert(float_control::denormals_are_zero == 2 * float_control::flush_to_zero);
    return rules.denormals == FloatRules::Denormals::FlushedTogether ? 3 : rules.keeps_denormals() ? 0 : 1;
}

// The other bits of a control word, of which any may be set.
inline u8 free_control_bits(const FloatRules& rules) {
    const bool flushes_apart = rules.denormals == FloatRules::Denormals::Reported;
    return float_control::rounding_mask | (flushes_apart ? float_control::denormals_are_zero : 0);
}

inline u16 random_control(const FloatRules& rules, u64 bits) {
    return (bits & free_control_bits(rules)) | (bits & float_control::flush_to_zero) * flushing_factor(rules);
}

}  // namespace transom::random_ir
