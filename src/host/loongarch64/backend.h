// The LoongArch back end. It needs LA64 with double-precision floating point.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace transom::host::loongarch64 {

struct Features {
    bool lsx = false;
    bool lasx = false;

    // Finds none on another machine.
    static Features detect();
    // Level 2 has none, and level 3 LSX.
    Features up_to(unsigned level) const { return {.lsx = lsx && level >= 3}; }
};

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose = codegen::Purpose::Guest);

}  // namespace transom::host::loongarch64
