// The types that each operation may have, and how much of each operand it needs.
#pragma once

#include "ir/function.h"

namespace transom::ir {

bool allows_type(const Inst& inst);

// The size that a float or vector operand must have at least. Most vector operations take a narrower value too, and
// then the lanes above it are unspecified.
unsigned least_operand_size(const Inst& inst);

}  // namespace transom::ir
