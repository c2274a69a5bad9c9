// The line on standard error that says where a program died.
#pragma once

#include "linux/abi/signal_types.h"

namespace transom::os {

class Task;

void report_crash(Task& task, const Fault& fault);

// Explains a fault of the translator's own and ends the process. Safe in a signal handler.
[[noreturn]] void report_own_fault(const siginfo_t& info, u64 host_pc);

}  // namespace transom::os
