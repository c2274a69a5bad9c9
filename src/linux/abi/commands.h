// Calls such as ioctl, fcntl and futex are many calls in one: a command decides what their other arguments are.
#pragma once

#include "linux/abi/kernel_abi.h"

namespace transom::os {

// The table's parameter, or for one that Varies, what it is in this request.
Parameter parameter_of(const Request& request, size_t index);

// What a call gives if it succeeds.
ArgumentKind kind_of_result(const Request& request);

}  // namespace transom::os
