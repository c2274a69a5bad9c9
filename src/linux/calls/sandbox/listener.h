// seccomp's notifications. The listener is the host's own, so the kernel queues them, wakes their readers and passes
// descriptors. To notify it, the translator makes a call with the guest's arguments and a number that no kernel has,
// which the host's filter hands to the listener. The supervisor's translator turns that back into the guest's call.
#pragma once

#include <optional>

#include "linux/calls/syscall.h"
#include "linux/task/sandbox/filter.h"

namespace transom::os {

// What the host gets in place of a guest's filter. It allows every call of the translator's.
std::span<const sock_filter> stand_in_filter(bool has_listener);

// Gives the supervisor's result, or nothing if it wants the call to be made.
std::optional<i64> ask_supervisor(Task& task, const seccomp_data& call);

// The two requests of ioctl.
i64 receive_notification(const Call& call);
i64 send_response(const Call& call);

}  // namespace transom::os
