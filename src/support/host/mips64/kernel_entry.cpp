// System calls on a MIPS64 host. A few are made to work as on every other 64-bit architecture, which for structures is
// also what the C library's headers describe.
#if defined(__mips64)
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>

#include "support/system/pages.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

constexpr u64 wants_newer_structure = 0x100;  // IPC_64

// The fourth argument's register tells whether the result is an error number.
i64 trap(i64 number, const std::array<u64, 6>& all) {
    const u64* const arguments = all.data();
    register u64 a asm("$4") = arguments[0];
    register u64 b asm("$5") = arguments[1];
    register u64 c asm("$6") = arguments[2];
    register u64 d asm("$7") = arguments[3];
    register u64 e asm("$8") = arguments[4];
    register u64 f asm("$9") = arguments[5];
    register i64 result asm("$2") = number;
    asm volatile("syscall"
                 : "+r"(result), "+r"(d)
                 : "r"(a), "r"(b), "r"(c), "r"(e), "r"(f)
                 : "$1", "$3", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25", "hi", "lo", "memory");
    return d != 0 ? -result : result;
}

// The kernel's own structure has 32 bits for a time. `into` is never the guest's memory.
i64 get_status(u64 folder, u64 path, u64 into, u64 flags) {
    struct statx found;
    const i64 error = trap(SYS_statx, {folder, path, flags | AT_NO_AUTOMOUNT, STATX_BASIC_STATS, to_register(&found)});
    if (error || into == 0) return error ? error : -EFAULT;
    const auto time = [](statx_timestamp stamp) { return timespec{stamp.tv_sec, stamp.tv_nsec}; };
    static_assert(offsetof(struct stat, st_size) == 72, "kernels/mips64.cpp describes this structure");
    *reinterpret_cast<struct stat*>(into) = {.st_dev = makedev(found.stx_dev_major, found.stx_dev_minor),
                                             .st_ino = found.stx_ino,
                                             .st_mode = found.stx_mode,
                                             .st_nlink = found.stx_nlink,
                                             .st_uid = found.stx_uid,
                                             .st_gid = found.stx_gid,
                                             .st_rdev = makedev(found.stx_rdev_major, found.stx_rdev_minor),
                                             .st_size = static_cast<off_t>(found.stx_size),
                                             .st_atim = time(found.stx_atime),
                                             .st_mtim = time(found.stx_mtime),
                                             .st_ctim = time(found.stx_ctime),
                                             .st_blksize = found.stx_blksize,
                                             .st_blocks = static_cast<blkcnt_t>(found.stx_blocks)};
    return 0;
}

// The kernel attaches a segment only at a multiple of 256 KiB, but moves it anywhere.
i64 attach_segment(u64 id, u64 address, u64 flags) {
    shmid_ds segment;
    if (const i64 error = trap(SYS_shmctl, {id, IPC_STAT | wants_newer_structure, to_register(&segment)})) return error;
    const u64 size = segment.shm_segsz;
    const i64 attached = trap(SYS_shmat, {id, 0, flags & ~u64{SHM_REMAP}});
    if (is_error(attached)) return attached;
    const bool is_free =
        (flags & SHM_REMAP) || !is_error(trap(SYS_mmap, {address, size, PROT_NONE,
                                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, ~u64{0}}));
    const i64 moved =
        is_free ? trap(SYS_mremap, {u64(attached), size, size, MREMAP_MAYMOVE | MREMAP_FIXED, address}) : -EINVAL;
    if (is_error(moved)) trap(SYS_shmdt, {u64(attached)});
    return moved;
}

void leave_zero_page(u64 page, u64 size) {
    const auto advise = [&](u64 advice) { return trap(SYS_madvise, {page, size, advice}); };
    const bool starts_with_zero =
        trap(SYS_futex, {page, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, page, 0}) == 0;  // Cannot fault.
    if (!starts_with_zero || advise(MADV_POPULATE_READ) != 0) return;
    if (std::ranges::any_of(std::span(reinterpret_cast<const u64*>(page), size / sizeof(u64)), std::identity())) return;
    // A page that cannot be written loses nothing if it is dropped. MADV_FREE refuses all but private memory.
    if (advise(MADV_POPULATE_WRITE) == -EINVAL && advise(MADV_FREE) == 0) advise(MADV_DONTNEED);
}

// Untouched memory that is read shows the kernel's one page of zeros. Linux 6.1 forgets that at mprotect, and later
// frees the page, which corrupts every process. So no such page may be in the range.
void prepare_to_protect(u64 start, u64 size) {
    const u64 page = host_page_size();
    std::array<u8, 1024> are_resident;
    for (u64 done = 0; done < size; done += are_resident.size() * page) {
        const u64 part = std::min(size - done, are_resident.size() * page);
        if (trap(SYS_mincore, {start + done, part, to_register(are_resident.data())}) != 0) return;
        for (u64 i = 0; i * page < part; ++i) {
            if (are_resident[i] & 1) leave_zero_page(start + done + i * page, page);
        }
    }
}

}  // namespace

// entries.S sends those of these that a guest may make this way too. No signal can interrupt them.
extern "C" i64 transom_enter_kernel(i64 number, const u64* arguments) {
    std::array<u64, 6> all{arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]};
    switch (number) {
        case SYS_fstat:
            return static_cast<int>(all[0]) < 0 ? -EBADF : get_status(all[0], to_register(""), all[1], AT_EMPTY_PATH);
        case SYS_newfstatat: return get_status(all[0], all[1], all[2], all[3]);
        case SYS_mprotect: prepare_to_protect(all[0], all[1]); break;
        case SYS_shmat:
            if (all[1] % SHMLBA != 0) return attach_segment(all[0], all[1], all[2]);
            break;
        case SYS_semctl: all[2] |= wants_newer_structure; break;
        case SYS_msgctl:
        case SYS_shmctl: all[1] |= wants_newer_structure; break;
    }
    return trap(number, all);
}

}  // namespace transom
#endif
