// The saved translations of one stretch of guest code, linked to each other and ready to run where they are mapped.
//
// An image holds a copy of the back end's shared routines, hot code, cold code and exit stubs; from the next page on,
// profile counters, tables and translation records; and last a trailer that says where they all are.
#pragma once

#include "engine/translate/translation.h"

namespace transom::engine {

class DiskImage {
public:
    // The checksum is chained over pieces of this size, so that neither writer nor reader needs more memory.
    static constexpr u64 piece_size = 64 << 10;
    // Huge pages can map a file only at their own alignment, and where the page cache holds one in a single piece.
    static constexpr u64 huge_page_size = 2 << 20;
    static constexpr u64 largest_size = 1 << 30;

    // Offsets count from the start of the image, and numbers from 1.
    struct Record {
        u32 translation;
        u32 code;  // 0 for a cold region that a hot one has replaced, which is kept for its profile.
        u32 counters;
        u32 guest_offset;
        u32 entry_limit;
    };
    // A Key whose address counts from the start of the guest code.
    struct Position {
        u32 offset;
        u32 mode_and_context;
        bool operator==(const Position&) const = default;
    };
    struct Entry {
        Position position;
        u32 region;    // 0 for an empty bucket.
        u32 code;      // 0 if the region cannot run in place.
        u32 cold;      // The region that has the profile.
        u32 incoming;  // The first of the links to it.
    };
    struct Link {
        u32 site;
        u32 next;
    };
    struct Section {
        u32 offset;
        u32 count;
    };
    struct Trailer {
        u64 key;
        // The code is linked for an image at address 0. The guest code is then here, unless its address is fixed.
        u64 guest_start;
        u32 hot_end;
        u32 stubs;
        u32 regions_with_code;  // These come first, in the order of their code.
        u32 counters;
        Section records;
        Section entries;  // A hash table.
        Section links;
        Section stub_sites;
        u64 checksum;  // Of all that precedes it.
    };

    static Position position(Key key) {
        return {static_cast<u32>(key.pc), u32{key.mode} << guest::context_bits | key.context};
    }
    // The bucket that has the position, or the empty one where it belongs.
    template <typename Bucket>
    static Bucket& bucket(std::span<Bucket> table, Position position) {
        u64 index = u64{(position.offset ^ position.mode_and_context) * 0x9e37'79b9U} * table.size() >> 32;
        while (table[index].region != 0 && table[index].position != position) {
            if (++index == table.size()) index = 0;
        }
        return table[index];
    }

    DiskImage() = default;
    // The checksum must have been checked.
    explicit DiskImage(std::span<u8> bytes);

    explicit operator bool() const { return start_ != nullptr; }
    u64 size() const { return size_; }
    u8* at(u32 offset) const { return start_ + offset; }
    const Trailer& trailer() const { return trailer_; }
    std::span<const Record> records() const { return section<Record>(trailer_.records); }
    const Link& link(u32 number) const { return section<Link>(trailer_.links)[number - 1]; }
    u32 site_of_stub(u32 index) const { return section<u32>(trailer_.stub_sites)[index]; }

    const Entry* find(Key key, u64 guest_start) const;
    const Record& record(u32 number) const { return records()[number - 1]; }
    const Record& record_at(u32 code_offset) const;
    // With the addresses that it has when the guest code starts at `guest_start`.
    Region region(const Record& record, u64 guest_start) const;
    SavedRegion saved_region(const Record& record) const;

private:
    template <typename T>
    std::span<const T> section(Section section) const {
        return {reinterpret_cast<const T*>(at(section.offset)), section.count};
    }

    u8* start_ = nullptr;
    u64 size_ = 0;
    Trailer trailer_{};
};

}  // namespace transom::engine
