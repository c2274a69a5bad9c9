#pragma once

#include <memory>

#include "codegen/backend.h"

namespace transom::host::x86_64 {

// What the back end may use beyond x86-64-v2.
struct Features {
    bool avx = false;
    bool avx2 = false;
    bool avx512 = false;  // F, VL, BW and DQ, for their masks and sixteen more registers.
    bool fma = false;
    bool f16c = false;
    bool bmi = false;  // BMI1, BMI2 and LZCNT.
    bool movbe = false;
    bool aes = false;  // With PCLMULQDQ.
    bool adx = false;
    bool sha = false;

    // Of the lanes that an access can mask; 0 if it cannot.
    u8 least_masked_size() const { return avx512 ? 1 : avx2 ? 4 : 0; }
    // Only then is each float operation one instruction, of which a trap leaves nothing done.
    bool can_trap_floats() const { return avx2 && fma && f16c; }

    static Features detect();
    // Those that belong to x86-64-v2 or x86-64-v3.
    Features up_to(unsigned level) const;
};

std::unique_ptr<codegen::Backend> make_backend(Features features = Features::detect(),
                                               codegen::Purpose purpose = codegen::Purpose::Guest);

}  // namespace transom::host::x86_64
