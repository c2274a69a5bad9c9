// The lift context: what code knows about vtype, vl, vstart and vxrm.
//
// vsetvli tells all but the last. Where they are not known, as after a return, the first vector instruction asks about
// them one bit at a time, and each answer is a context of its own.
#pragma once

#include <bit>

#include "guest/guest.h"
#include "guest/riscv64/vector/state.h"

namespace transom::guest::riscv64 {

// What is known of vl: its value, or that it is above zero and below a power of two.
struct KnownLength {
    unsigned count;
    bool is_exact;
};

struct VectorFacts {
    // Of `stage`. Each step between the last two is one more bit of the type.
    static constexpr unsigned starts_at_zero = 1, type_is_legal = 2,
                              type_is_known = type_is_legal + VectorType::bit_count;
    // Of `length`. Between the two are the exact lengths, which are below 32 or powers of two.
    static constexpr unsigned unknown_length = 0, first_bound = 48;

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

    void set_length(KnownLength known) {
        const unsigned exact_code = known.count < 32 ? 1 + known.count : 33 + std::countr_zero(known.count / 32);
        length = known.is_exact ? exact_code : first_bound + std::countr_zero(known.count);
    }
    std::optional<KnownLength> known_length() const {
        if (length == unknown_length) return std::nullopt;
        if (length >= first_bound) return KnownLength{1U << (length - first_bound), false};
        return KnownLength{length <= 32 ? length - 1U : 32U << (length - 33), true};
    }
};
static_assert(sizeof(VectorFacts) == sizeof(Context));

}  // namespace transom::guest::riscv64
