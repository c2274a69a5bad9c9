// System calls on a MIPS64 host. A few of the kernel's take older structures than every other 64-bit architecture's,
// and the C library's headers describe the newer.
#if defined(__mips64)
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <array>
#include <cerrno>

#include "support/system/system_call.h"

namespace transom {
namespace {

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

}  // namespace

// entries.S sends the calls that are named here this way too. No signal can interrupt them.
extern "C" i64 transom_enter_kernel(i64 number, const u64* arguments) {
    constexpr u64 wants_newer_structure = 0x100;  // IPC_64
    std::array<u64, 6> all{arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]};
    switch (number) {
        case SYS_fstat:
            return static_cast<int>(all[0]) < 0 ? -EBADF : get_status(all[0], to_register(""), all[1], AT_EMPTY_PATH);
        case SYS_newfstatat: return get_status(all[0], all[1], all[2], all[3]);
        case SYS_semctl: all[2] |= wants_newer_structure; break;
        case SYS_msgctl:
        case SYS_shmctl: all[1] |= wants_newer_structure; break;
    }
    return trap(number, all);
}

}  // namespace transom
#endif
