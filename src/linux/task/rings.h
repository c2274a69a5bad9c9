// The io_uring instances that a process has made, and where the guest has mapped their queues of submissions.
#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "support/durable.h"

namespace transom::os {

struct Ring {
    u64 id = 0;           // Its inode's number, or a made-up one if it has no descriptor.
    int descriptor = -1;  // As of when it was made.
    u32 flags = 0;        // As the guest gave them.
    u32 features = 0;
    u32 entry_count = 0;
    // Of fields in the queue.
    u32 head_offset = 0;
    u32 tail_offset = 0;
    u32 flags_offset = 0;
    u32 order_offset = 0;
    // Both are 0 until they are mapped.
    u64 queue = 0;
    u64 entries = 0;
};

// The ids of the rings that one task names by an index.
using RegisteredRings = std::array<u64, 16>;

// All but is_empty() need the task lock.
class Rings {
public:
    bool is_empty() const { return is_empty_.load(std::memory_order_relaxed); }

    Ring* find(u64 id) const {
        Ring* const found = std::ranges::find(rings_, id, &Ring::id);
        return found != rings_.end() ? found : nullptr;
    }

    void add(const Ring& ring) {
        is_empty_ = false;
        Ring* const same = find(ring.id);
        Ring* const place = same ? same : find(0);
        if (!place) return rings_.push_back(ring);
        *place = ring;
    }

    // A ring is forgotten by setting its id to 0.
    Ring* begin() const { return rings_.begin(); }
    Ring* end() const { return rings_.end(); }

private:
    DurableArray<Ring> rings_;
    std::atomic<bool> is_empty_ = true;
};

}  // namespace transom::os
