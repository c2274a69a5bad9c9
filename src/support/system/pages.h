// The translator's own mappings. Nothing registers them: the guest's address space treats whatever the kernel has
// mapped, and the guest has not, as out of bounds.
#pragma once

#include <sys/mman.h>

#include <span>
#include <utility>

#include "support/types.h"

namespace transom {

u64 host_page_size();
// The end of the addresses that the host's kernel hands out unasked, rounded up to a power of two.
u64 host_address_top();

// Whether all of the range is mapped, by anybody.
bool host_has_mapped(u64 start, u64 end);
// The lowest address from `floor` on above which everything is mapped up to `top`.
u64 bottom_of_host_mappings(u64 floor, u64 top);

struct AddressRange {
    u64 start;
    u64 end;
};
// The room for the stack that the translator started on.
AddressRange first_host_stack();
// Where the translator keeps its memory, in an address space of this size.
AddressRange translator_zone(u64 top = host_address_top());

class Pages {
public:
    enum class Placement : u8 {
        Apart,      // Far from the guest's mappings, so never in a hole that the guest has just made and means to fill.
        NearGuest,  // Downwards from what set_place_near_guest() was given.
        Anywhere,   // In a process that has no guest.
    };

    static void set_place_near_guest(u64 top);

    Pages() = default;
    // Private zeroed memory, which costs nothing until it is touched. Empty if the kernel refuses.
    explicit Pages(u64 size, int protection = PROT_READ | PROT_WRITE, Placement placement = Placement::Apart);
    // A read-only view of a file. Empty if the kernel refuses.
    static Pages of_file(int descriptor, u64 size, u64 offset = 0);
    // Takes back what release() gave away.
    static Pages adopt(u8* data, u64 size);

    Pages(Pages&& other) noexcept { swap(other); }
    Pages& operator=(Pages&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Pages();

    explicit operator bool() const { return data_ != nullptr; }
    u8* data() const { return data_; }
    u64 size() const { return size_; }
    u64 start() const { return reinterpret_cast<u64>(data_); }
    u64 end() const { return start() + size_; }
    std::span<const u8> bytes() const { return {data_, size_}; }

    // Offsets are multiples of the host's page size.
    bool protect(u64 offset, u64 size, int protection);
    // Gives the memory back to the kernel; it then reads as zero.
    void discard(u64 offset, u64 size);
    // Replaces a part by a private mapping of a file, or by fresh memory if `descriptor` is -1.
    bool replace(u64 offset, u64 size, int protection, int descriptor = -1, u64 file_offset = 0);

    // Leaves the memory mapped, and this object empty.
    u8* release() {
        size_ = 0;
        return std::exchange(data_, nullptr);
    }

private:
    void swap(Pages& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
    }

    u8* data_ = nullptr;
    u64 size_ = 0;
};

}  // namespace transom
