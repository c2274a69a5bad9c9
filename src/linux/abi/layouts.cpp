#include "linux/abi/layouts.h"

#include <sys/sysmacros.h>

#include <algorithm>
#include <cstring>

#include "linux/abi/guest_access.h"

namespace transom::os {
namespace {

#if defined(__aarch64__)
constexpr u64 host_large_file = 0400000;
#else
constexpr u64 host_large_file = 0100000;
#endif
constexpr std::array<u64, 4> generic_open_flags{040000, 0100000, 0200000, 0400000};
constexpr std::array<u64, 4> host_open_flags{O_DIRECT, host_large_file, O_DIRECTORY, O_NOFOLLOW};

u64 permute(u64 flags, const std::array<u64, 4>& from, const std::array<u64, 4>& to) {
    u64 result = flags & ~(from[0] | from[1] | from[2] | from[3]);
    for (size_t i = 0; i < from.size(); ++i) result |= flags & from[i] ? to[i] : 0;
    return result;
}

struct GenericStat {
    u64 device, inode;
    u32 mode, links, user, group;
    u64 special_device, padding, size;
    u32 block_size, more_padding;
    u64 blocks;
    timespec accessed, modified, changed;
    u64 unused;
};
static_assert(sizeof(GenericStat) == 128);

struct X86Stat {
    u64 device, inode, links;
    u32 mode, user, group, padding;
    u64 special_device, size, block_size, blocks;
    timespec accessed, modified, changed;
    std::array<u64, 3> unused;
};
static_assert(sizeof(X86Stat) == 144);

template <typename Stat>
i64 write_as(u64 address, const struct statx& from) {
    const auto time = [](const statx_timestamp& stamp) { return timespec{stamp.tv_sec, stamp.tv_nsec}; };
    Stat to{};
    to.device = makedev(from.stx_dev_major, from.stx_dev_minor);
    to.inode = from.stx_ino;
    to.mode = from.stx_mode;
    to.links = from.stx_nlink;
    to.user = from.stx_uid;
    to.group = from.stx_gid;
    to.special_device = makedev(from.stx_rdev_major, from.stx_rdev_minor);
    to.size = from.stx_size;
    to.block_size = from.stx_blksize;
    to.blocks = from.stx_blocks;
    to.accessed = time(from.stx_atime);
    to.modified = time(from.stx_mtime);
    to.changed = time(from.stx_ctime);
    return write_guest(address, to);
}

}  // namespace

u64 open_flags_to_host(u64 flags) { return permute(flags, generic_open_flags, host_open_flags); }
u64 open_flags_from_host(u64 flags) { return permute(flags, host_open_flags, generic_open_flags); }

i64 write_stat(Dialect dialect, u64 address, const struct statx& status) {
    return dialect == Dialect::X86 ? write_as<X86Stat>(address, status) : write_as<GenericStat>(address, status);
}

void convert_epoll_event(Dialect from, const u8* source, Dialect to, u8* target) {
    std::memset(target, 0, epoll_event_size(to));
    std::memcpy(target, source, sizeof(u32));
    std::memcpy(target + epoll_event_size(to) - sizeof(u64), source + epoll_event_size(from) - sizeof(u64),
                sizeof(u64));
}

SemaphoreStatus convert_semaphore_status(Dialect from, const SemaphoreStatus& source, Dialect to) {
    constexpr size_t permission_words = 6;
    const auto stride = [](Dialect dialect) { return dialect == Dialect::X86 ? 2 : 1; };
    SemaphoreStatus target{};
    std::copy_n(source.begin(), permission_words, target.begin());
    for (size_t field = 0; field < 3; ++field) {
        target[permission_words + field * stride(to)] = source[permission_words + field * stride(from)];
    }
    return target;
}

}  // namespace transom::os
