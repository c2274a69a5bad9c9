// -strace: one line for each system call and delivered signal.
#pragma once

#include <csignal>
#include <string>

#include "linux/calls/syscall.h"

namespace transom::os {

// Runs `carry_out` and reports it. `number` is the guest's, for an unknown call.
i64 trace_call(const Call& call, u64 number, i64 (*carry_out)(const Call&));
// Reports a call that is about to succeed and so never return.
void trace_departure(const Call& call);
void trace_signal(const Task& task, const siginfo_t& info);

// Such as `openat(AT_FDCWD, "/etc/passwd", O_RDONLY|O_CLOEXEC, 0)`. Buffers that the call filled need its result.
std::string describe_call(CallId id, const Arguments& arguments, i64 result);
std::string signal_name(int signal);

}  // namespace transom::os
