#pragma once

#include <initializer_list>
#include <span>

#include "support/types.h"

namespace transom {

u64 hash_bytes(std::span<const u8> bytes, u64 seed = 0);
u64 hash_numbers(std::initializer_list<u64> numbers);

// Different in every call and every process, but no secret.
u64 random_number();

}  // namespace transom
