// What the kernel's /proc/PID/pagemap says about this process's pages.
#pragma once

#include <array>

#include "support/system/file.h"

namespace transom {

class PageMap {
public:
    // Whether the page may hold something that is not in a file: it has been stored to, by this process or another.
    // True if the kernel does not say. Going through addresses in order is quick.
    bool may_be_private(u64 address);
    bool may_any_be_private(u64 start, u64 end);

private:
    const File file_ = File::open("/proc/thread-self/pagemap");
    std::array<u64, 512> entries_{};
    u64 batch_ = ~u64{0};  // Which ones they are.
};

}  // namespace transom
