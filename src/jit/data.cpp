#include "jit/data.h"

#include <algorithm>
#include <new>

namespace transom::jit {

DataCopy::DataCopy(std::span<const DeclaredData> declared)
    : addresses_(declared.size()), variables_(place(declared, false)), constants_(place(declared, true)) {}

// Puts all of one kind on pages of their own.
Pages DataCopy::place(std::span<const DeclaredData> declared, bool is_constant) {
    u64 size = 0;
    for (const DeclaredData& data : declared) {
        if (data.is_constant == is_constant) size += data.room();
    }
    if (size == 0) return {};
    Pages pages(align_up(size, host_page_size()), PROT_READ | PROT_WRITE, Pages::Placement::Anywhere);
    if (!pages) throw std::bad_alloc();
    u8* next = pages.data();
    for (size_t i = 0; i < declared.size(); ++i) {
        if (declared[i].is_constant != is_constant) continue;
        addresses_[i] = std::exchange(next, next + declared[i].room());
        std::ranges::copy(declared[i].initial, addresses_[i]);
    }
    if (is_constant && !pages.protect(0, pages.size(), PROT_READ)) throw std::bad_alloc();
    return pages;
}

}  // namespace transom::jit
