// Carries out system calls, each by the handler that its line of abi/call_table.inc names.
#pragma once

#include "linux/abi/kernel_abi.h"
#include "linux/host/host.h"

namespace transom::os {

class Task;

// What a handler receives: the call in the host's constants and layouts. It returns a result, a negative errno, or
// call_postponed.
struct Call {
    Task& task;
    const KernelAbi& caller;  // For the few things that only a handler can convert.
    CallId id;
    const Arguments& arguments;

    u64 operator[](size_t index) const { return arguments[index]; }
    int integer(size_t index) const { return static_cast<int>(arguments[index]); }
    ArgumentKind kind(size_t index) const { return call_info(id).parameters[index].kind; }

    // Makes this call, or another, on the host.
    i64 to_host(const Arguments& changed) const { return to_host(id, changed); }
    i64 to_host(CallId other, const Arguments& others) const;
    // Handles another call in this one's place.
    i64 redirect(CallId other, const Arguments& others) const;
};

#define SYSCALL(name, handler, ...) i64 handler(const Call& call);
#include "linux/abi/call_table.inc"
#undef SYSCALL

// Carries out the call at which the task has stopped.
void perform_system_call(Task& task);
// The same in two steps, for a call that may have been changed. The result is in the host's terms.
i64 make_system_call(Task& task, Request request);
void finish_system_call(Task& task, i64 result);

// Whether the task has stopped at a function of the vDSO that on Linux would not enter the kernel, or at one that
// returns from a signal handler.
bool is_inside_vdso(Task& task);
bool is_return_through_vdso(Task& task);

}  // namespace transom::os
