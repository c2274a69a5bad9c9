// -strace: one line for each system call and delivered signal.
#pragma once

#include <csignal>
#include <string>

#include "linux/abi/kernel_abi.h"

namespace transom::os {

class Task;

// Runs `carry_out` and reports it.
i64 trace_call(Task& task, const Request& request, i64 (*carry_out)(Task&, const Request&));
// Reports a call that is about to succeed and so never return.
void trace_departure(const Task& task, const Request& request);
void log_refusal(const Task& task, const Request& request);
void trace_signal(const Task& task, const siginfo_t& info);

// Such as `openat(AT_FDCWD, "/etc/passwd", O_RDONLY|O_CLOEXEC, 0)`. Buffers that the call filled need its result.
std::string describe_call(const Request& request, i64 result);
std::string signal_name(int signal);

}  // namespace transom::os
