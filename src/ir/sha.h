#pragma once

#include "ir/vector.h"

namespace transom::ir {

u128 sha_step(ShaStep step, u128 a, u128 b, u128 c);

}  // namespace transom::ir
