#include "support/file_version.h"

#include <linux/magic.h>
#include <sys/statfs.h>

#include <chrono>

#include "support/hash.h"
#include "support/system_call.h"

namespace transom {

u64 version_of(const struct stat& status) {
    constexpr std::chrono::milliseconds longest_tick{20};
    const std::chrono::nanoseconds changed(nanoseconds_of(status.st_ctim));
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    if (status.st_ctim.tv_nsec == 0 || now - changed < longest_tick) return 0;
    return hash_numbers({status.st_dev, status.st_ino, static_cast<u64>(status.st_size),
                         static_cast<u64>(nanoseconds_of(status.st_mtim)), static_cast<u64>(changed.count())});
}

// A page that was first read is mapped writable at once.
bool times_follow_stores(int descriptor) {
    struct statfs status{};
    return system_call(SYS_fstatfs, descriptor, &status) == 0 && status.f_type != TMPFS_MAGIC &&
           status.f_type != RAMFS_MAGIC;
}

}  // namespace transom
