// Reads the notation of structures.inc.
#pragma once

#include <algorithm>
#include <string_view>

#include "linux/abi/structures.h"
#include "support/bits.h"

namespace transom::os {

constexpr std::string_view description_of(Structure structure) {
    switch (structure) {
#define STRUCTURE(name, type, fields) \
    case Structure::name: return fields;
#include "linux/abi/structures.inc"  // NOLINT(bugprone-branch-clone)
#undef STRUCTURE
    }
    return {};
}

struct DescribedField {
    std::string_view name;
    char type;
    u16 count;

    constexpr bool is_padding() const { return name == "_"; }
};

template <typename Visitor>
constexpr void for_each_described_field(std::string_view description, Visitor visit) {
    while (!description.empty()) {
        const std::string_view word = description.substr(0, description.find(' '));
        const size_t colon = word.find(':');
        u16 count = 0;
        for (const char digit : word.substr(colon + 1, word.size() - colon - 2)) count = count * 10 + (digit - '0');
        visit(DescribedField{word.substr(0, colon), word.back(), std::max<u16>(count, 1)});
        description.remove_prefix(std::min(word.size() + 1, description.size()));
    }
}

constexpr u8 size_of_field(char type, u8 long_size) {
    switch (type) {
        case 'b':
        case 'B': return 1;
        case 'h':
        case 'H': return 2;
        case 'i':
        case 'I': return 4;
        case 'q':
        case 'Q': return 8;
        default: return long_size;
    }
}

// Shows `place` each named field, and gives the size of the whole.
template <typename Visitor>
constexpr size_t lay_out_fields(std::string_view description, u8 long_size, size_t greatest_alignment, Visitor place) {
    size_t offset = 0;
    size_t alignment = 1;
    for_each_described_field(description, [&](const DescribedField& field) {
        const u8 size = size_of_field(field.type, long_size);
        const size_t own_alignment = std::min<size_t>(size, greatest_alignment);
        alignment = std::max(alignment, own_alignment);
        offset = align_up(offset, own_alignment);
        if (!field.is_padding()) {
            place(field.name, Field{static_cast<u16>(offset), size, static_cast<u8>(field.count), field.type >= 'a'});
        }
        offset += size_t{size} * field.count;
    });
    return align_up(offset, alignment);
}

// Its place in Layout::fields. An unknown name gives the number of fields.
constexpr size_t field_index(Structure structure, std::string_view name) {
    size_t index = 0;
    bool is_found = false;
    for_each_described_field(description_of(structure), [&](const DescribedField& field) {
        is_found |= field.name == name;
        if (!is_found && !field.is_padding()) ++index;
    });
    return index;
}

}  // namespace transom::os
