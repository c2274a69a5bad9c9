// Compiles a module's functions for this machine, and links them in memory of their own.
#pragma once

#include <deque>

#include "jit/announcement.h"
#include "jit/body.h"
#include "support/system/pages.h"

namespace transom::jit {

class MachineCode {
public:
    MachineCode() = default;
    // The bodies have been verified.
    MachineCode(const std::deque<Body>& bodies, std::span<u8* const> data, const Options& options);

    void* entry(size_t function) const { return entries_[function]; }
    std::optional<u32> mark_at(const void* instruction) const;

private:
    struct Mark {
        u32 end;
        u32 tag;
    };

    Pages pages_;
    std::vector<void*> entries_;
    std::vector<Mark> marks_;
    std::vector<std::vector<u64>> jump_tables_;
    std::unique_ptr<Announcement> announcement_;  // Ends before the pages are freed.
};

}  // namespace transom::jit
