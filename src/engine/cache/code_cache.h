// The translations of one address space, in executable memory: placing, linking, finding and discarding them.
//
// Memory is only ever appended to, and is reused by emptying the whole cache. Everything here needs the address space's
// lock, except what a running task calls about the code that it has just left.
#pragma once

#include <atomic>
#include <map>
#include <optional>

#include "codegen/backend.h"
#include "engine/disk/disk_image.h"
#include "support/flat_map.h"
#include "support/system/twin_views.h"

namespace transom::engine {

class CodeCache {
public:
    // Ends the process, with a message, if the host does not grant the memory.
    CodeCache(codegen::Backend& backend, const ir::StateLayout& layout, u64 size, i32 hot_threshold);

    // For running tasks.
    bool contains(u64 host_address) const {
        return host_address - memory_.start() < memory_.size() || image_at(host_address);
    }
    Region region_at(u64 host_address);
    Key target_of_exit(u64 stub) const;
    const codegen::LookupTable* table(guest::Mode mode) const { return &tables_[table_numbers_[mode]]; }
    const codegen::LookupTable* empty_table() const { return tables_; }

    // Comes before a task first runs in a mode.
    void prepare_table(guest::Mode mode);
    bool has_table(guest::Mode mode) const { return table_numbers_[mode] != 0; }
    // Like target_of_exit(), for any number at all.
    std::optional<Key> target_if_exit(u64 stub) const;
    const u8* runtime() const { return memory_.data(); }
    bool is_near(u64 address) const;
    AddressRange range() const { return {memory_.start(), memory_.end()}; }
    AddressRange linkable_range() const;
    const u8* find(Key key);
    bool is_hot(Key key);
    // The region that has counted what happens from this address on.
    std::optional<Region> cold_region(Key key);

    bool has_room_for(const Translation& translation) const;
    // Makes a copy, with the profile if there is one. Null if its guest code is out of reach.
    Region* install(const SavedRegion& saved, u64 guest_start);
    SavedRegion saved_region(const Region& region, u64 guest_start) const;
    // Both need a target that has been found.
    void link_exit(u64 stub, Key key);
    void add_to_lookup(Key key);

    // Whether the host forbids writable code. No image can be attached then.
    bool has_two_views() const { return static_cast<bool>(writable_view_); }
    // These bracket a fork, which must not be made if the first finds no memory.
    [[nodiscard]] bool begin_fork();
    void end_fork(bool is_child);

    // The image must be near, and stay mapped until it is forgotten. Fails if there are too many.
    bool attach(const DiskImage& image, u64 guest_start, u64 guest_size);

    // After these, tasks may still be in the code, or return to it.
    void detach(u64 guest_start);
    void discard_region_at(u64 host_address) { discard(own_region_at(host_address)); }
    bool discard(u64 start, u64 end);
    bool is_mostly_garbage() const;
    bool was_withdrawn(Key key);
    // The discarded region that this key last led to, if any. It may be revived if its guest code is still the same.
    Region* dormant_region(Key key);
    void revive(Region& region);
    // Makes every lookup miss.
    void close();
    // No task may be in a detached image.
    void forget_detached();
    // No task may be running, and no image attached.
    void clear();
    // The same after a task was killed in the midst of any of these calls. Unmaps the images, too.
    void repair();

private:
    // A stretch of memory that is handed out from the front.
    struct Area {
        u8* start = nullptr;
        u8* next = nullptr;
        u8* end = nullptr;

        u64 room() const { return end - next; }
        bool contains(const u8* address) const { return address >= start && address < end; }
        u8* take(u64 size) { return std::exchange(next, next + size); }
    };
    struct TierArea {
        Area code;
        std::span<Region> regions;  // In the order of their code.
        std::atomic<u32> region_count = 0;
    };
    struct Entry {
        // Owners that are no region of the cache's own.
        static constexpr u32 cold_image = ~u32{0};
        static constexpr u32 hot_image = cold_image - 1;

        u32 code = 0;      // An offset, like the next; 0 for none.
        u32 indirect = 0;  // Its indirect entry.
        u32 incoming = 0;  // The first of the exits that are linked to it.
        u32 owner = 0;     // Stays when the region is discarded, as does `indirect`.
        u32 cold = 0;

        bool is_adopted() const { return owner >= hot_image; }
    };
    struct Exit {
        Key target;
        u32 site;                // 0 once its image is detached.
        u32 next_incoming : 31;  // Or `unlinked`.
        u32 is_seam : 1 = 0;     // Cold code goes straight on here.
    };
    struct PageUser {
        u32 region;
        u32 next;
    };
    // What running tasks need of an image. The slot is free while its size is 0.
    struct ImageSlot {
        std::atomic<u64> start;
        std::atomic<u64> size;
        DiskImage image;
        u64 guest_start;
    };
    struct Attached {
        ImageSlot* slot;
        std::vector<Key> keys;  // Of the adopted entries.
        std::vector<u32> exits;
    };
    struct SavedEntry {
        Attached* attached;
        const DiskImage::Entry* entry;
    };
    static constexpr u32 unlinked = ~u32{0} >> 1;
    static constexpr u64 smallest_region = 64;
    static constexpr size_t most_images = 1024;
    static constexpr size_t filter_words = 1 << 15;
    // A smaller table stays in the processor's cache, and a short run should not touch the filter's pages.
    static constexpr size_t entries_for_filter = 4096;
    // Images lie on either side of the cache.
    static constexpr u64 offset_of_cache = u64{1} << 31;

    u32 offset_of(const u8* code) const { return reinterpret_cast<u64>(code) - memory_.start() + offset_of_cache; }
    u8* at(u32 offset) const { return reinterpret_cast<u8*>(memory_.start() - offset_of_cache + offset); }
    u8* stub_of(u32 exit) const { return exit_stubs_.start + u64{exit} * geometry_.exit_stub_size; }
    u32 exit_of_stub(u64 stub) const {
        return (stub - reinterpret_cast<u64>(exit_stubs_.start)) / geometry_.exit_stub_size;
    }
    // Numbers start at 1.
    u32 number_of(const Region& region) const { return &region - regions_.data() + 1; }
    Region& region(u32 number) { return regions_[number - 1]; }
    TierArea& area_of(Tier tier) { return tiers_[static_cast<u8>(tier)]; }

    // Where code or a lookup table is written. A back end works out distances, so it is given all addresses this way.
    template <typename T>
    T* writable(T* address) const {
        return reinterpret_cast<T*>(reinterpret_cast<u64>(address) + distance_to_writable_);
    }
    // False if the memory is not executable yet, and must be split.
    bool map_memory(u64 size, u64 records_size);
    void split_into_views();
    TwinViews copy_of_code() const;
    void move_to(TwinViews views);

    Region& own_region_at(u64 host_address);
    Entry& entry_for(Key key);
    Entry* known_entry(Key key);
    void add_to_filter(u64 pc) { filter_word(pc) |= u64{1} << pc % 64; }
    u64& filter_word(u64 pc) { return entry_filter_[pc / 64 % filter_words]; }
    // Null unless it has code.
    Entry* find_entry(Key key);
    void add_entry(const Region& region, codegen::Crossing crossing, u32 indirect);
    u32 add_indirect_entry(u64 pc, const u8* code);
    void add_exit(const Region& region, codegen::Crossing crossing);
    void discard(Region& region);
    // These two give the exit's new destination, to which it has yet to be pointed.
    u8* note_linked(u32 exit);
    u8* note_unlinked(u32 exit);
    void link(u32 exit);
    void delay_promotion(Key key);
    void unlink(u32 exit);
    void patch(u32 exit, const u8* destination);
    void chain(u8* indirect_entry, const u8* otherwise);
    void withdraw(Key key, Entry& entry);
    u8 add_table();
    // 0 if that indirect entry is among them.
    u32 entries_in_bucket(u32 first, u32 unless);
    void remove_from_lookup(Key key, const Entry& entry);
    void index_pages(const Region& region);
    bool discard_users(u32& first_user, u64 start, u64 end);

    std::span<ImageSlot> image_slots() const { return {images_, image_count_}; }
    const ImageSlot* image_at(u64 host_address) const;
    SavedEntry saved_entry(Key key);
    Entry* adopt(Key key);
    u32 adopt_exit(Attached& attached, u32 site, Key target);
    void adopt_incoming(Key key, Entry& entry);
    bool is_attached(const ImageSlot& slot) const;
    u32 site_of_stub(const ImageSlot& slot, u64 stub) const;
    Key target_of_stub(const ImageSlot& slot, u64 stub) const;

    const codegen::Patcher& patcher_;
    const codegen::Geometry geometry_;
    const i32 hot_threshold_;
    Pages memory_;
    Pages records_;
    Pages writable_view_;
    u64 distance_to_writable_ = 0;
    TwinViews childs_views_;  // During a fork.
    codegen::LookupTable* tables_ = nullptr;
    // The first table stays empty. It also serves a mode that comes too late to get its own.
    std::array<u8, key_mode_count> table_numbers_{};
    u8 table_count_ = 0;
    Area counters_;
    Area exit_stubs_;
    Area indirect_entries_;
    Area translations_;
    std::array<TierArea, 2> tiers_;
    std::span<Region> regions_;
    std::span<Exit> exits_;
    u32 exit_count_ = 1;
    ImageSlot* images_ = nullptr;
    std::atomic<size_t> image_count_ = 0;
    std::map<u64, Attached> attached_;  // By the end of their guest code.
    std::vector<ImageSlot*> detached_;

    FlatMap<Entry, Key> entries_;
    // A bit for each guest address, modulo its size, that may have an entry. Most that the translators ask about have
    // none, and they ask about neighbours in turn, so this spares a cache miss for each.
    u64* entry_filter_ = nullptr;
    FlatMap<u32> next_in_bucket_;  // For indirect entries that have ever led on to another.
    FlatMap<u32> pages_;           // The first of the users of each guest page.
    std::vector<PageUser> page_users_{1};
    u64 installed_bytes_ = 0;
    u64 discarded_bytes_ = 0;
};

}  // namespace transom::engine
