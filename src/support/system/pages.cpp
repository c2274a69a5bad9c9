#include "support/system/pages.h"

#include <sys/auxv.h>

#include <atomic>
#include <bit>

#include "support/bits.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

constexpr int private_flags = MAP_PRIVATE | MAP_NORESERVE;

constinit std::atomic<u64> zone_cursor = 0;
constinit std::atomic<u64> near_guest_top = 0;

// The zone is used round robin from a random place on.
u64 next_zone_address(u64 size) {
    const AddressRange zone = translator_zone();
    const u64 zone_size = zone.end - zone.start;
    const u64 used = zone_cursor.fetch_add(size, std::memory_order_relaxed);
    return align_down(zone.start + (getauxval(AT_RANDOM) % (zone_size / 2) + used) % zone_size, host_page_size());
}

// Only a hint: the kernel chooses another address if this one is taken.
u64 hint_for(u64 size, Pages::Placement placement) {
    size = align_up(size, host_page_size());
    switch (placement) {
        case Pages::Placement::Apart: return next_zone_address(size);
        case Pages::Placement::NearGuest: return near_guest_top > size ? near_guest_top -= size : 0;
        case Pages::Placement::Anywhere: break;
    }
    return 0;
}

Pages map(u64 hint, u64 size, int protection, int descriptor, int flags = private_flags, u64 file_offset = 0) {
    if (descriptor < 0) flags |= MAP_ANONYMOUS;
    const i64 address = system_call(SYS_mmap, hint, size, protection, flags, descriptor, file_offset);
    return is_error(address) ? Pages() : Pages::adopt(reinterpret_cast<u8*>(address), size);
}

}  // namespace

u64 host_page_size() { return getauxval(AT_PAGESZ); }

u64 host_address_top() { return std::bit_ceil(getauxval(AT_RANDOM)); }

bool host_has_mapped(u64 start, u64 end) {
    start = align_down(start, host_page_size());
    return system_call(SYS_msync, start, end - start, MS_ASYNC) == 0;
}

u64 bottom_of_host_mappings(u64 floor, u64 top) {
    constexpr u64 smallest_page = 4096;
    u64 step = smallest_page;
    const auto reaches = [&] { return top - floor >= step && host_has_mapped(top - step, top); };
    for (; reaches(); step *= 2) top -= step;
    for (step /= 2; step >= smallest_page; step /= 2) {
        if (reaches()) top -= step;
    }
    return top;
}

AddressRange first_host_stack() {
    constexpr u64 room = 8 << 20;
    return {getauxval(AT_RANDOM) - room, getauxval(AT_RANDOM)};
}

// It starts two thirds up, where Linux would put a position-independent program. That is far from the mappings below
// the stack, and runtimes that claim everything else, as ThreadSanitizer does, leave it alone.
AddressRange translator_zone(u64 top) {
    const u64 start = align_up(top / 3 * 2, u64{1} << 20);
    return {start, start + top / 512};
}

void Pages::set_place_near_guest(u64 top) { near_guest_top = top; }

Pages::Pages(u64 size, int protection, Placement placement)
    : Pages(map(hint_for(size, placement), size, protection, -1)) {}

Pages Pages::of_file(int descriptor, u64 size, u64 offset) {
    return descriptor < 0 ? Pages()
                          : map(hint_for(size, Placement::Apart), size, PROT_READ, descriptor, private_flags, offset);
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
