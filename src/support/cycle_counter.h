#pragma once

#include "support/types.h"

namespace transom {

// The host's fastest clock. It ticks at a constant rate, which is not known.
inline u64 cycle_counter() {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
#error "no cycle counter for this host"
#endif
}

}  // namespace transom
