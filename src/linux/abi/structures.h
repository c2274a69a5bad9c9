// The structures of structures.inc, and where one kernel ABI has their fields.
#pragma once

#include <array>
#include <span>

#include "support/types.h"

namespace transom::os {

enum class Structure : u8 {
#define STRUCTURE(name, ...) name,
#include "linux/abi/structures.inc"
#undef STRUCTURE
};

constexpr size_t structure_count = std::size({
#define STRUCTURE(name, ...) Structure::name,
#include "linux/abi/structures.inc"
#undef STRUCTURE
});

constexpr size_t largest_structure = 512;

using StructureSet = u128;
static_assert(structure_count <= 128);
constexpr StructureSet set_of(Structure structure) { return u128{1} << static_cast<u8>(structure); }

// A number, or an array of numbers. It is empty if the ABI lacks the field.
struct Field {
    u16 offset = 0;
    u8 size = 0;
    u8 count = 0;
    bool is_signed = false;

    constexpr bool operator==(const Field&) const = default;

    u64 read(const u8* structure, size_t index = 0) const;
    void write(u8* structure, u64 value, size_t index = 0) const;
};

// The fields are the named ones, in the order of structures.inc whatever their offsets.
struct Layout {
    size_t size;
    std::span<const Field> fields;
};

// Zeroes the padding, and whatever `from` lacks.
void convert_structure(const Layout& from, const u8* source, const Layout& to, u8* target);

}  // namespace transom::os
