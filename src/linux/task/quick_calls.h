// The system calls that are answered without leaving translated code. They never block, and take so little time that
// leaving would be much of it.
#pragma once

#include <ctime>

#include "engine/options.h"

namespace transom::os {

class Abi;

// The C library reaches the host's vDSO and, for these clocks, never fails and so never writes errno.
constexpr bool is_fast_clock(int clock) { return clock >= CLOCK_REALTIME && clock <= CLOCK_BOOTTIME; }

inline timespec read_fast_clock(int clock) {
    timespec now;
    clock_gettime(clock, &now);
    return now;
}

// Each Cpu's owner must be its Task.
engine::QuickCalls quick_calls_of(const Abi& abi);

}  // namespace transom::os
