#include "linux/files/own_descriptors.h"

#include <linux/close_range.h>
#include <sched.h>

#include <array>
#include <csignal>

#include "linux/host/host.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// Room for several paths.
constexpr u64 stack_size = 64 << 10;

struct Job {
    int kept;
    const std::function<void()>& work;
};

// This copies only the descriptors that stay open. Before Linux 5.9 there is only the call that copies them all.
bool leave_shared_table(int kept) {
    if (system_call(SYS_close_range, kept < 0 ? 0 : kept + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) {
        return system_call(SYS_unshare, CLONE_FILES) == 0;
    }
    if (kept > 0) system_call(SYS_close_range, 0, kept - 1, 0);
    return true;
}

void run_job(void* argument) {
    const Job& job = *static_cast<Job*>(argument);
    if (leave_shared_table(job.kept)) job.work();
    system_call(SYS_exit, 0);
}

}  // namespace

bool run_with_own_descriptors(int kept, const std::function<void()>& work) {
    // A lock knows its holder by an address on a task's stack, so the thread borrows a part of the caller's.
    alignas(16) std::array<u8, stack_size> stack;
    const u64 stack_top = to_register(stack.data() + stack.size());
    constexpr u64 flags = CLONE_VM | CLONE_VFORK | CLONE_THREAD | CLONE_SIGHAND | CLONE_FS | CLONE_FILES;
    Job job{kept, work};
    const u64 mask = change_signal_mask(SIG_SETMASK, ~u64{0});
    const i64 thread = host::clone_and_call(SYS_clone, host::clone_arguments(flags, stack_top, 0, 0), run_job, &job);
    // It wakes us before it has gone, and until then the guest could see it, or fail to unshare.
    while (thread > 0 && system_call(SYS_tgkill, system_call(SYS_getpid), thread, 0) == 0) system_call(SYS_sched_yield);
    change_signal_mask(SIG_SETMASK, mask);
    return thread > 0;
}

}  // namespace transom::os
