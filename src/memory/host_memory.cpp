#include "memory/host_memory.h"

#include "memory/code_source.h"
#include "memory/large_pages.h"
#include "support/system/system_call.h"

namespace transom::memory {
namespace {

class SamePages final : public HostMemory {
public:
    u64 page_size() const override { return guest_page_size; }

    i64 mmap(MapRequest request) override {
        return system_call(SYS_mmap, request.address, request.size, request.protection, request.flags,
                           request.descriptor, request.offset);
    }
    i64 munmap(u64 start, u64 end, Strictness /*strictness*/) override { return on_range(SYS_munmap, start, end); }
    i64 mprotect(u64 start, u64 end, int protection) override { return on_range(SYS_mprotect, start, end, protection); }
    i64 mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address) override {
        return system_call(SYS_mremap, address, old_size, new_size, flags, new_address);
    }
    i64 madvise(u64 start, u64 end, int advice) override { return on_range(SYS_madvise, start, end, advice); }
    i64 msync(u64 start, u64 end, int flags) override { return on_range(SYS_msync, start, end, flags); }
    i64 mincore(u64 start, u64 end, u64 answers) override { return on_range(SYS_mincore, start, end, answers); }
    i64 mlock2(u64 start, u64 end, int flags) override {
        return on_range(flags != 0 ? SYS_mlock2 : SYS_mlock, start, end, flags);
    }
    i64 shmat(int id, u64 address, u64 /*size*/, int flags) override {
        return system_call(SYS_shmat, id, address, flags);
    }
    i64 shmdt(u64 address) override { return system_call(SYS_shmdt, address); }
    i64 remap_file_pages(u64 start, u64 end, u64 first_page, int flags) override {
        return system_call(SYS_remap_file_pages, start, end - start, 0, first_page, flags);
    }
    bool protect_code(u64 page, int protection) override {
        return mprotect(page, page + guest_page_size, protection) == 0;
    }

    i64 claim_gap(u64 start, u64 end) override {
        return mmap({start, end - start, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE});
    }
    void release_gap(u64 start, u64 end) override { on_range(SYS_munmap, start, end); }

private:
    static i64 on_range(i64 call, u64 start, u64 end, u64 third = 0) {
        return system_call(call, start, end - start, third);
    }
};

}  // namespace

std::unique_ptr<HostMemory> HostMemory::with_pages_of(u64 page_size) {
    if (page_size > guest_page_size) return std::make_unique<LargePages>(page_size);
    return std::make_unique<SamePages>();
}

}  // namespace transom::memory
