// Finding a batch's entries in the queue. operations.cpp converts them.
#include "linux/calls/ring/batch.h"

#include "linux/abi/guest_access.h"
#include "support/system/system_call.h"

namespace transom::os::ring {

Batch::Batch(const Call& call, const Ring& ring, u32 limit) : call_(call), ring_(ring) {
    const u32 head = read_guest<u32>(ring.queue + ring.head_offset).value_or(0);
    const u32 tail = read_guest<u32>(ring.queue + ring.tail_offset).value_or(head);
    for (const u32 count = std::min({limit, tail - head, ring.entry_count}); size_ < count; ++size_) {
        if (const std::optional<u64> address = address_of_entry(head + size_)) prepare_entry(*address);
        if (is_cut_short_) return;
    }
}

// Nothing for a bad index, which the kernel drops.
std::optional<u64> Batch::address_of_entry(u32 position) const {
    std::optional<u32> index = position & (ring_.entry_count - 1);
    if (!(ring_.flags & has_no_order)) index = read_guest<u32>(ring_.queue + ring_.order_offset + *index * sizeof(u32));
    if (!index || *index >= ring_.entry_count) return std::nullopt;
    return ring_.entries + *index * sizeof(Entry) * (ring_.flags & has_long_entries ? 2 : 1);
}

void Batch::prepare_entry(u64 address) {
    const std::optional<Entry> original = read_guest<Entry>(address);
    // The guest may submit one entry twice.
    if (!original || std::ranges::count(changes_, address, &Change::address) != 0) return;
    Entry entry = *original;
    const Outcome outcome = convert(entry);
    is_cut_short_ = outcome == call_postponed;
    if (is_cut_short_) return;
    if (outcome) entry = entry_with_result(*original, *outcome);
    if (entry == *original) return;
    const bool opens = original->operation == Operation::Open || original->operation == Operation::OpenHow;
    changes_.push_back({size_, address, *original, entry, opens ? static_cast<int>(outcome.value_or(-1)) : -1});
    write_guest(address, entry);
}

// An older kernel can only be made to succeed with 0, or to fail with EINVAL.
Entry Batch::entry_with_result(const Entry& original, i64 result) const {
    constexpr u8 kept_flags = Entry::drains | Entry::links | Entry::links_hard | Entry::skips_success;
    constexpr u32 has_chosen_result = 1;
    Entry entry{.flags = static_cast<u8>(original.flags & kept_flags), .user_data = original.user_data};
    if (ring_.features & has_bundles) {
        entry.options = has_chosen_result;
        entry.length = static_cast<u32>(result);
    } else if (result != 0) {
        entry.operation = Operation{0xff};
    }
    return entry;
}

// Another thread may already have filled an entry again.
void Batch::restore(u32 taken) const {
    for (const Change& change : changes_) {
        if (read_guest<Entry>(change.address) == change.changed) write_guest(change.address, change.original);
        if (change.number >= taken && change.opened >= 0) system_call(SYS_close, change.opened);
    }
}

u64 Batch::keep_bytes(const void* bytes, size_t size) {
    const auto* const first = static_cast<const u8*>(bytes);
    return to_register(copies_.emplace_back(first, first + size).data());
}

u64 Batch::keep_path(u64 guest_address, const HostPath& path) {
    const std::optional<std::string>& text = path.text();
    if (!text || text == read_guest_string(guest_address, text->size() + 1)) return guest_address;
    return keep_bytes(text->c_str(), text->size() + 1);
}

}  // namespace transom::os::ring
