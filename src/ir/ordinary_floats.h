#pragma once

#include "ir/function.h"

namespace transom::ir {

// As the immediate of basic scalar arithmetic, it promises that the operands and the result are zero or normal. All
// rules then agree, so a host need not look.
constexpr i64 of_ordinary_floats = 1;

inline bool has_ordinary_floats(const Inst& inst) {
    return has(inst.op, Basic) && inst.immediate == of_ordinary_floats;
}

}  // namespace transom::ir
