// The names that -strace gives to numbers and flags. Their values are the host's.
#pragma once

#include <string>

#include "linux/abi/parameter.h"

namespace transom::os {

// Such as "SOCK_STREAM|SOCK_CLOEXEC". Whatever has no name for this kind of argument is shown as a number.
std::string constant_name(ArgumentKind kind, u32 value);

}  // namespace transom::os
