// The allocator behind operator new. It needs no thread-local state, so raw clones may share it; a signal handler may
// not use it.
#pragma once

#include <array>

#include "support/mutex.h"
#include "support/types.h"

namespace transom {

class Heap {
public:
    static constexpr u64 natural_alignment = 16;

    // Null when the kernel has no more memory.
    void* allocate(u64 size, u64 alignment = natural_alignment);
    void deallocate(void* block);

    // The last lock to take before a fork; parent and child both unlock it.
    void lock() { mutex_.lock(); }
    void unlock() { mutex_.unlock(); }

private:
    static constexpr unsigned size_classes = 52;

    void* allocate_small(unsigned size_class);

    Mutex mutex_;
    std::array<void*, size_classes> free_lists_{};
    u8* unused_ = nullptr;
    u64 unused_size_ = 0;
};

inline constinit Heap process_heap;

}  // namespace transom
