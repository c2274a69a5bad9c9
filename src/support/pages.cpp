#include "support/pages.h"

#include <sys/auxv.h>

#include <atomic>

#include "support/bits.h"
#include "support/system_call.h"

namespace transom {
namespace {

constexpr int private_flags = MAP_PRIVATE | MAP_NORESERVE;

constinit std::atomic<u64> zone_cursor = 0;

// The kernel maps downwards from the stack, and the translator's image lies at the top. The zone is a sixteenth of the
// address space further down, and is used round robin. Its addresses are only hints: the kernel skips what is taken.
u64 next_zone_address(u64 size) {
    const u64 image = reinterpret_cast<u64>(&zone_cursor);
    const u64 page = host_page_size();
    const u64 offset = zone_cursor.fetch_add(align_up(size, page), std::memory_order_relaxed) % (image / 64);
    return align_down(image - image / 16, page) + align_down(offset, page);
}

Pages map(u64 hint, u64 size, int protection, int descriptor, int flags = private_flags, u64 file_offset = 0) {
    if (descriptor < 0) flags |= MAP_ANONYMOUS;
    const i64 address = system_call(SYS_mmap, hint, size, protection, flags, descriptor, file_offset);
    return is_error(address) ? Pages() : Pages::adopt(reinterpret_cast<u8*>(address), size);
}

}  // namespace

u64 host_page_size() { return getauxval(AT_PAGESZ); }

Pages::Pages(u64 size, int protection, Placement placement)
    : Pages(map(placement == Placement::Apart ? next_zone_address(size) : 0, size, protection, -1)) {}

Pages Pages::of_file(int descriptor, u64 size) {
    return descriptor < 0 ? Pages() : map(next_zone_address(size), size, PROT_READ, descriptor);
}

Pages Pages::adopt(u8* data, u64 size) {
    Pages pages;
    pages.data_ = data;
    pages.size_ = size;
    return pages;
}

Pages::~Pages() {
    if (data_ != nullptr) system_call(SYS_munmap, data_, size_);
}

bool Pages::protect(u64 offset, u64 size, int protection) {
    return system_call(SYS_mprotect, data_ + offset, size, protection) == 0;
}

void Pages::discard(u64 offset, u64 size) { system_call(SYS_madvise, data_ + offset, size, MADV_DONTNEED); }

bool Pages::replace(u64 offset, u64 size, int protection, int descriptor, u64 file_offset) {
    return map(start() + offset, size, protection, descriptor, private_flags | MAP_FIXED, file_offset).release() !=
           nullptr;
}

}  // namespace transom
