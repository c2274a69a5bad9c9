#include "support/access/shared_exchange.h"

#include <sys/sem.h>

#include <algorithm>
#include <cerrno>
#include <ctime>

#include "support/access/granule_exchange.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

// An exchange takes microseconds. A holder that takes this long has been stopped, and must not stop the others.
constexpr timespec patience{.tv_sec = 2};

}  // namespace

void SharedRanges::flip(u64 start, u64 end) {
    const std::lock_guard lock(split_exchange_lock);
    for (const u64 bound : {start, end}) {
        const auto place = std::ranges::lower_bound(bounds_, bound);
        if (place != bounds_.end() && *place == bound) {
            bounds_.erase(place);
        } else {
            bounds_.insert(place, bound);
        }
    }
}

bool SharedRanges::contains(u64 address) const {
    const std::lock_guard lock(split_exchange_lock);
    return (std::ranges::upper_bound(bounds_, address) - bounds_.begin()) % 2 == 1;
}

// The semaphore is looked up each time, as the guest may remove it or enter another namespace.
MachineLock::MachineLock(key_t key) : semaphore_(system_call(SYS_semget, key, 1, IPC_CREAT | 0666)) {
    const std::array<sembuf, 2> wait_for_zero_and_raise{{{.sem_op = 0}, {.sem_op = 1, .sem_flg = SEM_UNDO}}};
    while (semaphore_ >= 0) {
        i64 result = system_call(SYS_semtimedop, semaphore_, &wait_for_zero_and_raise, 2, &patience);
        if (result == 0) return;
        if (result == -EAGAIN) result = system_call(SYS_semctl, semaphore_, 0, SETVAL, 0);
        if (result != 0 && result != -EINTR) semaphore_ = -1;
    }
}

MachineLock::~MachineLock() {
    const sembuf lower{.sem_op = -1, .sem_flg = SEM_UNDO | IPC_NOWAIT};
    if (semaphore_ >= 0) system_call(SYS_semop, semaphore_, &lower, 1);
}

}  // namespace transom
