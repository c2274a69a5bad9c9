// What a new translator must be told after an exec, to keep its program sandboxed and traced.
#pragma once

#include <string>
#include <vector>

#include "linux/task/task.h"

namespace transom::os {

// Whether a program that the kernel ran by itself would escape a restriction.
bool must_stay_translated(const Task& task);

// The options for the new translator. There are none for most tasks.
std::vector<std::string> describe_inheritance(Task& task);

// Call in the new program's first task, just before it runs. Makes the stops that end a traced exec.
void take_inheritance(Task& task);

}  // namespace transom::os
