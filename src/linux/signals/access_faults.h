// What a fault of the host means for the guest's access.
#pragma once

#include "ir/stop.h"
#include "linux/task/task.h"

namespace transom::os {

// True if only the watch on code was in the way, which it no longer is.
bool is_store_to_watched_code(Task& task, const ir::Stop& stop);

// The fault as the guest's own kernel would see it. For a MemoryFault or a FetchFault.
Fault describe_access(Task& task, const ir::Stop& stop);

}  // namespace transom::os
