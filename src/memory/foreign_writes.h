// Where other processes say that they have written to this one's code. They store here through /proc/PID/mem, which has
// no atomic operations, so each fact has a byte of its own: first that of each page, then `has_news`.
#pragma once

#include <array>
#include <atomic>

#include "memory/code_source.h"

namespace transom::memory {

struct ForeignWrites {
    // Pages this far apart share a byte. That costs the others their translations.
    static constexpr u64 page_count = 4096;
    static constexpr u64 place_of(u64 address) { return address / guest_page_size % page_count; }

    std::atomic<u8> has_news = 0;
    std::array<std::atomic<u8>, page_count> is_written{};
};

inline constinit ForeignWrites foreign_writes;

}  // namespace transom::memory
