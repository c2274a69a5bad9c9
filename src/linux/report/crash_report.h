// The line on standard error that says where a program died.
#pragma once

#include "linux/abi/signal_types.h"

namespace transom::os {

class Task;

void report_crash(Task& task, const Fault& fault);

}  // namespace transom::os
