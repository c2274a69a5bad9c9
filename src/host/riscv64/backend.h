// The RISC-V back end. It needs RV64GC.
#pragma once

#include <memory>

#include "codegen/backend.h"

namespace transom::host::riscv64 {

struct Features {
    bool zba = false;
    bool zbb = false;
    bool zbc = false;
    bool zbs = false;
    bool zicond = false;
    bool vectors = false;

    // Finds none on another machine. An old kernel does not tell, and finding out takes a signal handler.
    static Features detect(bool may_handle_signals = true);
    // Level 2 has none, and level 3 the bit manipulation of the RVA22 profile.
    Features up_to(unsigned level) const {
        return level < 3 ? Features{} : Features{.zba = zba, .zbb = zbb, .zbs = zbs};
    }
};

std::unique_ptr<codegen::Backend> make_backend(Features features, codegen::Purpose purpose = codegen::Purpose::Guest);

}  // namespace transom::host::riscv64
