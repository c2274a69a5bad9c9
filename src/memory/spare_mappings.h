// A few mappings that are held only to be given up, when a step that must not fail meets vm.max_map_count.
#pragma once

#include <sys/mman.h>

#include "support/system/pages.h"

namespace transom::memory {

class SpareMappings {
public:
    // False if the kernel has too few left. Nothing should be begun then that may need them.
    bool restock() {
        if (pages_) return true;
        const u64 page = host_page_size();
        Pages fresh(count * page, PROT_NONE);
        for (u64 index = 1; index < count; index += 2) {
            if (!fresh || !fresh.protect(index * page, page, PROT_READ)) return false;
        }
        pages_ = std::move(fresh);
        return true;
    }

    // False if there were none.
    bool give_up() { return static_cast<bool>(std::exchange(pages_, {})); }

private:
    // Twice what rebuilding the host pages at both ends of a range takes.
    static constexpr u64 count = 24;

    Pages pages_;
};

}  // namespace transom::memory
