#pragma once

#include "linux/loader/loader.h"

namespace transom::os {

// Maps the guest's stack and fills it as Linux does. Completes `program`, whose auxiliary vector still lacks the
// entries that point into the stack.
LoadError build_initial_stack(memory::AddressSpace& memory, const Invocation& invocation, bool executable,
                              Program& program);

}  // namespace transom::os
