// A compiled region as one block of bytes with no pointers in it, the same whether it is new or read from the disk
// cache: this header, then its arrays.
#pragma once

#include <span>

#include "codegen/code.h"
#include "guest/guest.h"

namespace transom::engine {

enum class Tier : u8 { Cold, Hot };

// The engine adds one bit of its own to the guest's mode: signal handlers can see the whole state.
constexpr guest::Mode exposed_mode = guest::mode_count;
constexpr unsigned key_mode_count = 2 * guest::mode_count;

// A guest address and the mode to run it in. No guest can execute at an address that has these top bits set.
constexpr unsigned key_mode_shift = 56;
constexpr u64 key_of(u64 pc, guest::Mode mode) { return pc | u64{mode} << key_mode_shift; }
constexpr u64 pc_of(u64 key) { return key & ((u64{1} << key_mode_shift) - 1); }
constexpr guest::Mode mode_of(u64 key) { return key >> key_mode_shift; }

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
        std::span<const i32> branches;  // The guest instruction of each profile counter but the first.
        std::span<const u8> side_table;
        // Needed only to install it.
        std::span<const codegen::Relocation> relocations;
        std::span<const u8> code;
    };
    static constexpr size_t part_count = 7;

    u64 checksum;    // Of all that follows; filled in when it is saved.
    u64 guest_hash;  // Of the bytes in its spans.
    u64 pc;          // Where it was made...
    u64 file_base;   // ...and where its file then began.
    std::array<u32, part_count> part_sizes;
    Tier tier;
    guest::Mode mode;
    u16 guest_instructions;

    // Appends a header and its parts to `bytes`.
    static void assemble(Translation header, const Parts& parts, std::vector<u8>& bytes);

    Parts parts() const;
    // Of the header and its first parts, padded so that another header can follow.
    u64 size(size_t parts = part_count) const;
    u64 size_once_installed() const { return size(part_count - 2); }
    std::span<const u8> bytes() const { return {reinterpret_cast<const u8*>(this), size()}; }
};

}  // namespace transom::engine
