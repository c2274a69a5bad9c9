// Instruction encodings that are worked out from two tables at compile time.
//
// A host's forms.inc gives each instruction's fixed bits and its syntax, in which % and a letter name a row of
// fields.inc. That row says which operand the field holds, how it is spelt (a register's prefix, or one word for each
// value), its range, and where its pieces go: "10:5@25" puts the operand's bits 10 to 5 at bit 25.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <string>
#include <string_view>

#include "support/bits.h"

namespace transom::host::flagless {

// Indexes a host's forms.
using Form = u16;
constexpr Form no_form = 0xffff;

// The destination or the stored value, the first source or the base, the second source or the immediate, a third
// source, and the rounding. A form ignores those that it does not have.
using Operands = std::array<i32, 5>;

enum class Range : u8 { Unsigned, Signed, Positive, FromOne, FromEight, FromThirtyTwo, FromThirtyThree };

struct Field {
    char letter;
    u8 operand;
    char spelling[32];
    Range range;
    char pieces[32];
};

constexpr const Field& field_named(std::span<const Field> fields, char letter) {
    size_t index = 0;
    while (fields[index].letter != letter) ++index;
    return fields[index];
}

// Where one operand goes in an instruction.
class Placing {
public:
    constexpr Placing() = default;
    constexpr explicit Placing(const Field& field) : operand(field.operand), range_(field.range) {
        for (const char* text = field.pieces; *text != 0; text += *text == ' ') {
            const unsigned high = read_number(text);
            const unsigned low = *text == ':' ? read_number(++text) : high;
            const unsigned at = read_number(++text);
            const auto mask = static_cast<u32>(low_mask(high - low + 1) << low);
            pieces_[count_++] = {mask, static_cast<int>(at - low)};
            mask_ |= mask;
        }
        if (range_ == Range::Signed) least_ = -static_cast<i32>(std::bit_floor(mask_));
        if (range_ == Range::FromOne) least_ = 1;
        if (range_ == Range::FromEight) least_ = 8;
        if (range_ == Range::FromThirtyTwo) least_ = 32;
        if (range_ == Range::FromThirtyThree) least_ = 33;
    }

    constexpr bool fits(i64 value) const {
        return ((static_cast<u64>(value) - least_) & ~u64{mask_}) == 0 && (value != 0 || range_ != Range::Positive);
    }
    constexpr u32 encode(i32 value) const { return scatter(range_ == Range::Signed ? value : value - least_); }
    constexpr i32 decode(u32 word) const {
        u32 value = 0;
        for (unsigned i = 0; i < count_; ++i) value |= std::rotr(word, pieces_[i].rotation) & pieces_[i].mask;
        return static_cast<i32>(range_ == Range::Signed ? value ^ -least_ : value) + least_;
    }
    constexpr u32 occupied() const { return scatter(mask_); }

    u8 operand = 0;

private:
    struct Piece {
        u32 mask = 0;
        int rotation = 0;
    };

    static constexpr unsigned read_number(const char*& text) {
        unsigned number = 0;
        while (*text >= '0' && *text <= '9') number = 10 * number + (*text++ - '0');
        return number;
    }
    constexpr u32 scatter(u32 value) const {
        u32 word = std::rotl(value & pieces_[0].mask, pieces_[0].rotation);
        for (unsigned i = 1; i < count_; ++i) word |= std::rotl(value & pieces_[i].mask, pieces_[i].rotation);
        return word;
    }

    Range range_ = Range::Unsigned;
    u8 count_ = 0;
    i32 least_ = 0;
    u32 mask_ = 0;
    std::array<Piece, 4> pieces_{};
};

// A form names its fields by their row, which keeps the table of forms small.
struct Encoding {
    constexpr Encoding(u32 fixed_bits, std::string_view text, std::span<const Field> fields)
        : bits(fixed_bits), size(text.starts_with("c.") && text.find('$') == text.npos ? 2 : 4) {
        for (size_t i = 0; i < text.size(); ++i) {
            syntax[i] = text[i];
            if (text[i] != '%') continue;
            const Field& field = field_named(fields, text[i + 1]);
            rows[row_count++] = &field - fields.data();
            variable |= Placing(field).occupied();
        }
    }

    std::span<const u8> used_rows() const { return {rows.data(), row_count}; }

    u32 bits;
    u32 variable = 0;
    u8 size;  // Of RISC-V's compressed instructions, 2.
    u8 row_count = 0;
    std::array<u8, 5> rows{};
    char syntax[41]{};
};

template <size_t count>
constexpr std::array<Placing, count> placings_of(const Field (&fields)[count]) {
    std::array<Placing, count> placings;
    for (size_t i = 0; i < count; ++i) placings[i] = Placing(fields[i]);
    return placings;
}

struct InstructionSet {
    std::span<const Field> fields;
    std::span<const Placing> placings;
    std::span<const Encoding> forms;

    bool fits(Form form, const Operands& operands) const;
    u32 encode(Form form, const Operands& operands) const;
    Operands decode(Form form, u32 word) const;
    bool matches(Form form, u32 word) const {
        return (word & low_mask(8 * forms[form].size) & ~forms[form].variable) == forms[form].bits;
    }
    // The field of the form's operand 2.
    const Placing& immediate(Form form) const;
    // As an assembler would read it.
    std::string spell(Form form, const Operands& operands) const;
};

}  // namespace transom::host::flagless
