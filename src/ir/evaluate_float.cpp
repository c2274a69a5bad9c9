#include "ir/evaluate.h"
#include "support/check.h"

namespace transom::ir {

u128 evaluate_float(const Inst&, const Operands&, FloatEnvironment&) { internal_error("not a float operation"); }

}  // namespace transom::ir
