// The limits on memory are the guest's own; the others are the host's.
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

bool is_own_process(int id) { return id == 0 || system_call(SYS_tgkill, system_call(SYS_getpid), id, 0) == 0; }

}  // namespace

i64 sys_prlimit64(const Call& call) {
    rlimit* limit = call.task.group.limits.find(call.integer(1));
    if (!limit || !is_own_process(call.integer(0))) return forward(call);
    const std::optional<rlimit> wanted = call[2] ? read_guest<rlimit>(call[2]) : std::nullopt;
    if (call[2] && !wanted) return -EFAULT;
    const std::lock_guard lock(call.task.process.task_lock);
    const rlimit previous = *limit;
    if (const i64 error = wanted ? MemoryLimits::change(call.integer(1), *limit, *wanted) : 0) return error;
    return call[3] ? write_guest(call[3], previous) : 0;
}

i64 sys_getrlimit(const Call& call) {
    return call[1] ? call.redirect(CallId::prlimit64, {0, call[0], 0, call[1]}) : -EFAULT;
}

i64 sys_setrlimit(const Call& call) {
    return call[1] ? call.redirect(CallId::prlimit64, {0, call[0], call[1], 0}) : -EFAULT;
}

}  // namespace transom::os
