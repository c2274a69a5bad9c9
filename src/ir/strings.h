#pragma once

#include "ir/evaluate.h"

namespace transom::ir {

// The meaning of vmatch_strings, whose immediate is `options`.
u64 match_strings(unsigned options, const Operands& operands);

}  // namespace transom::ir
