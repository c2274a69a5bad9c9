#include "support/system/file_version.h"

#include <linux/fiemap.h>
#include <linux/fs.h>

#include <algorithm>
#include <chrono>

#include "support/hash.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

using namespace std::chrono_literals;

std::chrono::nanoseconds time_since_change(const struct stat& status) {
    return std::chrono::system_clock::now().time_since_epoch() -
           std::chrono::nanoseconds(nanoseconds_of(status.st_ctim));
}

// A new file is left alone: a long write to it may be under way, and waiting for the disk would cost more than hashing.
// Within a minute Linux has written it out unasked, and little code is not worth any wait.
bool has_settled(const struct stat& status, u64 code_size) {
    constexpr auto until_written_out = 60s;
    constexpr u64 much_code = 1 << 20;
    if (code_size < much_code) return time_since_change(status) > until_written_out;
    const std::chrono::seconds one_for_each_mebibyte(status.st_size >> 20);
    return time_since_change(status) > std::clamp(one_for_each_mebibyte, 1s, until_written_out);
}

// A store through a shared mapping updates the file's times only if it finds the page clean. This request writes all
// dirty pages out first. Unlike fsync it is quick if there are none, and fails where pages never become clean (tmpfs,
// also below an overlay) or another machine may have them. Unlike a lease it needs no rights to the file.
bool clean_all_pages(int descriptor) {
    fiemap request{.fm_length = 1, .fm_flags = FIEMAP_FLAG_SYNC};
    return system_call(SYS_ioctl, descriptor, FS_IOC_FIEMAP, &request) == 0;
}

}  // namespace

u64 version_of(const struct stat& status) {
    constexpr auto longest_tick = 20ms;
    if (status.st_ctim.tv_nsec == 0 || time_since_change(status) < longest_tick) return 0;
    return hash_numbers({status.st_dev, status.st_ino, static_cast<u64>(status.st_size),
                         static_cast<u64>(nanoseconds_of(status.st_mtim)),
                         static_cast<u64>(nanoseconds_of(status.st_ctim))});
}

u64 version_of_code(int descriptor, const struct stat& status, u64 size) {
    const bool is_worth_it = size >= least_code_size_for_version && has_settled(status, size);
    return is_worth_it && clean_all_pages(descriptor) ? version_of(status) : 0;
}

}  // namespace transom
