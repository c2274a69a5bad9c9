// A core file of the guest, in place of the one that the kernel would write of the translator.
#pragma once

#include <csignal>

namespace transom::os {

class Task;

// Whether RLIMIT_CORE allows one.
bool may_dump_core();

// Writes core.PID in the current folder, if the signal and the limits call for it. No other task runs afterwards.
void dump_core(Task& task, const siginfo_t& info);

}  // namespace transom::os
