// A compiled region as one block of bytes with no pointers in it, the same whether it is new or read from the disk
// cache: this header, then its arrays.
#pragma once

#include <span>
#include <tuple>

#include "codegen/backend.h"
#include "guest/guest.h"
#include "support/bits.h"

namespace transom::engine {

enum class Tier : u8 { Cold, Hot };

// The engine adds two bits of its own to the guest's mode.
constexpr guest::Mode exposed_mode = guest::mode_count;      // Signal handlers can see the whole state.
constexpr guest::Mode ordered_mode = 2 * guest::mode_count;  // Ordered accesses get their barriers.
constexpr unsigned key_mode_count = 4 * guest::mode_count;

// No guest can execute at this address or above.
constexpr u64 code_address_limit = u64{1} << 56;

// Names one version of the code at a guest address.
struct Key {
    u64 pc = 0;
    guest::Context context = 0;
    guest::Mode mode = 0;

    bool operator==(const Key&) const = default;
    bool operator<(const Key& other) const {
        return std::tie(mode, pc, context) < std::tie(other.mode, other.pc, other.context);
    }
    friend constexpr u64 digest_of(Key key) {
        return key.pc ^ u64 { key.context } << 24 ^ u64 { key.mode } << 56;
    }
};

// What a profile counter is for. The address is that of a branch, a jump or a call, relative to the region's.
struct CountedBranch {
    enum Kind : guest::Context {
        FallsThrough,
        LastTarget,  // Of an indirect one, relative to its own address. The next counter has the changes.
        ChangesTarget,
    };
    i32 pc;
    guest::Context context : guest::context_bits;
    Kind kind : 32 - guest::context_bits = FallsThrough;
};

// Guest bytes that a region was made from, relative to its address.
struct GuestSpan {
    i32 start;
    u32 size;
};

struct Translation {
    struct Parts {
        std::span<const GuestSpan> spans;
        std::span<const codegen::Crossing> entries;
        std::span<const codegen::Crossing> exits;
        std::span<const CountedBranch> branches;  // One for each profile counter but the first.
        std::span<const u8> side_table;
        std::span<const codegen::Relocation> relocations;
        std::span<const u8> code;  // Once it is installed or saved, only the size is left.
    };
    static constexpr size_t part_count = 7;

    u64 guest_hash;  // Of the bytes in its spans.
    std::array<u32, part_count> part_sizes;
    guest::Context context;
    Tier tier;
    guest::Mode mode;
    u16 guest_instructions;

    // Appends a header and its parts to `bytes`.
    static void assemble(Translation header, const Parts& parts, std::vector<u8>& bytes);

    // Inlined, since most callers want only one.
    [[gnu::always_inline]] Parts parts() const {
        Parts parts;
        const auto* next = reinterpret_cast<const u8*>(this + 1);
        for_each_part(parts, [&]<typename T>(size_t index, std::span<T>& part) {
            part = {reinterpret_cast<T*>(next), part_sizes[index] / sizeof(T)};
            next += align_up(part_sizes[index], part_alignment);
        });
        return parts;
    }
    // Of the header and its first parts, padded so that another header can follow.
    u64 size(size_t parts = part_count) const {
        u64 total = sizeof *this;
        for (size_t i = 0; i < parts; ++i) total += align_up(part_sizes[i], part_alignment);
        return align_up(total, alignof(Translation));
    }
    std::span<const u8> bytes_without_code() const { return {reinterpret_cast<const u8*>(this), size(part_count - 1)}; }
    u64 counter_count() const { return tier == Tier::Cold ? parts().branches.size() + 1 : 0; }

private:
    static constexpr u64 part_alignment = 4;

    [[gnu::always_inline]] static void for_each_part(auto& parts, auto visit) {
        visit(0, parts.spans);
        visit(1, parts.entries);
        visit(2, parts.exits);
        visit(3, parts.branches);
        visit(4, parts.side_table);
        visit(5, parts.relocations);
        visit(6, parts.code);
    }
};

// A translation in its place.
struct Region {
    const Translation* translation;
    u64 pc;
    u8* code;
    i32* counters;    // The first counts its entries down to the limit.
    u32 entry_limit;  // Makes it hot. Includes the entries of earlier runs, if the other counters do.
    bool is_alive;
    bool checks_itself;
    bool can_revive;  // Once discarded. Until this is false, the lists of its pages keep it.

    Key key() const { return {pc, translation->context, translation->mode}; }
    Key key_of(codegen::Crossing crossing) const { return {pc + crossing.pc, crossing.context, translation->mode}; }
    u32 entry_count() const { return entry_limit - counters[0]; }
};

// A region that can be copied to another place.
struct SavedRegion {
    Region region;  // Its address counts from the start of its guest mapping.
    codegen::Placement placement;
};

// Where a region's code goes if memory is free from `free` on. A hot region's indirect entry runs straight into it.
u64 code_start(Tier tier, u64 free, const codegen::Geometry& geometry);

}  // namespace transom::engine
