// The options of prctl by which a process describes its own memory.
#pragma once

#include "linux/calls/syscall.h"

namespace transom::os {

i64 change_description(const Call& call);  // PR_SET_MM
i64 name_mapping(const Call& call);        // PR_SET_VMA

}  // namespace transom::os
