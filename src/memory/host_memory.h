// The host's kernel, made to look like one with the guest's page size. Where it has that size, each member is just the
// system call. LargePages is the implementation for the other hosts.
#pragma once

#include <memory>
#include <vector>

#include "memory/map_request.h"

namespace transom::memory {

class LargePages;

class HostMemory {
public:
    static std::unique_ptr<HostMemory> with_pages_of(u64 page_size);
    virtual ~HostMemory() = default;

    virtual u64 page_size() const = 0;
    // For what exists only with larger pages: lending them to the kernel. Otherwise null.
    virtual LargePages* large_pages() { return nullptr; }

    // These act as the system calls would. Ranges are whole guest pages, and must be the guest's unless they are to be
    // replaced. A protection has no PROT_EXEC.
    virtual i64 mmap(MapRequest request) = 0;
    virtual i64 munmap(u64 start, u64 end, Strictness strictness) = 0;
    virtual i64 mprotect(u64 start, u64 end, int protection) = 0;
    virtual i64 mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address) = 0;  // Never to shrink.
    virtual i64 madvise(u64 start, u64 end, int advice) = 0;
    virtual i64 msync(u64 start, u64 end, int flags) = 0;
    virtual i64 mincore(u64 start, u64 end, u64 answers) = 0;
    virtual i64 mlock2(u64 start, u64 end, int flags) = 0;
    virtual i64 shmat(int id, u64 address, u64 size, int flags) = 0;
    virtual i64 shmdt(u64 address) = 0;
    virtual i64 remap_file_pages(u64 start, u64 end, u64 first_page, int flags) = 0;
    // Like mprotect on one page, where no store may slip through. False if that cannot be promised.
    virtual bool protect_code(u64 page, int protection) = 0;

    // Keeps the translator out of a range that a fixed mapping is about to replace, or finds that it is there.
    virtual i64 claim_gap(u64 start, u64 end) = 0;
    virtual void release_gap(u64 start, u64 end) = 0;

    // What the kernel does by itself: it maps a ring of events, for reading and writing; it extends the stack whose
    // bottom was `end`; and in the child of a fork it drops or wipes the pages that have such advice.
    virtual void adopt(u64 /*start*/, u64 /*end*/) {}
    virtual void follow_stack(u64 /*start*/, u64 /*end*/) {}
    virtual void follow_fork_advice(u64 /*start*/, u64 /*end*/, int /*advice*/) {}

    // A run of guest pages, and where the host has the file or shared memory behind it.
    struct Origin {
        u64 start = 0;
        u64 end = ~u64{0};
        u64 in_view = 0;  // Zero if there is none, or if it is at the pages' own address.
    };
    virtual Origin origin_at(u64 /*address*/) { return {}; }
    // Empty if the host's own list of mappings is right for the guest.
    virtual std::vector<Origin> origins() { return {}; }
    // For the address of a fault.
    virtual u64 guest_address_of(u64 address) { return address; }

    // These bracket a fork.
    virtual void begin_fork() {}
    virtual void end_fork(bool /*is_child*/) {}
    // Takes over any lock that a killed task still holds.
    virtual void recover_lock() {}
};

}  // namespace transom::memory
