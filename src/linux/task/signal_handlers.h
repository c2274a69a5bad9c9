// The guest's signal dispositions, shared between tasks by CLONE_SIGHAND. The host mirrors each one, with the
// translator's handler in place of the guest's, so the kernel itself ignores, stops, kills and decides about restarts.
#pragma once

#include <array>

#include "linux/abi/signal_types.h"

namespace transom::os {

// The process's task lock guards every member.
class SignalHandlers {
public:
    SignalAction action(int signal);
    void set_action(int signal, const SignalAction& action);

    // Installs the host's handler for faults. Call when the host has no handlers: at the start, or after
    // CLONE_CLEAR_SIGHAND. Handlers are forgotten and ignored signals stay ignored.
    void start_afresh();
    // Lets an ignored fault signal stay ignored across exec, or takes that back after exec has failed.
    void hand_over_ignored_faults();
    void take_back_ignored_faults();

    // For a task that has a tool's results to write, or must not be killed while it holds a lock in another process's
    // memory. From now on the host catches the fatal signals, and their delivery ends the task.
    void catch_fatal_signals();
    // The same for the signals that dump core, which must be the guest's and not the translator's.
    void catch_dumping_signals();
    // Call in the child.
    void after_fork();
    // For a process with a tracer in it: the host reports every stop by SIGCHLD, whatever the guest has asked for.
    void serve_tracer(bool serves);
    // These three need no lock.
    bool serves_tracer() const { return __atomic_load_n(&serves_tracer_, __ATOMIC_RELAXED); }
    SignalAction child_action() const { return actions_[SIGCHLD - 1]; }
    SignalSet ignored_faults() const { return __atomic_load_n(&ignored_faults_, __ATOMIC_RELAXED); }
    // Whether the translator, not the kernel, must carry out this signal's default action.
    bool must_kill_for(int signal) const { return caught_by_default_ & signal_bit(signal); }

    u32 users = 1;

private:
    void catch_by_default(SignalSet signals);
    SignalSet caught_though_ignored() const { return fault_signals | (serves_tracer_ ? child_signal : 0); }

    std::array<SignalAction, signal_count> actions_{};
    SignalSet caught_by_default_ = fault_signals;
    SignalSet ignored_faults_ = 0;
    bool serves_tracer_ = false;
    SignalSet known_ = 0;  // The rest were inherited, and are read from the host on demand.
};

}  // namespace transom::os
