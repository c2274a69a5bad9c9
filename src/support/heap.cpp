// Small blocks are cut one after another from chunks, so a short run touches few pages, and return to a free list for
// their size class. Large blocks are mappings of their own. The word before a block says which it is.
#include "support/heap.h"

#include <bit>
#include <mutex>

#include "support/bits.h"
#include "support/durable.h"
#include "support/system/pages.h"

namespace transom {
namespace {

struct Header {
    enum Kind : u64 {
        Small,    // The value is the size class.
        Mapped,   // The value is the size of the mapping.
        Aligned,  // The value is the distance back to the block that contains this one.
    };
    u64 kind : 2;
    u64 value : 62;
};

constexpr u64 step = Heap::natural_alignment;

// Sizes include the header. They rise by 16 bytes up to 128, then in four steps to each doubling.
constexpr u64 size_of_class(unsigned size_class) {
    if (size_class < 8) return (size_class + 1) * step;
    return (size_class % 4 + 5) * step << (size_class / 4 - 1);
}

constexpr unsigned class_of_size(u64 size) {
    const u64 steps = (size - 1) / step;
    if (steps < 8) return steps;
    const unsigned shift = std::bit_width(steps) - 3;
    return shift * 4 + (steps >> shift);
}

Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }

void* labelled(u8* block, Header::Kind kind, u64 value) {
    header_of(block) = {kind, value};
    return block;
}

}  // namespace

void* Heap::allocate(u64 size, u64 alignment) {
    if (size >> 60 != 0) return nullptr;
    if (alignment > step) {
        const u64 outer = reinterpret_cast<u64>(allocate(size + alignment));
        if (outer == 0) return nullptr;
        const u64 inner = align_up(outer + 1, alignment);
        return labelled(reinterpret_cast<u8*>(inner), Header::Aligned, inner - outer);
    }
    const unsigned size_class = class_of_size(size + sizeof(Header));
    if (size_class < small_classes) return allocate_in_class(size_class);
    if (u8* mapping = Pages(size + step).release()) return labelled(mapping + step, Header::Mapped, size + step);
    return size_class < size_classes ? allocate_in_class(size_class) : nullptr;
}

void Heap::Chunk::refill(u64 size) {
    u8* const fresh = Pages(size).release();
    if (fresh == nullptr) return;
    end = nullptr;
    keep_stores_in_order();
    next = fresh + step;
    keep_stores_in_order();
    end = fresh + size;
}

u8* Heap::Chunk::take(u64 size) {
    if (end == nullptr || static_cast<u64>(end - next) < size) return nullptr;
    return std::exchange(next, next + size);
}

void* Heap::allocate_in_class(unsigned size_class) {
    const std::lock_guard guard(mutex_);
    if (void* block = free_lists_[size_class]) {
        free_lists_[size_class] = *static_cast<void**>(block);
        return block;
    }
    const u64 size = size_of_class(size_class);
    u8* block = chunk_.take(size);
    if (block == nullptr && size_class < small_classes) {
        chunk_.refill(chunk_size);
        block = chunk_.take(size);
    }
    if (block == nullptr) block = reserve_.take(size);
    return block != nullptr ? labelled(block, Header::Small, size_class) : nullptr;
}

void Heap::deallocate(void* block) {
    if (block == nullptr) return;
    const Header header = header_of(block);
    if (header.kind == Header::Aligned) {
        deallocate(static_cast<u8*>(block) - header.value);
    } else if (header.kind == Header::Mapped) {
        const Pages unmapped_here = Pages::adopt(static_cast<u8*>(block) - step, header.value);
    } else {
        const std::lock_guard guard(mutex_);
        *static_cast<void**>(block) = free_lists_[header.value];
        keep_stores_in_order();
        free_lists_[header.value] = block;
    }
}

}  // namespace transom
