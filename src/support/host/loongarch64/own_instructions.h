// What C++ cannot say on a LoongArch host.
#pragma once

#include "support/types.h"

namespace transom {

inline i64 enter_kernel(i64 number, const u64* arguments) {
    register u64 a asm("a0") = arguments[0];
    register u64 b asm("a1") = arguments[1];
    register u64 c asm("a2") = arguments[2];
    register u64 d asm("a3") = arguments[3];
    register u64 e asm("a4") = arguments[4];
    register u64 f asm("a5") = arguments[5];
    register i64 call asm("a7") = number;
    asm volatile("syscall 0"
                 : "+r"(a)
                 : "r"(b), "r"(c), "r"(d), "r"(e), "r"(f), "r"(call)
                 : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8", "memory");
    return a;
}

// The host's fastest clock. It ticks at a constant rate, which is not known.
inline u64 cycle_counter() {
    u64 ticks = 0;
    asm volatile("rdtime.d %0, $zero" : "=r"(ticks));
    return ticks;
}

// A task calls this before it enters code, which another may have written where it has run other code before.
inline void forget_fetched_code() { asm volatile("ibar 0" : : : "memory"); }

}  // namespace transom
