// Each host has a guarded_access_HOST.S. Its routines lie between two labels and keep nothing on the stack, so one
// recovery routine can return false from any of their instructions.
#include "support/guarded_access.h"

extern "C" {
bool transom_guarded_copy(void* to, const void* from, size_t size);
bool transom_guarded_fill(void* to, transom::u64 pattern, size_t size);
bool transom_guarded_compare_exchange(void* address, size_t size, transom::u128* expected,
                                      const transom::u128* desired);
extern const char transom_guarded_begin[], transom_guarded_end[], transom_guarded_recovery[];
}

namespace transom {

bool try_copy(void* to, const void* from, size_t size) { return transom_guarded_copy(to, from, size); }

bool try_fill(void* to, u64 pattern, size_t size) { return transom_guarded_fill(to, pattern, size); }

bool try_compare_exchange(void* address, size_t size, u128& expected, u128 desired) {
    return transom_guarded_compare_exchange(address, size, &expected, &desired);
}

u64 guarded_access_recovery(u64 host_pc) {
    const bool guarded =
        host_pc >= reinterpret_cast<u64>(transom_guarded_begin) && host_pc < reinterpret_cast<u64>(transom_guarded_end);
    return guarded ? reinterpret_cast<u64>(transom_guarded_recovery) : 0;
}

}  // namespace transom
