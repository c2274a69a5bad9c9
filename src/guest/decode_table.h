// Decodes instructions of up to 32 bits from a table of encodings, which becomes masks and bit moves at compile time.
//
// An encoding lists its parts from the highest bit down, as a manual draws them:
//
//   0110, 01xx       fixed bits, where x is ignored
//   rd               a field, of its usual width
//   imm[12|10:5]     these bits of a field, which may go on in another part
//   rd'              a field's short form
//   rd/rs1           the same bits in two fields
//   rs1=2            a field that takes no bits
//   !rd              at least one bit of the parts that are marked so is set
//
// A guest declares its fields in a structure:
//
//   struct Fields {
//       enum Field { Rd, Immediate };
//       static constexpr std::array pieces{1, 2};  // For each field, the most runs of bits that it is made of.
//       static constexpr FieldName names[] = {{"rd", Rd, 5}, {.name = "imm", .field = Immediate, .is_signed = true}};
//   };
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <string_view>

#include "support/bits.h"

namespace transom::guest {

// One way to write a field.
struct FieldName {
    std::string_view name;
    u8 field = 0;
    u8 width = 0;
    bool is_signed = false;
    bool is_short = false;
    u8 preset = 0;  // Bits that are set and are not in the word.
};

template <typename Fields>
class Encoding {
public:
    consteval Encoding(std::string_view text, u8 bits) : width(bits) {
        Progress progress{.position = width};
        while (!text.empty()) add_part(take_until(text, ' '), progress);
        if (progress.position != 0) malformed_encoding();
    }

    constexpr bool matches(u32 word) const {
        return (word & mask) == match && ((word & nonzero_) != 0 || nonzero_ == 0);
    }

    // Zero if the encoding lacks it.
    template <unsigned field>
    [[gnu::always_inline]] constexpr i32 get(u32 word) const {
        constexpr unsigned first = first_piece(field), end = first_piece(field + 1);
        auto bits = static_cast<u32>(presets_[field]);
#pragma GCC unroll 8
        for (unsigned i = first; i < end; ++i) bits |= std::rotr(word, rotations_[i]) & masks_[i];
        constexpr bool may_be_signed = is_ever_signed(field);
        if (!may_be_signed) return static_cast<i32>(bits);
        return static_cast<i32>(bits << spare_bits_[field]) >> spare_bits_[field];
    }

    u32 mask = 0;
    u32 match = 0;
    u8 width;

private:
    static constexpr size_t field_count = Fields::pieces.size();
    static constexpr size_t piece_count = std::accumulate(Fields::pieces.begin(), Fields::pieces.end(), size_t{0});

    struct Progress {
        unsigned position;
        std::array<u32, field_count> filled{};
    };

    // Not constexpr, so reaching it fails the build.
    static void malformed_encoding() {}

    static constexpr unsigned first_piece(unsigned field) {
        return std::accumulate(Fields::pieces.begin(), Fields::pieces.begin() + field, 0);
    }

    static constexpr bool is_ever_signed(unsigned field) {
        return std::ranges::any_of(Fields::names,
                                   [field](const FieldName& name) { return name.field == field && name.is_signed; });
    }

    static constexpr std::string_view take_until(std::string_view& text, char separator) {
        // Under UBSan, string_view's own find is no constant expression for a template's argument.
        const std::string_view taken(text.begin(), std::ranges::find(text, separator));
        text.remove_prefix(std::min(text.size(), taken.size() + 1));
        return taken;
    }

    static constexpr i16 number(std::string_view digits) {
        if (digits.starts_with('-')) return static_cast<i16>(-number(digits.substr(1)));
        i16 value = 0;
        for (const char digit : digits) value = static_cast<i16>(value * 10 + (digit - '0'));
        return value;
    }

    static constexpr FieldName find(std::string_view name, bool is_short) {
        for (const FieldName& each : Fields::names) {
            if (each.name == name && each.is_short == is_short) return each;
        }
        malformed_encoding();
        return {};
    }

    constexpr void add_part(std::string_view part, Progress& progress) {
        const unsigned start = progress.position;
        const bool is_nonzero = part.starts_with('!');
        part.remove_prefix(is_nonzero);
        if (part.find_first_not_of("01x") == std::string_view::npos) {
            add_fixed_bits(part, progress);
        } else if (part.ends_with(']')) {
            add_ranges(part, progress);
        } else {
            add_fields(part, progress);
        }
        if (is_nonzero) nonzero_ |= low_mask(start) & ~low_mask(progress.position);
    }

    constexpr void add_fixed_bits(std::string_view digits, Progress& progress) {
        for (const char digit : digits) {
            mask |= u32{digit != 'x'} << --progress.position;
            match |= u32{digit == '1'} << progress.position;
        }
    }

    constexpr void add_ranges(std::string_view part, Progress& progress) {
        const FieldName name = find(take_until(part, '['), false);
        part.remove_suffix(1);
        while (!part.empty()) {
            std::string_view range = take_until(part, '|');
            const u8 high = number(take_until(range, ':'));
            const u8 low = range.empty() ? high : number(range);
            progress.position -= high - low + 1;
            add_piece(name, low, high - low + 1, progress);
        }
    }

    constexpr void add_fields(std::string_view part, Progress& progress) {
        const bool is_short = part.ends_with('\'');
        part.remove_suffix(is_short);
        std::string_view names = take_until(part, '=');
        const bool takes_bits = part.empty();
        for (const unsigned start = progress.position; !names.empty();) {
            const FieldName name = find(take_until(names, '/'), is_short);
            presets_[name.field] = takes_bits ? i16{name.preset} : number(part);
            if (!takes_bits) continue;
            progress.position = start - name.width;
            add_piece(name, 0, name.width, progress);
        }
    }

    constexpr void add_piece(const FieldName& name, unsigned low, unsigned bits, Progress& progress) {
        unsigned piece = first_piece(name.field);
        const unsigned end = first_piece(name.field + 1);
        while (piece < end && masks_[piece] != 0) ++piece;
        if (piece == end) malformed_encoding();
        masks_[piece] = low_mask(bits) << low;
        rotations_[piece] = (progress.position - low) % 32;
        progress.filled[name.field] |= masks_[piece];
        if (name.is_signed) spare_bits_[name.field] = std::countl_zero(progress.filled[name.field]);
    }

    u32 nonzero_ = 0;
    // Unused pieces have no mask, so that decoding need not branch.
    std::array<u32, piece_count> masks_{};
    std::array<u8, piece_count> rotations_{};
    std::array<i16, field_count> presets_{};
    std::array<u8, field_count> spare_bits_{};  // Above the sign.
};

// Finds the first of the encodings of one width that matches a word. `key` gathers a few of a word's bits into a small
// number, which picks a short list of rows to try.
template <const auto& encodings, unsigned width, unsigned (*key)(u32)>
class DecodeIndex {
public:
    consteval DecodeIndex() {
        for_each_candidate([&](unsigned found, unsigned) { ++first_[found + 1]; });
        std::partial_sum(first_.begin(), first_.end(), first_.begin());
        auto next = first_;
        for_each_candidate([&](unsigned found, unsigned row) { rows_[next[found]++] = row; });
    }

    constexpr std::optional<unsigned> find(u32 word) const {
        return find(word, [](unsigned) { return true; });
    }

    // Passes over the rows that `accepts` does not.
    constexpr std::optional<unsigned> find(u32 word, auto accepts) const {
        const unsigned found = key(word);
        for (unsigned i = first_[found]; i < first_[found + 1]; ++i) {
            if (encodings[rows_[i]].matches(word) && accepts(rows_[i])) return rows_[i];
        }
        return std::nullopt;
    }

private:
    // Calls `visit` with each row, in order, and each key that its words can have.
    static constexpr void for_each_candidate(auto visit) {
        for (unsigned row = 0; row < std::size(encodings); ++row) {
            if (encodings[row].width != width) continue;
            const unsigned open_bits = key(~encodings[row].mask);
            for (unsigned bits = open_bits;; bits = (bits - 1) & open_bits) {
                visit(key(encodings[row].match) | bits, row);
                if (bits == 0) break;
            }
        }
    }

    static constexpr unsigned count_candidates() {
        unsigned count = 0;
        for_each_candidate([&](unsigned, unsigned) { ++count; });
        return count;
    }

    std::array<u16, key(~u32{0}) + 2> first_{};  // A key's rows end where the next key's begin.
    std::array<u16, count_candidates()> rows_{};
};

}  // namespace transom::guest
