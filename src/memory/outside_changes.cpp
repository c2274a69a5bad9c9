// The address space's dealings with those who change memory behind the guest's back: the kernel, at a time of its own
// choosing; other processes; and the handlers of a userfaultfd.
//
// A handler is a guest thread, which needs the lock to translate its own code. So nothing may wait for one with the
// lock held: code is touched first and translated afterwards, and the calls that handlers hear of go without the lock.
#include <mutex>

#include "memory/address_space.h"
#include "memory/foreign_writes.h"
#include "support/access/guarded_access.h"
#include "support/bits.h"

namespace transom::memory {
namespace {

u64 page_after(u64 address, u64 size) { return align_up(address + std::min(size, address_limit), guest_page_size); }

}  // namespace

void AddressSpace::keep_open(u64 address, u64 size) {
    if (address >= address_limit) return;
    const std::lock_guard guard(mutex_);
    table_.for_each(align_down(address, guest_page_size), page_after(address, size), [&](const Area& area) {
        if (area.mapping.writable()) alias(area);
    });
}

void AddressSpace::keep_writable_code_open() {
    const std::lock_guard guard(mutex_);
    keeps_writable_code_open_ = true;
    alias_writable_code_between(0, address_limit);
}

// The news stands until the translations are gone, so that other tasks wait here too.
void AddressSpace::heed_foreign_writes() {
    const std::lock_guard guard(mutex_);
    const auto is_set = [](const std::atomic<u8>& byte) { return byte != 0; };
    do {
        foreign_writes.has_news = 1;
        for (u64 place = 0; place < ForeignWrites::page_count; ++place) {
            if (is_set(foreign_writes.is_written[place]) && foreign_writes.is_written[place].exchange(0))
                forget_written_pages(place);
        }
        foreign_writes.has_news = 0;
    } while (std::ranges::any_of(foreign_writes.is_written, is_set));
}

void AddressSpace::forget_written_pages(u64 place) {
    constexpr u64 period = ForeignWrites::page_count * guest_page_size;
    table_.for_each(0, address_limit, [&](const Area& area) {
        if (!area.mapping.may_be_taken_for_code()) return;
        const u64 first = area.start + (place * guest_page_size - area.start) % period;
        for (u64 address = first; address < area.end; address += period) {
            Area page{address, address + guest_page_size, area.mapping};
            watcher_.open_all(page);
            watcher_.forget(page);
            // It no longer shows its file, so the disk cache must not speak for it.
            page.mapping.once_writable = page.mapping.has_run = true;
            record(page);
        }
    });
}

void AddressSpace::set_fault_handler(u64 address, u64 size, bool has_one) {
    const std::lock_guard guard(mutex_);
    has_fault_handlers_ = true;
    const u64 end = page_after(address, size);
    forget_brought_in(address, end);
    table_.for_each(address, end, [&](Area area) {
        if (!area.mapping.present) return;
        watcher_.open_all(area);
        watcher_.forget(area);
        area.mapping.aliased = true;
        area.mapping.has_fault_handler = has_one;
        record(area);
    });
}

bool AddressSpace::bring_in_code(u64 address) {
    if (!has_fault_handlers_ || !mapping_at(address).executable()) return false;
    u8 byte = 0;
    if (!try_copy(&byte, reinterpret_cast<const void*>(address), sizeof byte)) return false;
    const std::lock_guard guard(mutex_);
    brought_in_.insert(align_down(address, guest_page_size));
    return true;
}

void AddressSpace::forget_brought_in(u64 start, u64 end) {
    brought_in_.erase(brought_in_.lower_bound(start), brought_in_.lower_bound(end));
}

bool AddressSpace::is_ready_to_read(u64 address) {
    const Mapping mapping = table_.find(std::min(address, address_limit)).mapping;
    return (mapping.protection & PROT_READ) != 0 && !mapping.shared && !mapping.has_fault_handler;
}

bool AddressSpace::has_fault_handler_in(u64 start, u64 end) {
    bool has_one = false;
    table_.for_each(start, end, [&](const Area& area) { has_one |= area.mapping.has_fault_handler; });
    return has_one;
}

}  // namespace transom::memory
