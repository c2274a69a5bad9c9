#include "memory/host_memory.h"

#include "memory/code_source.h"
#include "memory/large_pages.h"
#include "support/system/system_call.h"

namespace transom::memory {

HostMemory::HostMemory(u64 page_size)
    : page_size_(page_size), large_(page_size > guest_page_size ? std::make_unique<LargePages>(page_size) : nullptr) {}

HostMemory::~HostMemory() = default;

i64 HostMemory::mmap(const MapRequest& request) {
    if (large_) return large_->mmap(request);
    return system_call(SYS_mmap, request.address, request.size, request.protection, request.flags, request.descriptor,
                       request.offset);
}

i64 HostMemory::munmap(u64 address, u64 size, Strictness strictness) {
    return large_ ? large_->munmap(address, address + size, strictness) : system_call(SYS_munmap, address, size);
}

i64 HostMemory::mprotect(u64 address, u64 size, int protection) {
    if (large_) return large_->mprotect(address, address + size, protection);
    return system_call(SYS_mprotect, address, size, protection);
}

i64 HostMemory::mremap(u64 address, u64 old_size, u64 new_size, u64 flags, u64 new_address) {
    if (large_) return large_->mremap(address, old_size, new_size, flags, new_address);
    return system_call(SYS_mremap, address, old_size, new_size, flags, new_address);
}

i64 HostMemory::madvise(u64 address, u64 size, int advice) {
    return large_ ? large_->madvise(address, address + size, advice) : system_call(SYS_madvise, address, size, advice);
}

i64 HostMemory::mlock2(u64 address, u64 size, int flags) {
    const i64 result = system_call(SYS_mlock2, address, size, flags);
    // A guarded host page cannot be brought in.
    return large_ && result == -ENOMEM ? system_call(SYS_mlock2, address, size, MLOCK_ONFAULT) : result;
}

i64 HostMemory::shmat(int id, u64 address, u64 size, int flags) {
    return large_ ? large_->shmat(id, address, size, flags) : system_call(SYS_shmat, id, address, flags);
}

i64 HostMemory::shmdt(u64 address) { return large_ ? large_->shmdt(address) : system_call(SYS_shmdt, address); }

i64 HostMemory::remap_file_pages(u64 address, u64 size, u64 first_page, int flags) {
    if (large_) return large_->remap_file_pages(address, address + size, first_page * guest_page_size);
    return system_call(SYS_remap_file_pages, address, size, 0, first_page, flags);
}

i64 HostMemory::adopt(u64 address, u64 size, u64 target) {
    const i64 result = system_call(SYS_mremap, address, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, target);
    if (large_ && !is_error(result)) large_->adopt(target, target + size);
    return result;
}

bool HostMemory::protect_code(u64 page, int protection) {
    if (!large_) return mprotect(page, guest_page_size, protection) == 0;
    if ((protection & PROT_WRITE) == 0 && large_->is_lent_for_writing(page)) return false;
    return large_->mprotect(page, page + guest_page_size, protection, Strictness::Strict) == 0;
}

}  // namespace transom::memory
