// What C++ cannot say on a MIPS64 host.
#pragma once

#include <ctime>

#include "support/types.h"

// Every call takes the way through kernel_entry.cpp, where some are adapted.
extern "C" transom::i64 transom_enter_kernel(transom::i64 number, const transom::u64* arguments);

namespace transom {

inline i64 enter_kernel(i64 number, const u64* arguments) { return transom_enter_kernel(number, arguments); }

// The processor's counter has only 32 bits. The vDSO extends it.
inline u64 cycle_counter() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * u64{1'000'000'000} + now.tv_nsec;
}

// A task calls this before it enters code, which another may have written where it has run other code before.
inline void forget_fetched_code() {
    asm volatile(".set push; .set noreorder; nal; nop; daddiu $31, 12; jr.hb $31; nop; .set pop" : : : "$31", "memory");
}

}  // namespace transom
