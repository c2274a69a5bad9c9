// The lift context: what code knows about vtype, vl, vstart and vxrm.
//
// vsetvli tells all but the last. Where they are not known, as after a return, the first vector instruction asks about
// them one bit at a time, and each answer is a context of its own.
#pragma once

#include <bit>

#include "guest/guest.h"
#include "guest/riscv64/vector/state.h"

namespace transom::guest::riscv64 {

struct VectorFacts {
    // Of `stage`. Each step between the last two is one more bit of the type.
    static constexpr unsigned starts_at_zero = 1, type_is_legal = 2,
                              type_is_known = type_is_legal + VectorType::bit_count;
    // Of `length`. The others are for one length each: below 32, or a power of two.
    static constexpr unsigned unknown_length = 0, partial_length = 63;  // The second is neither zero nor the most.

    Context stage : 3 = 0;
    Context type : VectorType::bit_count = 0;
    Context length : 6 = unknown_length;
    Context rounding_bits_known : 2 = 0;
    Context rounding : 2 = 0;
    // The rest lasts only until the instruction has been lifted.
    Context wrong_guesses : 3 = 0;  // At the length.
    Context is_cleared : 1 = 0;     // The last guess was right, or the access stays within its page.
    Context needs_helper : 1 = 0;
    Context unused : 9 = 0;

    static VectorFacts of(Context context) { return std::bit_cast<VectorFacts>(context); }
    Context context() const { return std::bit_cast<Context>(*this); }

    VectorFacts lasting() const { return VectorFacts{stage, type, length, rounding_bits_known, rounding}; }
    VectorFacts without_configuration() const {
        return VectorFacts{.rounding_bits_known = rounding_bits_known, .rounding = rounding};
    }

    void set_length(unsigned exact) { length = 1 + (exact < 32 ? exact : 32 + std::countr_zero(exact / 32)); }
    std::optional<unsigned> exact_length() const {
        if (length == unknown_length || length == partial_length) return std::nullopt;
        return length <= 32 ? length - 1 : 32 << (length - 33);
    }
};
static_assert(sizeof(VectorFacts) == sizeof(Context));

}  // namespace transom::guest::riscv64
