#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "guest/aarch64/features.h"

namespace transom::guest::aarch64 {

constexpr unsigned instruction_size = 4;

enum class Addressing : u8 { Offset, PreIndexed, PostIndexed, Indexed, Literal };

// Fields that its encoding lacks are zero.
struct Instruction {
    u16 row = 0;  // In the table.
    Feature feature = Feature::Base;
    bool needs_half_precision = false;
    u8 d = 0;
    u8 n = 0;
    u8 m = 0;
    u8 a = 0;
    bool is_wide = false;  // 64 bits of a general register, or 128 of a vector.
    bool is_scalar = false;
    bool is_unsigned = false;
    bool has_element = false;  // The operand m is one lane, which stands for all.
    u8 size = 0;               // The logarithm of the bytes in a lane or an access.
    u8 index = 0;              // Of a lane.
    u8 option = 0;
    u8 amount = 0;
    Addressing addressing = Addressing::Offset;
    i32 immediate = 0;

    // The first that it needs and the model lacks.
    std::optional<Feature> missing_feature(const Model& model) const {
        if (!model.has(feature)) return feature;
        const Feature half = is_scalar ? Feature::Half : Feature::VectorHalf;
        return needs_half_precision && !model.has(half) ? std::optional(half) : std::nullopt;
    }
};

// Empty if the word is unallocated, or belongs to a feature that no model has.
std::optional<Instruction> decode(u32 word);

// In the assembler's syntax, without aliases.
std::string to_string(const Instruction& instruction, u64 pc);

// The table, for tests that go through it. A row's words have the bits of `match` under its mask.
struct Pattern {
    u32 mask;
    u32 match;
};
unsigned row_count();
Pattern pattern_of(unsigned row);
std::string_view syntax_of(unsigned row);

// What the immediates of logic, of floats and of a 64-bit `movi` stand for. The first is 0 if it is reserved.
u64 bit_mask(u32 immediate, bool is_wide);
u64 float_immediate(u32 immediate, unsigned size);
u64 byte_mask(u32 immediate);

}  // namespace transom::guest::aarch64
