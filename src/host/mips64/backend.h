// The back end for little-endian MIPS64, release 2.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace transom::host::mips64 {

struct Features {
    bool msa = false;

    // Finds none on another machine.
    static Features detect();
    Features up_to(unsigned level) const { return {.msa = msa && level >= 3}; }
};

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose = codegen::Purpose::Guest);

}  // namespace transom::host::mips64
