// System calls in a process with a tracer, where the host's SIGCHLD is not the guest's (linux/task/tracing/tracer.h).
//
// The signal interrupts calls that it should leave alone, so those go on for the time that they had left. The guest's
// own SIGCHLD is held, and a nudge (sent_faults.h) stands in for it where a signalfd has to show it.
#pragma once

#include "linux/task/task.h"

namespace transom::os {

// In place of call_host().
i64 call_host_beside_tracees(Task& task, CallId id, u64 number, const Arguments& arguments);

// For a SIGCHLD that a call has taken from the host's queue: gives what the guest is to have in its place, if anything.
std::optional<siginfo_t> exchange_child_signal(Task& task, const siginfo_t& dequeued);

// Drops a held SIGCHLD that has no handler, unless the mask keeps it pending.
void drop_ignored_child_signal(Task& task, SignalSet mask);

// Call when the guest makes a signalfd for SIGCHLD.
void expect_polls_for_child_signal();

}  // namespace transom::os
