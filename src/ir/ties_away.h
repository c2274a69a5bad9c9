// Rounds ties away from zero on a host that cannot.
//
// Rounding to nearest even raises the same flags, and gives the same result unless the exact one lies halfway above an
// even float. Whether it does shows in its lowest bits, which integer arithmetic gives without raising anything.
#pragma once

#include "ir/builder.h"

namespace transom::ir {

// `nearest_even` is the result of a scalar fadd, fsub, fmul, fdiv, fma or narrowing fconvert, with nothing flushed.
Value break_tie_away(Builder& ir, const Inst& operation, Value nearest_even);

}  // namespace transom::ir
