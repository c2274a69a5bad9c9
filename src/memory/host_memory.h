// The host's kernel, as one with the guest's page size. If it is that, each member is just the system call.
#pragma once

#include <memory>

#include "memory/map_request.h"

namespace transom::memory {

class LargePages;

class HostMemory {
public:
    explicit HostMemory(u64 page_size);
    ~HostMemory();

    u64 page_size() const { return page_size_; }
    // Null unless the host's pages are larger than the guest's.
    LargePages* large_pages() const { return large_.get(); }

    i64 mmap(const MapRequest& request);
    i64 munmap(u64 address, u64 size, Strictness strictness);
    i64 mprotect(u64 address, u64 size, int protection);
    i64 mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address);
    i64 madvise(u64 address, u64 size, int advice);
    i64 mlock2(u64 address, u64 size, int flags);
    i64 shmat(int id, u64 address, u64 size, int flags);
    i64 shmdt(u64 address);
    i64 remap_file_pages(u64 address, u64 size, u64 first_page, int flags);
    // Moves a mapping that the kernel has made by itself to a free range.
    i64 adopt(u64 address, u64 size, u64 target);

    // Like mprotect on one page, where no store may slip through. False if that cannot be promised.
    bool protect_code(u64 page, int protection);

private:
    const u64 page_size_;
    const std::unique_ptr<LargePages> large_;
};

}  // namespace transom::memory
