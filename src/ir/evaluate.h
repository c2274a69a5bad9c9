// The meaning of every operation that computes a value from its operands alone. The interpreter, the constant folder
// and the recovery of deferred values use it, and a back end calls it for any operation that it has no code for.
#pragma once

#include "ir/function.h"

namespace transom::ir {

using Operands = std::array<u128, 4>;

// It never looks at the instruction's args, which a side table does not keep.
u128 evaluate(const Inst& inst, const Operands& operands, FloatEnvironment& environment);

// Follows an operation that may trap, and that began with no flags. Leaves those that it raises, and the earlier ones.
bool has_trapped(FloatEnvironment& environment, u8 earlier_flags);

bool holds(Condition condition, Type type, u64 a, u64 b);

// The three families that evaluate() chooses from.
u64 evaluate_integer(const Inst& inst, u64 a, u64 b, u64 c, u64 d);
u128 evaluate_float(const Inst& inst, const Operands& operands, FloatEnvironment& environment);
u128 evaluate_vector(const Inst& inst, const Operands& operands, FloatEnvironment& environment);
// The part of evaluate_vector() that is floating point.
u128 evaluate_vector_float(const Inst& inst, const Operands& operands, FloatEnvironment& environment);

}  // namespace transom::ir
