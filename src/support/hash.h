#pragma once

#include <span>

#include "support/types.h"

namespace transom {

u64 hash_bytes(std::span<const u8> bytes, u64 seed = 0);

}  // namespace transom
