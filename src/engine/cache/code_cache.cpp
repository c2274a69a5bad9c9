#include "engine/cache/code_cache.h"

#include <algorithm>
#include <limits>

#include "memory/code_source.h"
#include "support/bits.h"
#include "support/check.h"
#include "support/durable.h"
#include "support/system/system_call.h"

namespace transom::engine {

using codegen::Crossing;
using codegen::LookupTable;
using memory::guest_page_size;

namespace {

constexpr u64 most_tables = 33;
constexpr u64 tables_size = most_tables * sizeof(LookupTable);
constexpr u64 area_alignment = 1 << 16;
// Emptying the cache costs translating the live code again, so there must be more garbage than that.
constexpr u64 tolerated_garbage = 1 << 20;
// Walking this many still takes less time than one miss.
constexpr u32 most_entries_in_bucket = 16;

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

CodeCache::CodeCache(codegen::Backend& backend, const ir::StateLayout& layout, u64 size, i32 hot_threshold)
    : patcher_(backend), geometry_(backend.geometry()), hot_threshold_(hot_threshold) {
    const u64 fixed_size = align_up(geometry_.runtime_size + tables_size, area_alignment);
    const u64 sixteenth = std::min(align_up(size / 16, area_alignment),
                                   align_down((geometry_.jump_reach - fixed_size) / 16, area_alignment));
    const u64 region_count = 12 * sixteenth / smallest_region;
    const u64 exit_count = 2 * sixteenth / geometry_.exit_stub_size;
    const u64 records_size = filter_words * sizeof(u64) + most_images * sizeof(ImageSlot) + 16 * sixteenth +
                             region_count * sizeof(Region) + exit_count * sizeof(Exit);
    const bool is_executable = map_memory(fixed_size + 16 * sixteenth, records_size);

    Area rest{.next = memory_.data()};
    const auto carve = [&rest](u64 bytes) { return Area{rest.next, rest.take(bytes), rest.next}; };
    backend.start(layout, rest.take(fixed_size));
    tables_ = reinterpret_cast<LookupTable*>(memory_.data() + geometry_.runtime_size);
    exit_stubs_ = carve(2 * sixteenth);
    indirect_entries_ = carve(sixteenth);
    area_of(Tier::Hot).code = carve(4 * sixteenth);
    area_of(Tier::Cold).code = carve(8 * sixteenth);
    counters_ = carve(sixteenth);  // Last, as the only part that generated code writes.
    if (!is_executable) split_into_views();
    backend.publish_code(memory_.data(), geometry_.runtime_size);

    rest.next = records_.data();
    entry_filter_ = reinterpret_cast<u64*>(rest.take(filter_words * sizeof(u64)));
    images_ = reinterpret_cast<ImageSlot*>(rest.take(most_images * sizeof(ImageSlot)));
    translations_ = carve(16 * sixteenth);
    regions_ = array_in<Region>(rest.take(region_count * sizeof(Region)), region_count);
    exits_ = array_in<Exit>(rest.next, exit_count);
    area_of(Tier::Hot).regions = regions_.first(region_count / 3);
    area_of(Tier::Cold).regions = regions_.subspan(region_count / 3);
    add_table();
}

u8 CodeCache::add_table() {
    auto& miss_code = tables_[table_count_].miss_code;
    patcher_.write_lookup_miss(writable(miss_code.data()), writable(runtime()));
    patcher_.publish_code(miss_code.data(), miss_code.size());
    return table_count_++;
}

void CodeCache::prepare_table(guest::Mode mode) {
    if (table_numbers_[mode] != 0 || table_count_ == most_tables) return;
    // Even a short run would take two faults on most of its pages, to read and then to write.
    const u64 start = align_down(reinterpret_cast<u64>(writable(&tables_[table_count_])), host_page_size());
    system_call(SYS_madvise, start, sizeof(LookupTable), MADV_POPULATE_WRITE);
    table_numbers_[mode] = add_table();
}

Region CodeCache::region_at(u64 host_address) {
    const ImageSlot* const slot = image_at(host_address);
    if (!slot) return own_region_at(host_address);
    return slot->image.region(slot->image.record_at(host_address - slot->start), slot->guest_start);
}

Region& CodeCache::own_region_at(u64 host_address) {
    const auto* const address = reinterpret_cast<const u8*>(host_address);
    TierArea& tier = area_of(area_of(Tier::Hot).code.contains(address) ? Tier::Hot : Tier::Cold);
    check(tier.code.contains(address), "generated code stopped outside any region");
    const auto regions = tier.regions.first(tier.region_count.load(std::memory_order_acquire));
    return std::ranges::partition_point(regions, [&](const Region& region) { return region.code <= address; })[-1];
}

Key CodeCache::target_of_exit(u64 stub) const {
    const ImageSlot* const slot = image_at(stub);
    return slot ? target_of_stub(*slot, stub) : exits_[exit_of_stub(stub)].target;
}

std::optional<Key> CodeCache::target_if_exit(u64 stub) const {
    const auto is_stub_among = [&](const u8* first, u64 count) {
        const u64 distance = stub - reinterpret_cast<u64>(first);
        return distance % geometry_.exit_stub_size == 0 && distance / geometry_.exit_stub_size < count;
    };
    const ImageSlot* const slot = image_at(stub);
    if (!slot) return is_stub_among(stub_of(1), exit_count_ - 1) ? std::optional(target_of_exit(stub)) : std::nullopt;
    const DiskImage::Trailer& trailer = slot->image.trailer();
    const bool is_valid = is_attached(*slot) && is_stub_among(slot->image.at(trailer.stubs), trailer.stub_sites.count);
    return is_valid ? std::optional(target_of_stub(*slot, stub)) : std::nullopt;
}

bool CodeCache::is_near(u64 address) const {
    return std::max(address, memory_.end()) - std::min(address, memory_.start()) < geometry_.guest_reach;
}

// Images are linked to each other too, so they all share one window, which lies mostly below the cache.
AddressRange CodeCache::linkable_range() const {
    const u64 lowest = memory_.end() - std::min(geometry_.guest_reach, geometry_.jump_reach);
    return {lowest, std::min(lowest + geometry_.jump_reach, memory_.start() + geometry_.guest_reach)};
}

CodeCache::Entry& CodeCache::entry_for(Key key) {
    if (entries_.size() == entries_for_filter && !entries_.find(key)) {
        for (const auto& bucket : entries_.buckets()) add_to_filter(bucket.key.pc);
    }
    Entry& entry = entries_[key];
    if (entries_.size() > entries_for_filter) add_to_filter(key.pc);
    return entry;
}

CodeCache::Entry* CodeCache::known_entry(Key key) {
    const bool is_ruled_out = entries_.size() > entries_for_filter && (filter_word(key.pc) >> key.pc % 64 & 1) == 0;
    return is_ruled_out ? nullptr : entries_.find(key);
}

CodeCache::Entry* CodeCache::find_entry(Key key) {
    Entry* const entry = known_entry(key);
    return entry && entry->code ? entry : adopt(key);
}

const u8* CodeCache::find(Key key) {
    const Entry* const entry = find_entry(key);
    return entry ? at(entry->code) : nullptr;
}

bool CodeCache::is_hot(Key key) {
    const Entry* const entry = find_entry(key);
    return entry && (entry->owner == Entry::hot_image || area_of(Tier::Hot).code.contains(at(entry->code)));
}

std::optional<Region> CodeCache::cold_region(Key key) {
    const Entry* const entry = known_entry(key);
    if (entry && entry->cold && region(entry->cold).is_alive) return region(entry->cold);
    const auto [attached, saved] = saved_entry(key);
    if (!saved || !saved->cold) return std::nullopt;
    const ImageSlot& slot = *attached->slot;
    return slot.image.region(slot.image.record(saved->cold), slot.guest_start);
}

bool CodeCache::has_room_for(const Translation& translation) const {
    const Translation::Parts parts = translation.parts();
    const TierArea& tier = tiers_[static_cast<u8>(translation.tier)];
    const u64 start = code_start(translation.tier, reinterpret_cast<u64>(tier.code.next), geometry_);
    return start + parts.code.size() <= reinterpret_cast<u64>(tier.code.end) &&
           tier.region_count < tier.regions.size() && exit_count_ + parts.exits.size() <= exits_.size() &&
           counters_.room() >= translation.counter_count() * sizeof(i32) &&
           translations_.room() >= translation.size() && indirect_entries_.room() >= 2 * smallest_region;
}

SavedRegion CodeCache::saved_region(const Region& region, u64 guest_start) const {
    SavedRegion saved{
        region,
        {reinterpret_cast<u64>(region.code), region.pc, reinterpret_cast<u64>(region.counters), memory_.start()}};
    saved.region.pc -= guest_start;
    return saved;
}

Region* CodeCache::install(const SavedRegion& saved, u64 guest_start) {
    const Translation& translation = *saved.region.translation;
    const Translation::Parts parts = translation.parts();
    const u64 pc = guest_start + saved.region.pc;
    const bool is_hot = translation.tier == Tier::Hot;
    TierArea& tier = area_of(translation.tier);
    const u64 start = code_start(translation.tier, reinterpret_cast<u64>(tier.code.next), geometry_);
    auto* const code = reinterpret_cast<u8*>(start);
    std::memcpy(writable(code), saved.region.code, parts.code.size());
    const codegen::Placement placement{start, pc, reinterpret_cast<u64>(counters_.next), memory_.start()};
    if (!patcher_.relocate(writable(code), parts.relocations, saved.placement, placement)) return nullptr;
    tier.code.next = code + parts.code.size();
    installed_bytes_ += translation.size();

    const std::span<const u8> record = translation.bytes_without_code();
    Region& region = tier.regions[tier.region_count];
    region = {.translation = static_cast<Translation*>(
                  std::memcpy(translations_.take(record.size()), record.data(), record.size())),
              .pc = pc,
              .code = code,
              .entry_limit = hot_threshold_ + (saved.region.counters ? saved.region.entry_count() : 0),
              .is_alive = true,
              .can_revive = true};
    if (is_hot) {
        patcher_.write_indirect_entry(writable(code) - geometry_.indirect_entry_size, pc, false);
    } else {
        const u64 size = translation.counter_count() * sizeof(i32);
        region.counters = reinterpret_cast<i32*>(counters_.take(size));
        if (saved.region.counters) std::memcpy(region.counters, saved.region.counters, size);
        region.counters[0] = hot_threshold_;
    }
    tier.region_count.store(tier.region_count + 1, std::memory_order_release);

    // Other tasks can reach the code once it has an entry, so that comes last.
    const u32 first_exit = exit_count_;
    for (const Crossing& exit : parts.exits) add_exit(region, exit);
    u8* const first_byte = is_hot ? code - geometry_.indirect_entry_size : code;
    patcher_.publish_code(first_byte, tier.code.next - first_byte);
    patcher_.publish_code(stub_of(first_exit), stub_of(exit_count_) - stub_of(first_exit));
    index_pages(region);
    for (const Crossing& entry : parts.entries) {
        add_entry(region, entry, is_hot && entry.offset == 0 ? offset_of(code) - geometry_.indirect_entry_size : 0);
    }
    for (u32 exit = first_exit; exit < exit_count_; ++exit) {
        if (exits_[exit].target == region.key()) link(exit);
    }
    return &region;
}

void CodeCache::add_exit(const Region& region, Crossing crossing) {
    const u32 exit = exit_count_++;
    const GuestSpan span = region.translation->parts().spans.back();
    const bool is_seam = region.counters && crossing.pc == span.start + i64{span.size};
    exits_[exit] = {region.key_of(crossing), offset_of(region.code) + crossing.offset, unlinked, is_seam};
    const u8* const destination = find(exits_[exit].target) ? note_linked(exit) : note_unlinked(exit);
    patcher_.patch_jump(writable(at(exits_[exit].site)), writable(destination));
}

void CodeCache::add_entry(const Region& region, Crossing crossing, u32 indirect) {
    const Key key = region.key_of(crossing);
    if (crossing.offset != 0 && is_hot(key)) return;
    find_entry(key);
    Entry& entry = entry_for(key);
    if (entry.is_adopted()) adopt_incoming(key, entry);
    remove_from_lookup(key, entry);
    if (entry.owner && !entry.code) this->region(entry.owner).can_revive = false;
    entry.code = offset_of(region.code) + crossing.offset;
    entry.indirect = indirect;
    entry.owner = number_of(region);
    if (region.counters) entry.cold = entry.owner;
    for (u32 exit = entry.incoming; exit != 0; exit = exits_[exit].next_incoming) patch(exit, at(entry.code));
}

void CodeCache::patch(u32 exit, const u8* destination) {
    if (exits_[exit].site == 0) return;
    patcher_.patch_jump(writable(at(exits_[exit].site)), writable(destination));
    patcher_.publish_code(at(exits_[exit].site), geometry_.jump_size);
}

void CodeCache::link_exit(u64 stub, Key key) {
    const ImageSlot* const slot = image_at(stub);
    if (!slot && exits_[exit_of_stub(stub)].is_seam) delay_promotion(key);
    if (!slot) return link(exit_of_stub(stub));
    Attached& attached = attached_.upper_bound(slot->guest_start)->second;
    if (const u32 exit = adopt_exit(attached, site_of_stub(*slot, stub), key)) link(exit);
}

// The second half of a loop is translated before its head, which at first is part of the code before the loop. It would
// become hot first too, and hot code that is entered in the middle of its loop is worse. A quarter more lets the head
// win even if the loop has only a few rounds.
void CodeCache::delay_promotion(Key key) {
    const u32 cold = entries_.find(key)->cold;
    if (cold == 0 || region(cold).entry_count() != 0 || std::cmp_not_equal(region(cold).entry_limit, hot_threshold_))
        return;
    const i32 delay = std::min(hot_threshold_ / 4, std::numeric_limits<i32>::max() - hot_threshold_);
    region(cold).entry_limit += delay;
    region(cold).counters[0] += delay;
}

u8* CodeCache::note_linked(u32 exit) {
    Entry& entry = *entries_.find(exits_[exit].target);
    exits_[exit].next_incoming = std::exchange(entry.incoming, exit);
    return at(entry.code);
}

u8* CodeCache::note_unlinked(u32 exit) {
    exits_[exit].next_incoming = unlinked;
    patcher_.write_exit_stub(writable(stub_of(exit)), writable(runtime()));
    return stub_of(exit);
}

void CodeCache::link(u32 exit) {
    if (exits_[exit].next_incoming == unlinked) patch(exit, note_linked(exit));
}

void CodeCache::unlink(u32 exit) {
    u8* const stub = note_unlinked(exit);
    patcher_.publish_code(stub, geometry_.exit_stub_size);
    patch(exit, stub);
}

void CodeCache::chain(u8* indirect_entry, const u8* otherwise) {
    patcher_.chain_indirect_entry(writable(indirect_entry), writable(otherwise));
    patcher_.publish_code(indirect_entry, geometry_.indirect_entry_size);
}

// Gives its offset, or 0 if there is no room.
u32 CodeCache::add_indirect_entry(u64 pc, const u8* code) {
    // It ends where code may start, like one in front of a region, and a jump follows.
    const u64 padded = align_up(geometry_.indirect_entry_size, geometry_.code_alignment);
    const u64 jump = align_up(geometry_.jump_size, geometry_.code_alignment);
    if (indirect_entries_.room() < padded + jump) return 0;
    u8* const check = indirect_entries_.take(padded + jump) + padded - geometry_.indirect_entry_size;
    patcher_.write_indirect_entry(writable(check), pc, false);
    patcher_.write_jump(writable(check) + geometry_.indirect_entry_size, writable(code));
    patcher_.publish_code(check, geometry_.indirect_entry_size + geometry_.jump_size);
    return offset_of(check);
}

u32 CodeCache::entries_in_bucket(u32 first, u32 unless) {
    u32 count = 0;
    for (const u32* next = &first; next && *next; next = next_in_bucket_.find(*next), ++count) {
        if (*next == unless) return 0;
    }
    return count;
}

// A bucket is a chain, newest first, which starts afresh when it is full. An entry in an image always leads on to a
// miss, since writing to it would cost a copy of its page.
void CodeCache::add_to_lookup(Key key) {
    const auto is_own = [&](const u8* code) { return reinterpret_cast<u64>(code) - memory_.start() < memory_.size(); };
    Entry& entry = *entries_.find(key);
    const u8 number = table_numbers_[key.mode];
    if (number == 0) return;
    u8* const table = tables_[number].miss_code.data();
    std::atomic<i32>& bucket = writable(tables_)[number].entries[LookupTable::index(key.pc)];
    u8* previous = table + bucket.load(std::memory_order_relaxed);
    if (previous != table) {
        // Several tasks may have missed it at once.
        const u32 count = entries_in_bucket(offset_of(previous), entry.indirect);
        if (count == 0) return;
        if (count == most_entries_in_bucket) previous = table;
    }
    if (!entry.indirect || (previous != table && !is_own(at(entry.indirect)))) {
        const u32 indirect = add_indirect_entry(key.pc, at(entry.code));
        if (!indirect) return;
        entry.indirect = indirect;
    }
    if (previous != table || next_in_bucket_.find(entry.indirect))
        next_in_bucket_[entry.indirect] = previous != table ? offset_of(previous) : 0;
    if (is_own(at(entry.indirect))) chain(at(entry.indirect), previous);
    bucket.store(static_cast<i32>(at(entry.indirect) - table), std::memory_order_release);
}

void CodeCache::remove_from_lookup(Key key, const Entry& entry) {
    if (entry.indirect) writable(tables_)[table_numbers_[key.mode]].entries[LookupTable::index(key.pc)] = 0;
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
        const Key key = region.key_of(crossing);
        if (Entry& entry = entry_for(key); entry.owner == number_of(region)) withdraw(key, entry);
    }
}

void CodeCache::withdraw(Key key, Entry& entry) {
    remove_from_lookup(key, entry);
    entry.code = 0;
    if (entry.is_adopted()) entry.owner = entry.indirect = 0;
    while (const u32 exit = entry.incoming) {
        entry.incoming = exits_[exit].next_incoming;
        unlink(exit);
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

bool CodeCache::was_withdrawn(Key key) {
    const Entry* const entry = known_entry(key);
    return entry && entry->owner && !entry->code;
}

Region* CodeCache::dormant_region(Key key) {
    Region* const last = was_withdrawn(key) ? &region(entries_.find(key)->owner) : nullptr;
    return last && last->can_revive ? last : nullptr;
}

// Its exits have followed their targets all along.
void CodeCache::revive(Region& region) {
    region.is_alive = true;
    discarded_bytes_ -= region.translation->size();
    for (const Crossing& crossing : region.translation->parts().entries) {
        const Key key = region.key_of(crossing);
        if (find_entry(key)) continue;
        Entry& entry = entry_for(key);
        if (entry.owner == number_of(region)) entry.code = offset_of(region.code) + crossing.offset;
    }
}

void CodeCache::close() {
    for (LookupTable& table : std::span(writable(tables_), table_count_).subspan(1)) {
        for (std::atomic<i32>& bucket : table.entries) bucket.store(0, std::memory_order_relaxed);
    }
}

void CodeCache::repair() {
    for (ImageSlot& slot : image_slots()) {
        if (slot.size.exchange(0) != 0) Pages::adopt(slot.image.at(0), slot.image.size());
    }
    abandon(childs_views_);
    abandon(attached_);
    abandon(detached_);
    abandon(entries_);
    abandon(next_in_bucket_);
    abandon(pages_);
    abandon(page_users_);
    clear();
}

void CodeCache::clear() {
    std::fill(counters_.start, counters_.next, 0);
    for (Area* area : {&counters_, &indirect_entries_, &translations_, &tiers_[0].code, &tiers_[1].code}) {
        area->next = area->start;
    }
    for (TierArea& tier : tiers_) tier.region_count = 0;
    exit_count_ = 1;
    if (entries_.size() > entries_for_filter) std::fill_n(entry_filter_, filter_words, 0);
    entries_.clear();
    next_in_bucket_.clear();
    pages_.clear();
    page_users_.resize(1);
    installed_bytes_ = discarded_bytes_ = 0;
}

}  // namespace transom::engine
