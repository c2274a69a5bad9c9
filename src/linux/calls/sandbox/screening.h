// Holds a system call to what its task has asked for, before it is made.
#pragma once

#include "linux/task/task.h"

namespace transom::os {

// Gives true if syscall user dispatch has raised a signal in the call's place.
bool is_dispatched_to_guest(Task& task);

struct Screening {
    enum class Kind : u8 { Allowed, Answered, Signalled, ForTracer };
    Kind kind;
    i64 value = 0;  // The result, in the host's terms, or the message for the tracer.
};

// Applies seccomp to the call with this number. Does not return if that ends the task.
Screening screen_call(Task& task, i64 number);

}  // namespace transom::os
