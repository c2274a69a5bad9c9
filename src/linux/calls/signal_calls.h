#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

// Makes a host call that waits under the guest's temporary signal mask, whose address is `mask` (or 0 for none).
i64 wait_under_mask(const Call& call, const Arguments& arguments, u64 mask);

}  // namespace transom::os
