// Memory accesses that report a fault instead of crashing, for every place where the translator itself touches guest
// memory. The host's SIGSEGV and SIGBUS handler makes them work by resuming at guarded_access_recovery().
#pragma once

#include "support/types.h"

namespace transom {

// Each returns false on a fault, and keeps total store order with the accesses around it.

// Sizes of 1, 2, 4 and 8 bytes are copied by a single access, as is 16 on x86-64 and AArch64.
[[nodiscard]] bool try_copy(void* to, const void* from, size_t size);

// Stores the pattern's eight bytes over and over, the last time perhaps in part.
[[nodiscard]] bool try_fill(void* to, u64 pattern, size_t size);

// Atomic, for 1, 2, 4, 8 or 16 bytes, within the limits that granule_exchange.h gives for hosts other than x86-64.
// `expected` receives the value that was found.
[[nodiscard]] bool try_compare_exchange(void* address, size_t size, u128& expected, u128 desired);

// Takes the accesses above over, for a process in which some memory is not where its address says.
class AccessDetour {
public:
    virtual u64 locate(u64 address, u64 size, bool writes) = 0;
    virtual bool copy(void* to, const void* from, size_t size) = 0;
    virtual bool fill(void* to, u64 pattern, size_t size) = 0;
    virtual bool compare_exchange(void* address, size_t size, u128& expected, u128 desired) = 0;

protected:
    ~AccessDetour() = default;
};

void set_access_detour(AccessDetour* new_detour);

// Where a plain access has the best chance. If it faults even there, one of those above must decide.
u64 locate_access(u64 address, u64 size, bool writes);

// The same accesses without any detour.
namespace direct {
[[nodiscard]] bool try_copy(void* to, const void* from, size_t size);
[[nodiscard]] bool try_fill(void* to, u64 pattern, size_t size);
[[nodiscard]] bool try_compare_exchange(void* address, size_t size, u128& expected, u128 desired);
}  // namespace direct

// Where to resume after a fault at `host_pc`, or 0 if that is no guarded access.
u64 guarded_access_recovery(u64 host_pc);

}  // namespace transom
