// Restartable sequences. The host's kernel gets the guest's own area; engine/sections/ has the rest.
#include <sys/rseq.h>

#include <algorithm>

#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u64 first_area_size = 32;

// A thread has one area at most, and the C library has taken the first thread's before the translator began.
void give_up_own_area() {
#ifdef RSEQ_SIG
    static constinit std::atomic<bool> is_given_up = false;
    if (is_given_up || __rseq_size == 0) return;
    const u64 area = to_register(__builtin_thread_pointer()) + __rseq_offset;
    const u64 size = std::max<u64>(__rseq_size, first_area_size);
    if (system_call(SYS_rseq, area, size, RSEQ_FLAG_UNREGISTER, RSEQ_SIG) == 0) is_given_up = true;
#endif
}

}  // namespace

i64 sys_rseq(const Call& call) {
    Task& task = call.task;
    // The kernel ends a process whose area it cannot write, and a larger host page may be closed for a neighbour's
    // sake.
    if (task.process.memory.large_pages()) return refuse(call);
    const bool registers = !(call.integer(2) & RSEQ_FLAG_UNREGISTER);
    give_up_own_area();
    if (registers) task.process.memory.keep_open(call[0], first_area_size);
    const i64 result = forward(call);
    if (result != 0) return result;
    task.cpu.set_rseq_area(registers ? engine::RseqArea{call[0], static_cast<u32>(call[3])} : engine::RseqArea{});
    task.rseq_size = static_cast<u32>(call[1]);
    return 0;
}

}  // namespace transom::os
