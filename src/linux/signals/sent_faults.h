// Makes a fault signal that was sent, and that the guest blocks or ignores, behave like any other signal.
//
// The host delivers it to some thread at once. If it was meant for the process, that thread holds it for all and sends
// a *nudge* to those that may want it: the same signal with a code of our own, which only wakes them. During a system
// call the host can block it after all, and does where that matters: a relative timeout then runs on undisturbed, and a
// copy that is queued for the length of the call shows up in a signalfd.
#pragma once

#include "linux/task/task.h"

namespace transom::os {

// Call when all that the task's mask admits has been delivered.
void pass_on_sent_faults(Task& task);

// Call before the guest queues a signal for one thread, which the receiver could not tell from the signal alone.
void announce_signal_for_thread(Task& sender, int thread, int signal);

// For a signal that the host has dequeued: if it is a nudge, turns it into the signal that it stands for, which is then
// no longer held. False if another thread has taken that.
bool redeem_nudge(Task& task, siginfo_t& info);

inline SignalSet unheeded_faults(const Task& task) {
    return (task.signals.mask() & fault_signals) | task.handlers.ignored_faults();
}

i64 call_with_unheeded_faults(Task& task, CallId id, u64 number, const Arguments& arguments);

// Makes a system call for the guest, unless a signal must be delivered first.
inline i64 call_host(Task& task, CallId id, u64 number, const Arguments& arguments) {
    if (unheeded_faults(task)) [[unlikely]]
        return call_with_unheeded_faults(task, id, number, arguments);
    return host::windowed_call(task.signals.attention(), number, arguments);
}

}  // namespace transom::os
