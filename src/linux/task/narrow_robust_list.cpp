#include "linux/task/narrow_robust_list.h"

#include <linux/futex.h>

#include <atomic>

#include "linux/abi/guest_access.h"
#include "support/bits.h"
#include "support/system/pages.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// The lowest bit of a pointer says that its lock has priority inheritance.
constexpr u32 inherits = 1;

struct Head {
    u32 first;
    u32 distance_to_lock;
    u32 pending;
};

// Null if there is no room. The heads' copies, which are twice as long, follow those of the locks.
u8* shadow() {
    static constinit std::atomic<u8*> shared = nullptr;
    if (!shared) {
        Pages pages(u64{12} << 30);
        if (u8* none = nullptr; shared.compare_exchange_strong(none, pages.data())) pages.release();
    }
    return shared;
}

}  // namespace

void NarrowRobustList::set_head(u32 address) {
    if (is_shown_) system_call(SYS_set_robust_list, nullptr, sizeof(robust_list_head));
    head_ = address;
    is_shown_ = false;
}

void NarrowRobustList::renew() {
    const std::optional<Head> head = read_guest<Head>(head_);
    if (!head || (head->first == head_ && head->pending == 0 && !is_shown_)) return;
    u8* const locks = shadow();
    if (!locks) return;
    const auto copy_of = [&](u32 entry) {
        return locks + static_cast<u32>((entry & ~inherits) + head->distance_to_lock);
    };
    u8* const own_head = locks + (u64{4} << 30) + 2 * u64{head_};

    u8* link = own_head;
    u32 entry = head->first;
    for (int count = 0; (entry & ~inherits) != head_ && count < ROBUST_LIST_LIMIT; ++count) {
        write_unaligned(link, copy_of(entry) + (entry & inherits));
        link = copy_of(entry);
        entry = read_guest<u32>(entry & ~inherits).value_or(head_);
    }
    write_unaligned(link, own_head);
    write_unaligned(own_head + offsetof(robust_list_head, futex_offset), -to_register(locks));
    write_unaligned(own_head + offsetof(robust_list_head, list_op_pending),
                    head->pending ? copy_of(head->pending) + (head->pending & inherits) : nullptr);
    if (!std::exchange(is_shown_, true)) system_call(SYS_set_robust_list, own_head, sizeof(robust_list_head));
}

}  // namespace transom::os
