#include "support/mutex.h"

#include <linux/futex.h>

#include "support/system_call.h"

namespace transom {

void Mutex::wait() {
    while (state_.exchange(Contended, std::memory_order_acquire) != Free) {
        system_call(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, Contended, nullptr);
    }
}

void Mutex::wake() { system_call(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1); }

}  // namespace transom
