// The system calls that are answered without leaving translated code. They never block, and take so little time that
// leaving would be much of it.
#pragma once

#include "engine/options.h"

namespace transom::os {

class Abi;

// The vDSO's functions, in 64-bit layouts. Each gives QuickCalls::declined for whatever needs the kernel.
i64 read_clock(u64 clock, u64 time);
i64 read_time_of_day(u64 time, u64 zone);
i64 read_seconds(u64 seconds, u64 unused = 0);

// Each Cpu's owner must be its Task.
engine::QuickCalls quick_calls_of(const Abi& abi);

}  // namespace transom::os
