// A few mappings that are held only to be given up, when a step that must not fail meets vm.max_map_count.
#pragma once

#include <sys/mman.h>

#include <array>

#include "support/system/pages.h"

namespace transom::memory {

class SpareMappings {
public:
    // False if the kernel has too few left. Nothing should be begun then that may need them.
    bool restock() {
        const u64 page = host_page_size();
        for (; held_ < batches_.size(); ++held_) {
            Pages fresh(batch_size * page, PROT_NONE);
            for (u64 index = 1; index < batch_size; index += 2) {
                if (!fresh || !fresh.protect(index * page, page, PROT_READ)) return false;
            }
            batches_[held_] = std::move(fresh);
        }
        return true;
    }

    // Frees one batch. False if there was none.
    bool give_up() {
        if (held_ == 0) return false;
        batches_[--held_] = {};
        return true;
    }

private:
    // Twice what rebuilding the host pages at both ends of a range takes.
    static constexpr u64 batch_size = 24;

    // Several, because what is freed may go to another thread, and threads that have yet to run will divide pages too.
    std::array<Pages, 8> batches_;
    size_t held_ = 0;
};

}  // namespace transom::memory
