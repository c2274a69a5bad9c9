// The allocator behind operator new. It needs no thread-local state, so raw clones may share it; a signal handler may
// not use it.
#pragma once

#include <array>

#include "support/system/mutex.h"
#include "support/types.h"

namespace transom {

class Heap {
public:
    static constexpr u64 natural_alignment = 16;
    static constexpr u64 chunk_size = u64{4} << 20;  // What it asks the kernel for at a time.

    // Null when the kernel has no more memory.
    void* allocate(u64 size, u64 alignment = natural_alignment);
    void deallocate(void* block);

    // Maps memory for when the guest has used up what the kernel allows, by size or by the number of mappings.
    void set_aside(u64 size) { reserve_.refill(size); }

    // The last lock to take before a fork; parent and child both unlock it.
    void lock() { mutex_.lock(); }
    void unlock() { mutex_.unlock(); }

private:
    // Blocks of the classes in between get a mapping of their own, unless the kernel refuses one.
    static constexpr unsigned small_classes = 52;
    static constexpr unsigned size_classes = 84;

    // Memory that has never been handed out. Each store to it, as to the free lists, leaves the heap usable.
    struct Chunk {
        u8* next = nullptr;
        u8* end = nullptr;

        void refill(u64 size);
        u8* take(u64 size);
    };

    void* allocate_in_class(unsigned size_class);

    Mutex mutex_;
    std::array<void*, size_classes> free_lists_{};
    Chunk chunk_;
    Chunk reserve_;
};

inline constinit Heap process_heap;

}  // namespace transom
