#pragma once

#include "ir/builder.h"

namespace transom::jit {

// A quotient or remainder without a division, or no_value if there is no way for this divisor.
ir::Value divide_by_constant(ir::Builder& ir, ir::Op op, ir::Type type, ir::Value dividend, u64 divisor);

}  // namespace transom::jit
