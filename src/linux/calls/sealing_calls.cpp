#include "linux/calls/sealing_calls.h"

#include <sys/shm.h>
#include <algorithm>
#include <mutex>

#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using memory::guest_page_size;

// A range that is not valid is left to the call, which has another error for it.
bool is_immutable(Process& process, u64 address, u64 size) {
    const std::lock_guard lock(process.task_lock);
    return address % guest_page_size == 0 && process.immutable.overlaps(address, address + size);
}

// Only where the guest could not have cleared the memory itself.
bool advice_destroys_data(Process& process, u64 start, u64 end, int advice) {
    constexpr int dont_need_locked = 24, install_guard = 102;
    constexpr std::array<int, 7> discarding{MADV_DONTNEED,   MADV_FREE,        MADV_REMOVE,  MADV_DONTFORK,
                                            MADV_WIPEONFORK, dont_need_locked, install_guard};
    if (std::ranges::count(discarding, advice) == 0 || !is_immutable(process, start, end - start)) return false;
    return std::ranges::any_of(process.memory.layout().areas, [&](const memory::Area& area) {
        const u64 from = std::max(start, area.start), to = std::min(end, area.end);
        const bool is_anonymous = area.mapping.backing == 0 && !area.mapping.shared;
        return from < to && is_anonymous && !area.mapping.writable() && is_immutable(process, from, to - from);
    });
}

u64 segment_size(int id) {
    shmid_ds segment{};
    system_call(SYS_shmctl, id, IPC_STAT, &segment);
    return segment.shm_segsz;
}

bool is_forbidden(const Call& call) {
    Process& process = call.task.process;
    switch (call.id) {
        case CallId::mmap:
            if ((call[3] & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != MAP_FIXED) return false;
            [[fallthrough]];
        case CallId::munmap:
        case CallId::mprotect:
        case CallId::pkey_mprotect:
        case CallId::remap_file_pages: return is_immutable(process, call[0], call[1]);
        case CallId::mremap:
            return is_immutable(process, call[0], std::max<u64>(call[1], 1)) ||
                   ((call[3] & MREMAP_FIXED) && is_immutable(process, call[4], call[2]));
        case CallId::madvise: return advice_destroys_data(process, call[0], call[0] + call[1], call.integer(2));
        case CallId::shmat:
            return (call[2] & SHM_REMAP) &&
                   is_immutable(process, align_down(call[1], guest_page_size), segment_size(call.integer(0)));
        default: return false;
    }
}

}  // namespace

std::optional<i64> refusal_by_seals(const Call& call) {
    Process& process = call.task.process;
    // These two have no way to report it.
    if (call.id == CallId::shmdt && is_immutable(process, call[0], 1)) return 0;
    if (call.id == CallId::brk) {
        const u64 current = process.memory.brk(0);
        const u64 kept = align_up(call[0], guest_page_size);
        if (kept < current && is_immutable(process, kept, current - kept)) return current;
    }
    return is_forbidden(call) ? std::optional<i64>(-EPERM) : std::nullopt;
}

i64 sys_mseal(const Call& call) {
    Process& process = call.task.process;
    const u64 size = align_up(call[1], guest_page_size);
    if (call[2] != 0 || call[0] % guest_page_size != 0 || size < call[1] || call[0] + size < call[0]) return -EINVAL;
    if (size == 0) return 0;
    if (process.memory.mapped_size(call[0], size) != size) return -ENOMEM;
    const std::lock_guard lock(process.task_lock);
    process.immutable.add(call[0], call[0] + size);
    return 0;
}

}  // namespace transom::os
