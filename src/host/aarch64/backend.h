#pragma once

#include <memory>

#include "codegen/backend.h"

namespace transom::host::aarch64 {

// What the back end may use beyond ARMv8.0 with NEON.
struct Features {
    bool crc = false;
    bool aes = false;  // With PMULL.
    bool lse = false;
    bool lrcpc = false;
    bool flagm2 = false;

    // None, on another host.
    static Features detect();
    // Level 2 has none, and level 3 those of the common ARMv8.1 processors.
    Features up_to(unsigned level) const { return level < 3 ? Features{} : Features{crc, aes, lse}; }
};

std::unique_ptr<codegen::Backend> make_backend(Features features = Features::detect(),
                                               codegen::Purpose purpose = codegen::Purpose::Guest);

}  // namespace transom::host::aarch64
