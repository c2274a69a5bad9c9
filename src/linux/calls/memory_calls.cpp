// The mmap family, which the guest's address space carries out.
#include <linux/aio_abi.h>
#include <linux/membarrier.h>
#include <sys/personality.h>
#include <sys/shm.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/ring/ring_calls.h"
#include "linux/calls/sandbox/sandbox_calls.h"
#include "linux/calls/syscall.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/bits.h"
#include "support/system/file.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

memory::AddressSpace& space(const Call& call) { return call.task.process.memory; }
memory::Limits limits(const Call& call) {
    memory::Limits limits = call.task.group.limits.soft();
    limits.reading_implies_executing =
        call.task.process.has_changed_personality && (system_call(SYS_personality, ~u32{0}) & READ_IMPLIES_EXEC);
    return limits;
}

// glibc maps its table of character sets as shared in every program with a UTF-8 locale. That format has no way to be
// updated in place, so nothing can depend on the order in which it is read.
bool is_character_set_table(int descriptor) {
    constexpr u32 table_magic = 0x20010324;
    u32 magic = 0;
    return (system_call(SYS_fcntl, descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY &&
           path_of_descriptor(descriptor).ends_with("/gconv-modules.cache") &&
           system_call(SYS_pread64, descriptor, &magic, sizeof magic, 0) == sizeof magic && magic == table_magic;
}

// For calls on a range of pages, which must not reach the translator's own.
template <typename Action>
i64 on_mapped_part(const Call& call, Action action) {
    const u64 size = space(call).mapped_size(call[0], call[1]);
    const i64 result = action(call[0] + size);
    return result == 0 && size < call[1] ? -ENOMEM : result;
}

}  // namespace

i64 sys_mmap(const Call& call) {
    if (denies_mapping(call.task, call[2])) return -EACCES;
    const int flags = call.integer(3) & ~(call.task.abi.traits.has_low_mappings ? 0 : memory::map_32bit);
    if ((flags & MAP_SHARED) && ((flags & MAP_ANONYMOUS) || !is_character_set_table(call.integer(4))))
        call.task.process.share_memory();
    const i64 address =
        space(call).mmap({call[0], call[1], call.integer(2), flags, call.integer(4), call[5]}, limits(call));
    if (!call.task.process.rings.is_empty() && !(flags & MAP_ANONYMOUS) && !is_error(address))
        note_ring_mapping(call, address);
    return address;
}

i64 sys_brk(const Call& call) { return space(call).brk(call[0], limits(call)); }
i64 sys_munmap(const Call& call) { return space(call).munmap(call[0], call[1]); }
i64 sys_mprotect(const Call& call) {
    if (denies_protecting(call.task, call[0], call[1], call[2])) return -EACCES;
    return space(call).mprotect(call[0], call[1], call[2], limits(call));
}
i64 sys_pkey_mprotect(const Call& call) { return call.integer(3) == -1 ? sys_mprotect(call) : -EINVAL; }
i64 sys_madvise(const Call& call) { return space(call).madvise(call[0], call[1], call.integer(2)); }
i64 sys_shmdt(const Call& call) { return space(call).shmdt(call[0]); }
i64 sys_mlockall(const Call& call) { return space(call).mlockall(call.integer(0)); }
i64 sys_munlockall(const Call& call) { return space(call).munlockall(); }

// The context is the address of a ring of events, which the kernel maps and programs read directly.
i64 sys_io_setup(const Call& call) {
    struct RingHeader {
        u32 id, event_count;
        std::array<u32, 6> rest;
    };
    call.task.process.share_memory();
    if (const i64 error = forward(call)) return error;
    const u64 ring = read_guest<u64>(call[1]).value_or(0);
    const std::optional<RingHeader> header = read_guest<RingHeader>(ring);
    if (!header) return -EFAULT;
    const u64 size = align_up(sizeof(RingHeader) + header->event_count * sizeof(io_event), host_page_size());
    const i64 context = space(call).adopt(ring, size);
    if (!is_error(context)) return write_guest(call[1], context);
    call.to_host(CallId::io_destroy, {ring});
    return -ENOMEM;
}

i64 sys_io_destroy(const Call& call) {
    const i64 result = forward(call);
    if (result == 0) space(call).disown(call[0]);
    return result;
}

i64 sys_personality(const Call& call) {
    const bool only_asks = static_cast<u32>(call[0]) == ~u32{0};
    if (!only_asks && (call[0] & READ_IMPLIES_EXEC)) call.task.process.has_changed_personality = true;
    return forward(call);
}

// Serialising every thread's instruction stream is an instruction fence on each. Tasks do that for translated code
// themselves, so a plain barrier serves where the host has no such command.
i64 sys_membarrier(const Call& call) {
    constexpr int serialises = MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE;
    constexpr int registers = MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE;
    const int command = call.integer(0);
    i64 result = forward(call);
    if (command == MEMBARRIER_CMD_QUERY && result > 0 && (result & MEMBARRIER_CMD_PRIVATE_EXPEDITED))
        result |= serialises | registers;
    if (result == -EINVAL && (command == serialises || command == registers)) {
        const u64 plain =
            command == serialises ? MEMBARRIER_CMD_PRIVATE_EXPEDITED : MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED;
        result = call.to_host({plain, call[1], call[2]});
    }
    if (result == 0 && command == serialises) space(call).synchronize_code();
    if (result == 0 && command == MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ) call.task.process.engine.abort_all_sections();
    return result;
}

i64 sys_shmat(const Call& call) {
    if ((call[2] & (SHM_EXEC | SHM_RDONLY)) == SHM_EXEC && denies_mapping(call.task, PROT_WRITE | PROT_EXEC))
        return -EACCES;
    call.task.process.share_memory();
    return space(call).shmat(call.integer(0), call[1], call.integer(2), limits(call));
}

i64 sys_remap_file_pages(const Call& call) {
    return space(call).remap_file_pages(call[0], call[1], call[2], call[3], call.integer(4));
}

i64 sys_mremap(const Call& call) {
    return space(call).mremap(call[0], call[1], call[2], call[3], call[4], limits(call));
}

i64 sys_msync(const Call& call) {
    return on_mapped_part(call, [&](u64 end) { return space(call).host().msync(call[0], end, call.integer(2)); });
}

i64 sys_mincore(const Call& call) {
    return on_mapped_part(call, [&](u64 end) { return space(call).host().mincore(call[0], end, call[2]); });
}

i64 sys_mlock(const Call& call) {
    const int flags = call.id == CallId::mlock2 ? call.integer(2) : 0;
    return on_mapped_part(call, [&](u64 end) { return space(call).host().mlock2(call[0], end, flags); });
}

i64 sys_munlock(const Call& call) {
    return on_mapped_part(call, [&](u64 end) { return call.to_host({call[0], end - call[0]}); });
}

}  // namespace transom::os
