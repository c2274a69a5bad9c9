// Looks into a compiled C++ function, so that a call of it need save no more than it changes.
#pragma once

#include <optional>

#include "support/types.h"

namespace transom::host::x86_64 {

// The general registers that the function names, by their numbers. Nothing if it uses the stack, any other register or
// another function, or is too long to be worth it.
std::optional<u64> registers_of_leaf(u64 function);

}  // namespace transom::host::x86_64
