#include "support/file_version.h"

#include <chrono>

#include "support/hash.h"

namespace transom {

u64 version_of(const struct stat& status) {
    constexpr std::chrono::milliseconds longest_tick{20};
    const std::chrono::nanoseconds changed(nanoseconds_of(status.st_ctim));
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    if (status.st_ctim.tv_nsec == 0 || now - changed < longest_tick) return 0;
    return hash_numbers({status.st_dev, status.st_ino, static_cast<u64>(status.st_size),
                         static_cast<u64>(nanoseconds_of(status.st_mtim)), static_cast<u64>(changed.count())});
}

}  // namespace transom
