#pragma once

#include "ir/function.h"

namespace transom::ir {

// How many low bits, zero-extended or sign-extended, are sure to give the whole integer.
unsigned unsigned_width(const Function& function, Value value);
unsigned signed_width(const Function& function, Value value);

// How many low bits of an integer operand matter.
unsigned bits_read(const Function& function, const Inst& inst, size_t position);

}  // namespace transom::ir
