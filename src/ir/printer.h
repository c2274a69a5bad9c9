#pragma once

#include <string>

#include "ir/function.h"

namespace transom::ir {

// One line per instruction; literals are written where they are used.
std::string to_string(const Function& function);

}  // namespace transom::ir
