#include "linux/task/memory_limits.h"

#include <linux/capability.h>

#include <string>

#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

rlimit host_limit(int resource) {
    rlimit limit{};
    system_call(SYS_prlimit64, 0, resource, nullptr, &limit);
    return limit;
}

rlimit take_limit(int resource) {
    const rlimit limit = host_limit(resource);
    const rlimit lifted{limit.rlim_max, limit.rlim_max};
    if (limit.rlim_cur != limit.rlim_max) system_call(SYS_prlimit64, 0, resource, &lifted, nullptr);
    return limit;
}

void give_limit(int resource, rlimit limit, bool hard_too) {
    if (!hard_too) limit.rlim_max = host_limit(resource).rlim_max;
    system_call(SYS_prlimit64, 0, resource, &limit, nullptr);
}

// The capability counts only in the first user namespace, whose inode number is fixed.
bool may_raise_hard_limits() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
    system_call(SYS_capget, &header, sets.data());
    const std::string space = read_link("/proc/self/ns/user");
    return (sets[0].effective & CAP_TO_MASK(CAP_SYS_RESOURCE)) && (space.empty() || space == "user:[4026531837]");
}

}  // namespace

MemoryLimits MemoryLimits::take_from_host() { return {take_limit(RLIMIT_AS), take_limit(RLIMIT_DATA)}; }

void MemoryLimits::give_to_host(bool hard_too) const {
    give_limit(RLIMIT_AS, address_space, hard_too);
    give_limit(RLIMIT_DATA, data, hard_too);
}

rlimit* MemoryLimits::find(int resource) {
    return resource == RLIMIT_AS ? &address_space : resource == RLIMIT_DATA ? &data : nullptr;
}

i64 MemoryLimits::change(int resource, rlimit& limit, const rlimit& wanted) {
    if (wanted.rlim_cur > wanted.rlim_max) return -EINVAL;
    if (wanted.rlim_max > limit.rlim_max && !may_raise_hard_limits()) return -EPERM;
    if (wanted.rlim_max > host_limit(resource).rlim_max) give_limit(resource, {wanted.rlim_max, wanted.rlim_max}, true);
    limit = wanted;
    return 0;
}

}  // namespace transom::os
