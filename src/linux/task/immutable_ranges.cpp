#include "linux/task/immutable_ranges.h"

namespace transom::os {

void ImmutableRanges::add(u64 start, u64 end) {
    ranges_.set(start, end, 1);
    is_empty_ = false;
}

bool ImmutableRanges::overlaps(u64 start, u64 end) const {
    const memory::RangeMap::Range first = ranges_.find(start);
    return start < end && (first.value != memory::RangeMap::absent || first.end < end);
}

}  // namespace transom::os
