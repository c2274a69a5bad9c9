#include "ir/evaluate.h"
#include "support/check.h"

namespace transom::ir {

u128 evaluate_vector(const Inst&, const Operands&, FloatEnvironment&) { internal_error("not a vector operation"); }

}  // namespace transom::ir
