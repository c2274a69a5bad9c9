#pragma once

#include <optional>
#include <string>

#include "ir/function.h"

namespace transom::ir {

// The first rule of the IR that the function breaks.
std::optional<std::string> find_error(const Function& function);

}  // namespace transom::ir
