// The system calls that wait for descriptors, each under a signal mask of its own.
#include "linux/abi/guest_access.h"
#include "linux/calls/signal_calls.h"

namespace transom::os {

i64 sys_ppoll(const Call& call) { return wait_under_mask(call, call.arguments, call[3]); }

// The last argument points to the mask's address and size.
i64 sys_pselect6(const Call& call) {
    return wait_under_mask(call, call.arguments, call[5] ? read_guest<u64>(call[5]).value_or(0) : 0);
}

i64 sys_epoll_pwait(const Call& call) { return wait_under_mask(call, call.arguments, call[4]); }

}  // namespace transom::os
