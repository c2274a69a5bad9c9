#pragma once

#include <string>
#include <string_view>

namespace transom {

// A C++ name as its source has it, such as "ns::f(int)". Any other name stays as it is.
std::string demangled(std::string_view name);

}  // namespace transom
