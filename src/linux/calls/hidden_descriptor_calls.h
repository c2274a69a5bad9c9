// Hides the translator's own descriptors: the spare one that keeps standard error open for reports (support/report.h),
// and that of the cache in memory (support/system/memory_cache.h). To the guest their numbers are free: calls on them
// fail with EBADF, and /proc leaves them out. Before the guest would be given such a number, the spare descriptor moves
// away and the cache's is closed.
#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

// For use while may_have_hidden_descriptors().
i64 hide_descriptors(const Call& call, i64 (*carry_out)(const Call&));

}  // namespace transom::os
