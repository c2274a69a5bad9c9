// Delivers signals to a task that has stopped running guest code, by the kernel's rules.
#pragma once

#include "linux/abi/signal_types.h"

namespace transom::os {

class Task;

// Enters a handler for everything that the host has noted.
void deliver_signals(Task& task);

// Enters the handler of a signal that an instruction raised. If it is blocked or has none, the process ends.
void raise_fault(Task& task, const Fault& fault);

// The same for any signal that the task has brought on itself.
void force_signal(Task& task, const siginfo_t& info);
// Ends the process, whatever the signal's action is.
[[noreturn]] void die(Task& task, const siginfo_t& info);

// `sigaltstack` for the current stack pointer: the settings with SS_ONSTACK where it applies, and a change to them.
SignalStack describe_signal_stack(Task& task);
i64 change_signal_stack(Task& task, const SignalStack& wanted);

}  // namespace transom::os
