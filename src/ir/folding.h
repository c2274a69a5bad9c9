#pragma once

#include "ir/function.h"

namespace transom::ir {

// How many low bits, zero-extended or sign-extended, are sure to give the whole integer.
unsigned unsigned_width(const Function& function, Value value);
unsigned signed_width(const Function& function, Value value);

}  // namespace transom::ir
