// Turns wild addresses and runaway recursion into error messages, at no cost to the code that might cause them.
#pragma once

#include <functional>

#include "rubi/runtime.h"
#include "transom/jit.h"

namespace languages::rubi {

// Runs the job on a stack of 256 MiB, and gives its result.
int with_large_stack(const std::function<int()>& job);

// For use within such a job.
void run_guarded(void (*main)(), const transom::jit::Code& code, const Runtime& runtime);

}  // namespace languages::rubi
