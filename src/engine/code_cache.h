// The translations of one address space, in executable memory: placing, linking, finding and discarding them.
//
// Memory is only ever appended to, and is reused by emptying the whole cache. Everything here needs the address space's
// lock, except what a running task calls about the code that it has just left.
#pragma once

#include <atomic>

#include "codegen/backend.h"
#include "engine/translation.h"
#include "support/flat_map.h"
#include "support/pages.h"

namespace transom::engine {

struct Region {
    const Translation* translation;  // Without its relocations and code, unless it is in the disk cache.
    u64 pc;
    u8* code;
    i32* counters;
    bool is_alive;
    bool checks_itself;
    bool can_revive;  // Once discarded. Until this is false, the lists of its pages keep it.
};

class CodeCache {
public:
    // How often a cold region is entered before it is hot.
    static constexpr i32 hot_threshold = 600;

    CodeCache(codegen::Backend& backend, const ir::StateLayout& layout, u64 size);

    // For running tasks.
    bool contains(u64 host_address) const { return host_address - memory_.start() < memory_.size(); }
    Region* region_at(u64 host_address);
    u64 target_of_exit(u32 exit) const { return exits_[exit].target; }
    const codegen::LookupTable* table(guest::Mode mode) const { return &tables_[mode]; }
    const codegen::LookupTable* empty_table() const { return &tables_[key_mode_count]; }

    // Comes before a task first runs in a mode.
    void prepare_table(guest::Mode mode) { backend_.write_lookup_miss(tables_[mode].miss_code.data()); }
    bool is_near(u64 guest_address) const;
    const u8* find(u64 key);
    bool is_hot(u64 key);
    // The region that has counted what happens from this address on.
    const Region* cold_region(u64 key);

    bool has_room_for(const Translation& translation) const;
    // Copies the translation, unless `is_lasting`. Null if its guest code is out of reach.
    Region* install(const Translation& translation, u64 pc, bool is_lasting);
    // Both need a target that has been found.
    void link(u32 exit);
    void add_to_lookup(u64 key);

    // After these, tasks may still be in the code, or return to it.
    void discard(Region& region);
    bool discard(u64 start, u64 end);
    bool is_mostly_garbage() const;
    // The discarded region that this key last led to, if any. It may be revived if its guest code is still the same.
    Region* dormant_region(u64 key);
    void revive(Region& region);
    // Makes every lookup miss.
    void close();
    // No task may be running.
    void clear();

private:
    // A stretch of memory that is handed out from the front.
    struct Area {
        u8* start = nullptr;
        u8* next = nullptr;
        u8* end = nullptr;

        u64 room() const { return end - next; }
        u8* take(u64 size) { return std::exchange(next, next + size); }
    };
    struct TierArea {
        Area code;
        std::span<Region> regions;  // In the order of their code.
        std::atomic<u32> region_count = 0;
    };
    struct Entry {
        u32 code = 0;      // From the start of the cache, like the next; 0 for none.
        u32 indirect = 0;  // Its indirect entry.
        u32 incoming = 0;  // The first of the exits that are linked to it.
        u32 owner = 0;     // Stays when the region is discarded, as does `indirect`.
        u32 cold = 0;
    };
    struct Exit {
        u64 target;
        u32 site;
        u32 next_incoming;  // Or `unlinked`.
    };
    struct PageUser {
        u32 region;
        u32 next;
    };
    static constexpr u32 unlinked = ~u32{0};

    u32 offset_of(const u8* code) const { return code - memory_.data(); }
    u8* at(u32 offset) const { return memory_.data() + offset; }
    // Numbers start at 1.
    u32 number_of(const Region& region) const { return &region - regions_.data() + 1; }
    Region& region(u32 number) { return regions_[number - 1]; }
    TierArea& area_of(Tier tier) { return tiers_[static_cast<u8>(tier)]; }

    void add_entry(const Region& region, codegen::Crossing crossing, u32 indirect);
    void add_exit(const Region& region, codegen::Crossing crossing);
    void unlink(u32 exit);
    void remove_from_lookup(u64 key, const Entry& entry);
    void index_pages(const Region& region);
    bool discard_users(u32& first_user, u64 start, u64 end);

    codegen::Backend& backend_;
    const codegen::Backend::Geometry geometry_;
    Pages memory_;
    Pages records_;
    codegen::LookupTable* tables_ = nullptr;
    Area counters_;
    Area exit_stubs_;
    Area indirect_entries_;
    Area translations_;
    std::array<TierArea, 2> tiers_;
    std::span<Region> regions_;
    std::span<Exit> exits_;
    u32 exit_count_ = 1;

    FlatMap<Entry> entries_;
    FlatMap<u32> pages_;  // The first of the users of each guest page.
    std::vector<PageUser> page_users_{1};
    u64 installed_bytes_ = 0;
    u64 discarded_bytes_ = 0;
};

}  // namespace transom::engine
