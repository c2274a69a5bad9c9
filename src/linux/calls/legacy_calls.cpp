// The older calls of x86-64 and newlib, each in terms of the call that replaced it. Most hosts have only those.
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/time.h>
#include <utime.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <vector>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "support/bits.h"

namespace transom::os {
namespace {

constexpr u64 here = static_cast<u64>(AT_FDCWD);
constexpr i64 microseconds_per_second = 1'000'000;

timespec to_timespec(const timeval& time) { return {time.tv_sec, time.tv_usec * 1000}; }
bool is_normal(const timeval& time) { return time.tv_usec >= 0 && time.tv_usec < microseconds_per_second; }

// The older record has its name where the newer has its type, and its type in the last byte.
void convert_directory_entry(u8* record, size_t size) {
    constexpr size_t type_offset = offsetof(dirent64, d_type);
    std::rotate(record + type_offset, record + type_offset + 1, record + size);
}

}  // namespace

i64 sys_open(const Call& call) { return call.redirect(CallId::openat, {here, call[0], call[1], call[2]}); }
i64 sys_creat(const Call& call) {
    return call.redirect(CallId::open, {call[0], O_CREAT | O_WRONLY | O_TRUNC | large_file_flag(), call[1]});
}
i64 sys_stat(const Call& call) { return call.redirect(CallId::newfstatat, {here, call[0], call[1]}); }
i64 sys_lstat(const Call& call) {
    return call.redirect(CallId::newfstatat, {here, call[0], call[1], AT_SYMLINK_NOFOLLOW});
}
i64 sys_access(const Call& call) { return call.redirect(CallId::faccessat, {here, call[0], call[1]}); }
i64 sys_mknod(const Call& call) { return call.redirect(CallId::mknodat, {here, call[0], call[1], call[2]}); }
i64 sys_mkdir(const Call& call) { return call.redirect(CallId::mkdirat, {here, call[0], call[1]}); }
i64 sys_rmdir(const Call& call) { return call.redirect(CallId::unlinkat, {here, call[0], AT_REMOVEDIR}); }
i64 sys_link(const Call& call) { return call.redirect(CallId::linkat, {here, call[0], here, call[1]}); }
i64 sys_unlink(const Call& call) { return call.redirect(CallId::unlinkat, {here, call[0]}); }
i64 sys_symlink(const Call& call) { return call.redirect(CallId::symlinkat, {call[0], here, call[1]}); }
i64 sys_readlink(const Call& call) { return call.redirect(CallId::readlinkat, {here, call[0], call[1], call[2]}); }
i64 sys_rename(const Call& call) { return call.redirect(CallId::renameat2, {here, call[0], here, call[1]}); }
i64 sys_renameat(const Call& call) { return call.redirect(CallId::renameat2, {call[0], call[1], call[2], call[3]}); }
i64 sys_chmod(const Call& call) { return call.redirect(CallId::fchmodat, {here, call[0], call[1]}); }
i64 sys_chown(const Call& call) { return call.redirect(CallId::fchownat, {here, call[0], call[1], call[2]}); }
i64 sys_utimes(const Call& call) { return call.redirect(CallId::futimesat, {here, call[0], call[1]}); }
i64 sys_pipe(const Call& call) { return call.redirect(CallId::pipe2, {call[0]}); }
i64 sys_epoll_wait(const Call& call) {
    return call.redirect(CallId::epoll_pwait, {call[0], call[1], call[2], call[3]});
}
i64 sys_inotify_init(const Call& call) { return call.redirect(CallId::inotify_init1, {}); }
i64 sys_eventfd(const Call& call) { return call.redirect(CallId::eventfd2, {call[0]}); }
i64 sys_signalfd(const Call& call) { return call.redirect(CallId::signalfd4, {call[0], call[1], call[2]}); }
i64 sys_pause(const Call& call) { return call.redirect(CallId::ppoll, {}); }
i64 sys_fork(const Call& call) { return call.redirect(CallId::clone, {SIGCHLD}); }
i64 sys_vfork(const Call& call) { return call.redirect(CallId::clone, {CLONE_VM | CLONE_VFORK | SIGCHLD}); }
i64 sys_getpgrp(const Call& call) { return call.redirect(CallId::getpgid, {}); }

i64 sys_lchown(const Call& call) {
    return call.redirect(CallId::fchownat, {here, call[0], call[1], call[2], AT_SYMLINK_NOFOLLOW});
}

i64 sys_epoll_create(const Call& call) {
    return call.integer(0) > 0 ? call.redirect(CallId::epoll_create1, {}) : -EINVAL;
}

i64 sys_dup2(const Call& call) {
    if (call.integer(0) != call.integer(1)) return call.redirect(CallId::dup3, {call[0], call[1]});
    const i64 result = call.to_host(CallId::fcntl, {call[0], F_GETFD});
    return result < 0 ? result : call.integer(0);
}

i64 sys_utime(const Call& call) {
    const auto given = call[1] ? read_guest<utimbuf>(call[1]) : utimbuf{};
    if (!given) return -EFAULT;
    const std::array<timespec, 2> times{{{given->actime, 0}, {given->modtime, 0}}};
    return call.redirect(CallId::utimensat, {here, call[0], call[1] ? address_of(times) : 0});
}

i64 sys_futimesat(const Call& call) {
    using Pair = std::array<timeval, 2>;
    const auto given = call[2] ? read_guest<Pair>(call[2]) : Pair{};
    if (!given) return -EFAULT;
    if (!is_normal((*given)[0]) || !is_normal((*given)[1])) return -EINVAL;
    const std::array times{to_timespec((*given)[0]), to_timespec((*given)[1])};
    return call.redirect(CallId::utimensat, {call[0], call[1], call[2] ? address_of(times) : 0});
}

i64 sys_getdents(const Call& call) {
    constexpr u32 largest_batch = 32 << 10;
    std::vector<u8> records(std::min(static_cast<u32>(call[2]), largest_batch));
    const i64 size =
        call.redirect(CallId::getdents64, {call[0], reinterpret_cast<u64>(records.data()), records.size()});
    for (i64 offset = 0; offset < size;) {
        const u16 length = read_unaligned<u16>(&records[offset + offsetof(dirent64, d_reclen)]);
        convert_directory_entry(&records[offset], length);
        offset += length;
    }
    return size > 0 && copy_to_guest(call[1], records.data(), size) ? -EFAULT : size;
}

i64 sys_poll(const Call& call) {
    const int milliseconds = call.integer(2);
    timespec timeout{milliseconds / 1000, milliseconds % 1000 * 1'000'000};
    return call.redirect(CallId::ppoll, {call[0], call[1], milliseconds < 0 ? 0 : address_of(timeout)});
}

i64 sys_select(const Call& call) {
    const auto given = call[4] ? read_guest<timeval>(call[4]) : timeval{};
    if (!given) return -EFAULT;
    timespec timeout =
        to_timespec({static_cast<i64>(static_cast<u64>(given->tv_sec) + given->tv_usec / microseconds_per_second),
                     given->tv_usec % microseconds_per_second});
    const i64 result =
        call.redirect(CallId::pselect6, {call[0], call[1], call[2], call[3], call[4] ? address_of(timeout) : 0});
    if (call[4]) write_guest(call[4], timeval{timeout.tv_sec, timeout.tv_nsec / 1000});
    return result;
}

// What was left of the previous alarm is rounded, but never down to "there was none".
i64 sys_alarm(const Call& call) {
    const itimerval wanted{.it_value = {static_cast<u32>(call[0]), 0}};
    itimerval previous{};
    if (const i64 error = call.to_host(CallId::setitimer, {ITIMER_REAL, address_of(wanted), address_of(previous)})) {
        return error;
    }
    const timeval left = previous.it_value;
    return left.tv_sec + ((left.tv_sec == 0 && left.tv_usec > 0) || left.tv_usec >= microseconds_per_second / 2);
}

}  // namespace transom::os
