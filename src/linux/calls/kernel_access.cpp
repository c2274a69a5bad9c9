#include "linux/calls/kernel_access.h"

#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>

#include "linux/abi/guest_access.h"
#include "memory/large_pages.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

constexpr u64 ample_margin = 64 << 10;

// Lending for writing takes more of a page's guard away, and a wait may last long.
bool only_reads_futex(u64 operation) {
    const int command = static_cast<int>(operation) & ~FUTEX_CLOCK_REALTIME;
    return command == FUTEX_WAIT_PRIVATE || command == FUTEX_WAIT_BITSET_PRIVATE || command == FUTEX_WAKE_PRIVATE;
}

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
    if (futex_word_ != 0) pages_->end_futex_call(futex_word_);
    for (const Loan& loan : loans_) pages_->take_back(loan.address, loan.size, loan.access);
}

Arguments KernelAccess::for_call(CallId id, Arguments arguments) {
    using enum ArgumentKind;
    const auto& kinds = call_info(id).kinds;
    for (size_t i = 0; i < kinds.size(); ++i) {
        u64& address = arguments[i];
        const u64 count = i + 1 < kinds.size() ? static_cast<u32>(arguments[i + 1]) : 0;
        if (address == 0) continue;
        switch (kinds[i]) {
            case Path:
            case Link:
            case String: address = expose(address, PATH_MAX, PROT_READ, false); break;
            case SignalSet: address = expose(address, sizeof(u64), PROT_READ); break;
            case SocketAddress:
            case InBuffer: address = expose(address, count, PROT_READ); break;
            case OutBuffer: address = expose(address, count, PROT_WRITE); break;
            case OutData:
                address = expose(address, count + (id == CallId::msgrcv ? sizeof(u64) : 0), PROT_WRITE);
                break;
            case Futex:
                if (i == 0) pages_->begin_futex_call(futex_word_ = address);
                address = id == CallId::futex && only_reads_futex(arguments[1])
                              ? expose(address, sizeof(u32), PROT_READ)
                              : for_word(address);
                break;
            case Address:
            case Limit:
            case Time:
            case Out: address = for_structure(address, largest_structure); break;
            case OutArray: address = for_structure(address, count * largest_element); break;
            case InVector: address = for_vector(address, count, PROT_READ); break;
            case OutVector: address = for_vector(address, count, PROT_WRITE); break;
            case InMessage: address = for_messages(address, 1, PROT_READ); break;
            case InMessages: address = for_messages(address, count, PROT_READ); break;
            case OutMessage: address = for_messages(address, 1, PROT_WRITE); break;
            case OutMessages: address = for_messages(address, count, PROT_WRITE); break;
            default: break;
        }
    }
    return arguments;
}

u64 KernelAccess::for_structure(u64 address, u64 size) { return expose(address, size, fullest_access(address), false); }

u64 KernelAccess::for_word(u64 address) {
    return pages_ && address % sizeof(u32) == 0 ? expose(address, sizeof(u32), fullest_access(address)) : address;
}

int KernelAccess::fullest_access(u64 address) const {
    return pages_->examine(address, 1, PROT_WRITE).permitted_size != 0 ? PROT_WRITE : PROT_READ;
}

void KernelAccess::for_exit() {
    if (!pages_) return;
    u64 cleared_word = 0;
    u64 robust_list = 0;
    u64 list_size = 0;
    system_call(SYS_prctl, PR_GET_TID_ADDRESS, &cleared_word, 0, 0, 0);
    system_call(SYS_get_robust_list, 0, &robust_list, &list_size);
    if (cleared_word) system_call(SYS_set_tid_address, for_word(cleared_word));
    if (robust_list) for_structure(robust_list, list_size);
    loans_.clear();
}

u64 KernelAccess::expose(u64 address, u64 size, int access, bool is_exact) {
    const auto [permitted_size, is_guarded, is_displaced] = pages_->examine(address, size, access);
    if (!is_guarded) return address;
    if (is_exact && permitted_size < size) return copy_of(address, permitted_size, access);
    if (is_displaced) {
        // What follows the new address is not the guest's, so a guessed size must be ample.
        const u64 ample = align_up(address + size + ample_margin, memory::guest_page_size) - address;
        const u64 extent = is_exact ? size : pages_->examine(address, ample, access).permitted_size;
        const u64 whole = pages_->find_whole(address, extent, access);
        return whole != 0 ? whole : copy_of(address, extent, access);
    }
    memory_.lend(address, permitted_size, access);
    loans_.push_back({address, permitted_size, access});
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

u64 KernelAccess::for_vector(u64 address, u64 count, int access) {
    std::vector<iovec> pieces(count <= IOV_MAX ? count : 0);
    if (pieces.empty() || copy_from_guest(pieces.data(), address, count * sizeof(iovec))) return address;
    bool has_changed = false;
    for (iovec& piece : pieces) {
        auto* const base = reinterpret_cast<void*>(expose(to_register(piece.iov_base), piece.iov_len, access));
        has_changed |= std::exchange(piece.iov_base, base) != base;
    }
    if (!has_changed) return expose(address, count * sizeof(iovec), PROT_READ);
    return to_register(vectors_.emplace_back(std::move(pieces)).data());
}

// Headers whose pointers must change are copied. Those pointers count as the copy's original bytes.
u64 KernelAccess::for_messages(u64 address, u64 count, int access) {
    count = std::min<u64>(count, IOV_MAX);
    const u64 size = count * sizeof(mmsghdr) - (count == 1 ? sizeof(mmsghdr) - sizeof(msghdr) : 0);
    std::vector<mmsghdr> messages(count);
    if (count == 0 || copy_from_guest(messages.data(), address, size)) return address;
    const std::vector<mmsghdr> given = messages;
    for (mmsghdr& message : messages) {
        msghdr& header = message.msg_hdr;
        header.msg_name = reinterpret_cast<void*>(expose(to_register(header.msg_name), header.msg_namelen, access));
        header.msg_iov = reinterpret_cast<iovec*>(for_vector(to_register(header.msg_iov), header.msg_iovlen, access));
        header.msg_control =
            reinterpret_cast<void*>(expose(to_register(header.msg_control), header.msg_controllen, access));
    }
    const u64 room = count * sizeof(mmsghdr);
    if (std::memcmp(given.data(), messages.data(), size) == 0) return for_structure(address, room);
    const u64 copy = copy_of(address, pages_->examine(address, room, PROT_READ).permitted_size, PROT_WRITE);
    if (copy == address) return address;
    std::memcpy(copies_.back().bytes, messages.data(), size);
    std::memcpy(copies_.back().original.data(), messages.data(), size);
    return copy;
}

}  // namespace transom::os
