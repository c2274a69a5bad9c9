// Calls such as ioctl, fcntl and futex are many calls in one: a command decides what their other arguments are.
#pragma once

#include "linux/abi/kernel_abi.h"

namespace transom::os {

// The requests of ptrace that the C library does not name on every host.
enum TraceRequest : u16 {
    Emulate = 31,
    EmulateStep = 32,
    GetFilterFlags = 0x420d,
    GetCallDescription = 0x420e,
    GetRseq = 0x420f,
    SetDispatch = 0x4210,
    GetDispatch = 0x4211,
    SetCallDescription = 0x4212,
};

// The table's parameter, or for one that Varies, what it is in this request.
Parameter parameter_of(const Request& request, size_t index);

// What a call gives if it succeeds.
ArgumentKind kind_of_result(const Request& request);

}  // namespace transom::os
