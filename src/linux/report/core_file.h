// A core file of the guest, in place of the one that the kernel would write of the translator.
#pragma once

#include <csignal>

namespace transom::os {

class Task;

// Call before dying of this signal. Writes core.PID in the current folder, if the signal and the limits call for it.
void dump_core(Task& task, const siginfo_t& info);

}  // namespace transom::os
