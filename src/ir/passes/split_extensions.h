// For hosts on which zero-extending a 32-bit result takes an instruction. Where that is likely to save one, the
// extension becomes an operation of its own, for those who read the upper half. Liveness can then defer it.
#pragma once

#include "ir/passes/liveness.h"

namespace transom::ir {

// The liveness must be worked out again afterwards.
void split_extensions(Function& function, const Liveness& liveness);

}  // namespace transom::ir
