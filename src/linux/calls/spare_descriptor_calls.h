// Hides the descriptor that keeps standard error open for reports (support/report.h). To the guest its number is free:
// calls on it fail with EBADF, /proc leaves it out, and it moves away before the guest would be given that number.
#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

// For use while there is such a descriptor.
i64 hide_spare_descriptor(const Call& call, i64 (*carry_out)(const Call&));

}  // namespace transom::os
