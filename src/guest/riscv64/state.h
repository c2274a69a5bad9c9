#pragma once

#include <array>

#include "support/types.h"

namespace transom::guest::riscv64 {

struct State {
    std::array<u64, 32> x;  // x[0] is never read.
    std::array<u64, 32> f;
    u64 pc;
    u64 fflags;
    u64 frm;
    u64 reserved_address;  // 0 when there is no reservation; a trap or signal clears it.
    u64 reserved_value;
};

}  // namespace transom::guest::riscv64
