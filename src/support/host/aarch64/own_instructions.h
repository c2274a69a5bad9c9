// What C++ cannot say on an AArch64 host.
#pragma once

#include "support/types.h"

namespace transom {

inline i64 enter_kernel(i64 number, const u64* arguments) {
    register u64 a asm("x0") = arguments[0];
    register u64 b asm("x1") = arguments[1];
    register u64 c asm("x2") = arguments[2];
    register u64 d asm("x3") = arguments[3];
    register u64 e asm("x4") = arguments[4];
    register u64 f asm("x5") = arguments[5];
    register i64 call asm("x8") = number;
    asm volatile("svc 0" : "+r"(a) : "r"(b), "r"(c), "r"(d), "r"(e), "r"(f), "r"(call) : "memory");
    return a;
}

// The host's fastest clock. It ticks at a constant rate, which is not known.
inline u64 cycle_counter() {
    u64 ticks = 0;
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

// A task calls this before it enters code, which another may have written where it has run other code before.
inline void forget_fetched_code() { asm volatile("isb" : : : "memory"); }

}  // namespace transom
