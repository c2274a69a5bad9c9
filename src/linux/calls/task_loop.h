// A task's life: it runs guest code, system calls and signal handlers until it ends.
#pragma once

#include "linux/task/process.h"
#include "linux/task/task.h"

namespace transom::os {

// Starts the program that the process has loaded, on the calling thread.
[[noreturn]] void run_first_task(Process& process, const MemoryLimits& limits);
[[noreturn]] void run_task(Task& task, bool is_first = false);
// Whether it is the only one in its thread group.
bool is_alone(Task& task);
// Ends the task with `exit`, or its thread group with `exit_group`. No signal may be waiting.
[[noreturn]] void leave_task(Task& task, CallId how, int status);

}  // namespace transom::os
