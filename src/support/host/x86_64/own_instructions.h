// What C++ cannot say on an x86-64 host.
#pragma once

#include "support/types.h"

namespace transom {

inline i64 enter_kernel(i64 number, const u64* arguments) {
    register u64 fourth asm("r10") = arguments[3];
    register u64 fifth asm("r8") = arguments[4];
    register u64 sixth asm("r9") = arguments[5];
    asm volatile("syscall"
                 : "+a"(number)
                 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                 : "rcx", "r11", "memory");
    return number;
}

// The host's fastest clock. It ticks at a constant rate, which is not known.
inline u64 cycle_counter() { return __builtin_ia32_rdtsc(); }

// A task calls this before it enters code, which another may have written where it has run other code before.
inline void forget_fetched_code() {}

}  // namespace transom
