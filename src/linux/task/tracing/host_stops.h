// The stops that the host's kernel makes a tracee take. linux/task/tracing/protocol.h says why most are hidden.
//
// Nothing here translates, allocates or takes a lock, since the tracee may share this translator and be stopped while
// it holds one.
#pragma once

#include <optional>

#include "linux/task/tracing/protocol.h"
#include "support/system/system_call.h"

namespace transom::os {

template <typename Address = u64, typename Data = u64>
i64 host_ptrace(u64 request, int tracee, Address address = 0, Data data = 0) {
    return system_call(SYS_ptrace, request, tracee, address, data);
}

// False for a program that the host runs itself.
bool is_translated(int tracee);

// The message of the stop that a tracee has made for its guest, if it is in one.
std::optional<StopMessage> find_guest_stop(int tracee);

// Whether it is in a stop of the kernel's that cannot be hidden.
bool is_in_host_stop(int tracee);

// If the task is in a stop that its guest has not made, lets it go on and gives true. `stopped_by` is the signal that
// wait has named.
bool hide_stop(int tracee, int stopped_by = SIGSTOP);

// What wait is to give above its lowest byte, in place of the host's `status`. Empty if the stop has been hidden.
std::optional<int> status_to_show(int tracee, int status);

// Hides stops until the tracee is in one to be shown, or for a short time at most. Takes no report from wait.
void await_guest_stop(int tracee, Notice first_notice = {});

// For a task that has just asked to be traced, which the kernel does not tell its parent.
void greet_tracer();

// For a task that has just been seized, and so would not stop by itself.
void announce_seizure(int tracee, u32 options);

// PTRACE_LISTEN, for a tracee that is in a stop of its guest's and has been told to go on.
i64 listen_to(int tracee);

}  // namespace transom::os
