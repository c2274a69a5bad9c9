// What keeps an exchange that spans granules (granule_exchange.h) atomic among processes that share its memory.
#pragma once

#include <sys/types.h>

#include <vector>

#include "support/types.h"

namespace transom {

#if defined(__x86_64__)
constexpr bool host_splits_exchanges = false;
#else
constexpr bool host_splits_exchanges = true;
#endif

// Where the guest has shared mappings. Running code asks, and may not wait for the address space's lock.
class SharedRanges {
public:
    // Call when all of this range becomes shared, or stops being so.
    void flip(u64 start, u64 end);
    bool contains(u64 address) const;

private:
    std::vector<u64> bounds_;  // Sorted: starts and ends in turn.
};

inline constinit SharedRanges shared_ranges;

// Holds a lock that all processes have in common, whatever their user or root. It is a System V semaphore, which needs
// no descriptor, and which the kernel releases if its holder dies. Where the kernel refuses one, nothing is held.
class MachineLock {
public:
    static constexpr key_t usual_key = 0x5472'616e;  // "Tran"

    explicit MachineLock(key_t key = usual_key);
    ~MachineLock();
    MachineLock(const MachineLock&) = delete;
    MachineLock& operator=(const MachineLock&) = delete;

private:
    i64 semaphore_;
};

}  // namespace transom
