#pragma once

#include "ir/vector.h"

namespace transom::ir {

// One step of FIPS 197 on a state whose bytes are in memory order.
u128 aes_step(AesStep step, u128 state, u128 key);

}  // namespace transom::ir
