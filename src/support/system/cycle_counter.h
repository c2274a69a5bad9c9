#pragma once

#include "support/types.h"

namespace transom {

// The host's fastest clock. It ticks at a constant rate, which is not known.
inline u64 cycle_counter() {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    u64 ticks = 0;
#if defined(__aarch64__)
    asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
#elif defined(__riscv)
    asm volatile("rdtime %0" : "=r"(ticks));
#else
    asm volatile("rdtime.d %0, $zero" : "=r"(ticks));
#endif
    return ticks;
#endif
}

}  // namespace transom
