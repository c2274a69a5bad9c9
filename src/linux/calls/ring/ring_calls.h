// io_uring. The guest shares its queues with the host's kernel, and the translator looks at each entry as it is
// submitted. A kernel thread that polls would take entries unseen. So a ring that asks for one gets none, and always
// says that the thread is asleep; the call that should wake it submits instead.
#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

// Call when an mmap of a file has given that address.
void note_ring_mapping(const Call& call, u64 address);

}  // namespace transom::os
