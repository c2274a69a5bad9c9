#include "engine/code_cache.h"

#include <algorithm>

#include "memory/code_source.h"
#include "support/bits.h"
#include "support/check.h"

namespace transom::engine {

using codegen::Crossing;
using codegen::LookupTable;
using memory::guest_page_size;

namespace {

constexpr u64 tables_size = (key_mode_count + 1) * sizeof(LookupTable);
constexpr u64 area_alignment = 1 << 16;
constexpr u64 hot_alignment = 32;
constexpr u64 smallest_region = 64;
// Emptying the cache costs translating the live code again, so there must be more garbage than that.
constexpr u64 tolerated_garbage = 1 << 20;

template <typename T>
std::span<T> array_in(u8* start, u64 count) {
    return {reinterpret_cast<T*>(start), count};
}

bool was_made_from(const Region& region, u64 start, u64 end) {
    const auto spans = region.translation->parts().spans;
    return std::any_of(spans.begin(), spans.end(), [&](const GuestSpan& span) {
        return region.pc + span.start < end && start < region.pc + span.start + span.size;
    });
}

}  // namespace

CodeCache::CodeCache(codegen::Backend& backend, const ir::StateLayout& layout, u64 size)
    : backend_(backend), geometry_(backend.geometry()) {
    const u64 sixteenth = align_up(size / 16, area_alignment);
    const u64 fixed_size = align_up(geometry_.runtime_size + tables_size, area_alignment);
    const u64 region_count = 12 * sixteenth / smallest_region;
    const u64 exit_count = 2 * sixteenth / geometry_.exit_stub_size;
    memory_ = Pages(fixed_size + 16 * sixteenth, PROT_READ | PROT_WRITE | PROT_EXEC, Pages::Placement::NearGuest);
    records_ = Pages(16 * sixteenth + region_count * sizeof(Region) + exit_count * sizeof(Exit));
    check(memory_ && records_, "there is no address space for the code cache; try a smaller --code-cache");

    Area rest{.next = memory_.data()};
    const auto carve = [&rest](u64 bytes) { return Area{rest.next, rest.take(bytes), rest.next}; };
    backend.start(layout, rest.take(fixed_size));
    tables_ = reinterpret_cast<LookupTable*>(memory_.data() + geometry_.runtime_size);
    counters_ = carve(sixteenth);
    exit_stubs_ = carve(2 * sixteenth);
    indirect_entries_ = carve(sixteenth);
    area_of(Tier::Hot).code = carve(4 * sixteenth);
    area_of(Tier::Cold).code = carve(8 * sixteenth);

    rest.next = records_.data();
    translations_ = carve(16 * sixteenth);
    regions_ = array_in<Region>(rest.take(region_count * sizeof(Region)), region_count);
    exits_ = array_in<Exit>(rest.next, exit_count);
    area_of(Tier::Hot).regions = regions_.first(region_count / 3);
    area_of(Tier::Cold).regions = regions_.subspan(region_count / 3);
    prepare_table(key_mode_count);
}

Region* CodeCache::region_at(u64 host_address) {
    const auto* const address = reinterpret_cast<const u8*>(host_address);
    for (TierArea& tier : tiers_) {
        if (address < tier.code.start || address >= tier.code.end) continue;
        const auto regions = tier.regions.first(tier.region_count.load(std::memory_order_acquire));
        const auto after = std::partition_point(regions.begin(), regions.end(),
                                                [&](const Region& region) { return region.code <= address; });
        return after == regions.begin() ? nullptr : &after[-1];
    }
    return nullptr;
}

bool CodeCache::is_near(u64 guest_address) const {
    return std::max(guest_address, memory_.end()) - std::min(guest_address, memory_.start()) < geometry_.guest_reach;
}

const u8* CodeCache::find(u64 key) {
    const Entry* entry = entries_.find(key);
    return entry && entry->code ? at(entry->code) : nullptr;
}

bool CodeCache::is_hot(u64 key) {
    const u8* const code = find(key);
    return code >= area_of(Tier::Hot).code.start && code < area_of(Tier::Hot).code.end;
}

const Region* CodeCache::cold_region(u64 key) {
    const Entry* entry = entries_.find(key);
    return entry && entry->cold && region(entry->cold).is_alive ? &region(entry->cold) : nullptr;
}

bool CodeCache::has_room_for(const Translation& translation) const {
    const Translation::Parts parts = translation.parts();
    const TierArea& tier = tiers_[static_cast<u8>(translation.tier)];
    return tier.code.room() >= parts.code.size() + geometry_.indirect_entry_size + hot_alignment &&
           tier.region_count < tier.regions.size() && exit_count_ + parts.exits.size() <= exits_.size() &&
           counters_.room() >= (parts.branches.size() + 1) * sizeof(i32) &&
           translations_.room() >= translation.size() && indirect_entries_.room() >= 2 * smallest_region;
}

Region* CodeCache::install(const Translation& translation, u64 pc, bool is_lasting) {
    const Translation::Parts parts = translation.parts();
    const bool is_hot = translation.tier == Tier::Hot;
    TierArea& tier = area_of(translation.tier);
    // A hot region's indirect entry runs straight into it.
    const auto free = reinterpret_cast<u64>(tier.code.next);
    auto* const code = reinterpret_cast<u8*>(is_hot ? align_up(free + geometry_.indirect_entry_size, hot_alignment)
                                                    : align_up(free, geometry_.code_alignment));
    std::memcpy(code, parts.code.data(), parts.code.size());
    if (!backend_.relocate(code, parts.relocations, {pc, reinterpret_cast<u64>(counters_.next)})) return nullptr;
    tier.code.next = code + parts.code.size();
    installed_bytes_ += translation.size();

    Region& region = tier.regions[tier.region_count];
    region = {.translation = &translation, .pc = pc, .code = code, .is_alive = true, .can_revive = true};
    if (!is_lasting) {
        const u64 size = translation.size_once_installed();
        region.translation = static_cast<Translation*>(std::memcpy(translations_.take(size), &translation, size));
    }
    if (is_hot) {
        backend_.write_indirect_entry(code - geometry_.indirect_entry_size, pc);
    } else {
        region.counters = reinterpret_cast<i32*>(counters_.take((parts.branches.size() + 1) * sizeof(i32)));
        region.counters[0] = hot_threshold;
    }
    tier.region_count.store(tier.region_count + 1, std::memory_order_release);

    // Other tasks can reach the code once it has an entry, so that comes last.
    const u32 first_exit = exit_count_;
    for (const Crossing& exit : parts.exits) add_exit(region, exit);
    index_pages(region);
    for (const Crossing& entry : parts.entries) {
        add_entry(region, entry, is_hot && entry.offset == 0 ? offset_of(code) - geometry_.indirect_entry_size : 0);
    }
    for (u32 exit = first_exit; exit < exit_count_; ++exit) {
        if (exits_[exit].target == key_of(pc, translation.mode)) link(exit);
    }
    return &region;
}

void CodeCache::add_exit(const Region& region, Crossing crossing) {
    const u32 exit = exit_count_++;
    const u64 pc = region.pc + crossing.pc;
    // An address that does not fit a key is not executable, and so is the largest that does.
    const u64 target = key_of(std::min(pc, pc_of(~u64{0}) - 1), region.translation->mode);
    exits_[exit] = {target, offset_of(region.code) + crossing.offset, unlinked};
    find(target) ? link(exit) : unlink(exit);
}

void CodeCache::add_entry(const Region& region, Crossing crossing, u32 indirect) {
    const u64 key = key_of(region.pc + crossing.pc, region.translation->mode);
    if (crossing.offset != 0 && is_hot(key)) return;
    Entry& entry = entries_[key];
    remove_from_lookup(key, entry);
    if (entry.owner && !entry.code) this->region(entry.owner).can_revive = false;
    entry.code = offset_of(region.code) + crossing.offset;
    entry.indirect = indirect;
    entry.owner = number_of(region);
    if (region.counters) entry.cold = entry.owner;
    for (u32 exit = entry.incoming; exit != 0; exit = exits_[exit].next_incoming) {
        backend_.patch_jump(at(exits_[exit].site), at(entry.code));
    }
}

void CodeCache::link(u32 exit) {
    if (exits_[exit].next_incoming != unlinked) return;
    Entry& entry = *entries_.find(exits_[exit].target);
    exits_[exit].next_incoming = std::exchange(entry.incoming, exit);
    backend_.patch_jump(at(exits_[exit].site), at(entry.code));
}

void CodeCache::unlink(u32 exit) {
    u8* const stub = exit_stubs_.start + u64{exit} * geometry_.exit_stub_size;
    backend_.write_exit_stub(stub, exit);
    backend_.patch_jump(at(exits_[exit].site), stub);
    exits_[exit].next_incoming = unlinked;
}

// A bucket holds the two entries that were added last.
void CodeCache::add_to_lookup(u64 key) {
    Entry& entry = *entries_.find(key);
    if (!entry.indirect) {
        // It ends where code may start, like one in front of a region, and a jump follows.
        const u64 padded = align_up(geometry_.indirect_entry_size, geometry_.code_alignment);
        const u64 jump = align_up(geometry_.jump_size, geometry_.code_alignment);
        if (indirect_entries_.room() < padded + jump) return;
        u8* const check = indirect_entries_.take(padded + jump) + padded - geometry_.indirect_entry_size;
        backend_.write_indirect_entry(check, pc_of(key));
        backend_.write_jump(check + geometry_.indirect_entry_size, at(entry.code));
        entry.indirect = offset_of(check);
    }
    u8* const table = tables_[mode_of(key)].miss_code.data();
    std::atomic<u32>& bucket = tables_[mode_of(key)].entries[LookupTable::index(pc_of(key))];
    u8* const previous = table + bucket.load(std::memory_order_relaxed);
    if (previous == at(entry.indirect)) return;
    if (previous != table) backend_.chain_indirect_entry(previous, table);
    backend_.chain_indirect_entry(at(entry.indirect), previous);
    bucket.store(at(entry.indirect) - table, std::memory_order_release);
}

void CodeCache::remove_from_lookup(u64 key, const Entry& entry) {
    if (entry.indirect) tables_[mode_of(key)].entries[LookupTable::index(pc_of(key))] = 0;
}

void CodeCache::index_pages(const Region& region) {
    for (const GuestSpan& span : region.translation->parts().spans) {
        const u64 start = region.pc + span.start;
        for (u64 page = start / guest_page_size; page <= (start + span.size - 1) / guest_page_size; ++page) {
            u32& first = pages_[page];
            if (page_users_[first].region == number_of(region)) continue;
            page_users_.push_back({number_of(region), first});
            first = page_users_.size() - 1;
        }
    }
}

void CodeCache::discard(Region& region) {
    if (!std::exchange(region.is_alive, false)) return;
    discarded_bytes_ += region.translation->size();
    for (const Crossing& crossing : region.translation->parts().entries) {
        const u64 key = key_of(region.pc + crossing.pc, region.translation->mode);
        Entry& entry = entries_[key];
        if (entry.owner != number_of(region)) continue;
        remove_from_lookup(key, entry);
        entry.code = 0;
        while (const u32 exit = entry.incoming) {
            entry.incoming = exits_[exit].next_incoming;
            unlink(exit);
        }
    }
}

bool CodeCache::discard_users(u32& first_user, u64 start, u64 end) {
    bool found = false;
    for (u32* link = &first_user; *link != 0;) {
        Region& user = region(page_users_[*link].region);
        if (user.is_alive && was_made_from(user, start, end)) {
            discard(user);
            found = true;
        }
        if (user.is_alive || user.can_revive) {
            link = &page_users_[*link].next;
        } else {
            *link = page_users_[*link].next;
        }
    }
    return found;
}

bool CodeCache::discard(u64 start, u64 end) {
    const u64 first = start / guest_page_size;
    const u64 last = (end - 1) / guest_page_size;
    bool found = false;
    if (last - first < pages_.size()) {
        for (u64 page = first; page <= last; ++page) {
            if (u32* users = pages_.find(page)) found |= discard_users(*users, start, end);
        }
    } else {
        for (auto& [page, users] : pages_.buckets()) {
            if (page >= first && page <= last) found |= discard_users(users, start, end);
        }
    }
    return found;
}

bool CodeCache::is_mostly_garbage() const {
    return discarded_bytes_ > tolerated_garbage + 2 * (installed_bytes_ - discarded_bytes_);
}

Region* CodeCache::dormant_region(u64 key) {
    const Entry* entry = entries_.find(key);
    return entry && entry->owner && !entry->code && region(entry->owner).can_revive ? &region(entry->owner) : nullptr;
}

// Its exits have followed their targets all along.
void CodeCache::revive(Region& region) {
    region.is_alive = true;
    discarded_bytes_ -= region.translation->size();
    for (const Crossing& crossing : region.translation->parts().entries) {
        Entry& entry = entries_[key_of(region.pc + crossing.pc, region.translation->mode)];
        if (entry.owner == number_of(region)) entry.code = offset_of(region.code) + crossing.offset;
    }
}

void CodeCache::close() {
    for (auto& [key, entry] : entries_.buckets()) remove_from_lookup(key, entry);
}

void CodeCache::clear() {
    std::fill(counters_.start, counters_.next, 0);
    for (Area* area : {&counters_, &indirect_entries_, &translations_, &tiers_[0].code, &tiers_[1].code}) {
        area->next = area->start;
    }
    for (TierArea& tier : tiers_) tier.region_count = 0;
    exit_count_ = 1;
    entries_.clear();
    pages_.clear();
    page_users_.resize(1);
    installed_bytes_ = discarded_bytes_ = 0;
}

}  // namespace transom::engine
