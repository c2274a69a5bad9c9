// The names that -strace gives to numbers and flags. Their values are the same on every supported architecture.
#pragma once

#include <string>

#include "linux/calls/syscall.h"

namespace transom::os {

// Such as "SOCK_STREAM|SOCK_CLOEXEC". Whatever has no name for this kind of argument is shown as a number.
std::string constant_name(ArgumentKind kind, u32 value);

}  // namespace transom::os
