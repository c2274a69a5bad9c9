// The ranges that the guest has fixed with mseal. The host's mappings stay unsealed, since the watch on code changes
// their protection, so each call that would change such a range is refused before it starts.
#pragma once

#include <atomic>

#include "memory/range_map.h"
#include "support/system/mutex.h"

namespace transom::os {

class ImmutableRanges final : public Repairable {
public:
    // The process's task lock guards these three.
    void add(u64 start, u64 end);
    bool overlaps(u64 start, u64 end) const;

    void repair() override { ranges_.repair(); }

    bool is_empty() const { return is_empty_.load(std::memory_order_relaxed); }

private:
    memory::RangeMap ranges_;
    std::atomic<bool> is_empty_ = true;
};

}  // namespace transom::os
