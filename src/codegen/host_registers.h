#pragma once

#include <array>

#include "support/types.h"

namespace transom::codegen {

// The host CPU at a fault, with registers numbered as the host's instructions encode them.
struct HostRegisters {
    u64 pc = 0;
    std::array<u64, 32> general{};
    std::array<u128, 32> vector{};
};

}  // namespace transom::codegen
