#pragma once

#include <sys/mman.h>

#include "support/types.h"

namespace transom::memory {

// x86's MAP_32BIT, on any host. Other guests must not pass it.
constexpr int map_32bit = 0x40;
// Newer than some C libraries.
constexpr int madv_dontneed_locked = 24;
constexpr int madv_guard_install = 102;

// Whether the guest can be expected to notice an access that should have faulted, where host pages are larger.
enum class Strictness : u8 { Lenient, Strict };

// The arguments of mmap.
struct MapRequest {
    u64 address = 0;
    u64 size = 0;
    int protection = PROT_NONE;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS;
    int descriptor = -1;
    u64 offset = 0;

    bool is_shared() const { return (flags & MAP_TYPE) == MAP_SHARED || (flags & MAP_TYPE) == MAP_SHARED_VALIDATE; }
};

}  // namespace transom::memory
