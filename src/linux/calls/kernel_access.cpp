#include "linux/calls/kernel_access.h"

#include <sys/prctl.h>

#include "linux/abi/guest_access.h"
#include "memory/large_pages.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u64 ample_margin = 64 << 10;

}  // namespace

KernelAccess::~KernelAccess() {
    for (const Copy& copy : copies_) {
        const auto is_changed = [&](size_t index) { return copy.bytes[index] != copy.original[index]; };
        for (size_t index = 0; index < copy.original.size(); ++index) {
            const size_t first = index;
            while (index < copy.original.size() && is_changed(index)) ++index;
            if (index != first) copy_to_guest(copy.address + first, copy.bytes + first, index - first);
        }
    }
    for (const u64 word : futex_words_) pages_->end_futex_call(word);
    for (const Loan& loan : loans_) pages_->take_back(loan.address, loan.size, loan.access);
}

Arguments KernelAccess::for_call(const Request& request) {
    Arguments arguments = request.arguments;
    for (size_t i = 0; i < arguments.size(); ++i) {
        const Buffer buffer = buffer_of(request, i);
        if (buffer.is_memory()) arguments[i] = for_buffer(request.kernel, buffer);
    }
    return arguments;
}

// A buffer whose pointers must change is copied. The new pointers count as its original bytes, so they never go back.
u64 KernelAccess::for_buffer(const KernelAbi& kernel, const Buffer& buffer) {
    if (buffer.type.kind == ArgumentKind::Futex) {
        if (buffer.address % sizeof(u32) != 0) return buffer.address;
        pages_->begin_futex_call(futex_words_.emplace_back(buffer.address));
    }
    std::vector<InnerBuffer> moved = inner_buffers(kernel, buffer);
    std::erase_if(moved, [&](InnerBuffer& inner) {
        const u64 address = for_buffer(kernel, inner);
        return std::exchange(inner.address, address) == address;
    });
    const int access = access_for(buffer.type.direction, buffer.address);
    if (moved.empty()) return expose(buffer.address, buffer.size, access, buffer.is_exact());

    const u64 readable_size = permitted_size(buffer.address, buffer.size, PROT_READ);
    const u64 address = copy_of(buffer.address, readable_size, access);
    if (address == buffer.address) return address;
    Copy& copy = copies_.back();
    for (const InnerBuffer& inner : moved) {
        if (inner.pointer_offset + sizeof inner.address > readable_size) break;
        write_unaligned(copy.bytes + inner.pointer_offset, inner.address);
        if (!copy.original.empty()) write_unaligned(&copy.original[inner.pointer_offset], inner.address);
    }
    return address;
}

u64 KernelAccess::for_word(u64 address) {
    if (!pages_ || address % sizeof(u32) != 0) return address;
    return expose(address, sizeof(u32), access_for(Direction::InOut, address));
}

// A converted structure is in the translator's memory, and points to the guest's.
u64 KernelAccess::permitted_size(u64 address, u64 size, int access) const {
    return memory_.mapping_at(address).present ? pages_->examine(address, size, access).permitted_size : size;
}

// A call that would update its input may well go on if it can only read it.
int KernelAccess::access_for(Direction direction, u64 address) const {
    const bool is_read_only = direction == Direction::InOut && permitted_size(address, 1, PROT_WRITE) == 0;
    return is_written(direction) && !is_read_only ? PROT_WRITE : PROT_READ;
}

void KernelAccess::for_exit() {
    if (!pages_) return;
    u64 cleared_word = 0;
    u64 robust_list = 0;
    u64 list_size = 0;
    system_call(SYS_prctl, PR_GET_TID_ADDRESS, &cleared_word, 0, 0, 0);
    system_call(SYS_get_robust_list, 0, &robust_list, &list_size);
    if (cleared_word) system_call(SYS_set_tid_address, for_word(cleared_word));
    if (robust_list) expose(robust_list, list_size, access_for(Direction::InOut, robust_list), false);
    loans_.clear();
}

u64 KernelAccess::expose(u64 address, u64 size, int access, bool is_exact) {
    const auto [permitted, is_guarded, is_displaced] = pages_->examine(address, size, access);
    if (!is_guarded) return address;
    if (is_exact && permitted < size) return copy_of(address, permitted, access);
    if (is_displaced) {
        // What follows the new address is not the guest's, so a guessed size must be ample.
        const u64 ample = align_up(address + size + ample_margin, memory::guest_page_size) - address;
        const u64 extent = is_exact ? size : pages_->examine(address, ample, access).permitted_size;
        const u64 whole = pages_->find_whole(address, extent, access);
        return whole != 0 ? whole : copy_of(address, extent, access);
    }
    memory_.lend(address, permitted, access);
    loans_.push_back({address, permitted, access});
    return address;
}

// The copy keeps its place within a guest page. If it ends with one, then the kernel faults past it.
u64 KernelAccess::copy_of(u64 address, u64 size, int access) {
    const u64 host_page = host_page_size();
    const u64 offset = address % memory::guest_page_size;
    const u64 guest_size = align_up(offset + size, memory::guest_page_size);
    const u64 host_size = align_up(guest_size, host_page);
    Pages pages(host_size + host_page);
    if (!pages || !pages.protect(host_size, host_page, PROT_NONE)) return address;
    u8* const bytes = pages.data() + (host_size - guest_size) + offset;
    if (copy_from_guest(bytes, address, size)) return address;
    copies_.push_back({address, std::move(pages), bytes, {bytes, access == PROT_WRITE ? bytes + size : bytes}});
    return reinterpret_cast<u64>(bytes);
}

}  // namespace transom::os
