// Routes operator new to the translator's heap: malloc needs thread-local state that guest threads lack. The standard
// library's array and nothrow forms call these.
#include <algorithm>
#include <new>

#include "support/heap.h"
#include "support/refusal.h"

void* operator new(size_t size, std::align_val_t alignment) {
    void* block = transom::process_heap.allocate(size, static_cast<size_t>(alignment));
    if (block == nullptr) transom::give_up_for_lack_of(std::max(size, transom::Heap::chunk_size), "Transom's own data");
    return block;
}

void* operator new(size_t size) { return operator new(size, std::align_val_t{transom::Heap::natural_alignment}); }

void operator delete(void* block) noexcept { transom::process_heap.deallocate(block); }
void operator delete(void* block, size_t) noexcept { transom::process_heap.deallocate(block); }
void operator delete(void* block, std::align_val_t) noexcept { transom::process_heap.deallocate(block); }
void operator delete(void* block, size_t, std::align_val_t) noexcept { transom::process_heap.deallocate(block); }
