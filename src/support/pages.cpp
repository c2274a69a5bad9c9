#include "support/pages.h"

#include <sys/auxv.h>

#include <atomic>
#include <bit>

#include "support/bits.h"
#include "support/system_call.h"

namespace transom {
namespace {

constexpr int private_flags = MAP_PRIVATE | MAP_NORESERVE;

constinit std::atomic<u64> zone_cursor = 0;

// The zone ends two thirds up the address space, where Linux would start a position-independent program. That is far
// from the mappings below the stack, and runtimes that claim everything else, as ThreadSanitizer does, leave it alone.
// It is used round robin from a random place on. Its addresses are only hints: the kernel skips what is taken.
u64 next_zone_address(u64 size) {
    const u64 stack = getauxval(AT_RANDOM);
    const u64 top = std::bit_ceil(stack);
    const u64 zone_size = top / 512;
    const u64 page = host_page_size();
    const u64 used = zone_cursor.fetch_add(align_up(size, page), std::memory_order_relaxed);
    return align_down(top / 3 * 2 - zone_size + (stack % (zone_size / 2) + used) % zone_size, page);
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
