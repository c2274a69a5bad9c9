#pragma once

#include <sys/resource.h>

#include "support/system/system_call.h"

namespace transom {

// The host's, for this process.
inline u64 soft_limit_of(int resource) {
    rlimit limit{};
    system_call(SYS_prlimit64, 0, resource, nullptr, &limit);
    return limit.rlim_cur;
}

}  // namespace transom
