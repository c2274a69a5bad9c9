// Turns the encodings of instructions.inc into masks and bit moves, at compile time.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "guest/riscv64/decoder.h"
#include "support/bits.h"

namespace transom::guest::riscv64 {

constexpr bool is_compressed(u32 word) { return (word & 3) != 3; }

enum Field : u8 { Rd, Rs1, Rs2, Rs3, Rm, Order, FieldCount };

// Bits that go from the instruction word to a field. Absent ones have no mask, so that decoding need not branch.
struct Piece {
    u32 mask = 0;  // In the field.
    u8 rotation = 0;

    constexpr u32 of(u32 word) const { return std::rotr(word, rotation) & mask; }
};

struct Encoding {
    u32 mask = 0;
    u32 match = 0;
    u32 nonzero = ~u32{0};         // At least one of these bits is set.
    Opcode opcode{};               // Of the base instruction.
    u8 immediate_width = 32;       // Sign-extended from here.
    std::array<u8, Rs3> preset{};  // Register bits that are not in the word.
    std::array<Piece, FieldCount> fields{};
    std::array<Piece, 8> immediate{};

    constexpr bool matches(u32 word) const { return (word & mask) == match && (word & nonzero) != 0; }
};

class EncodingParser {
public:
    static consteval Encoding parse(std::string_view text, unsigned width, Opcode opcode) {
        EncodingParser parser(width);
        while (!text.empty()) parser.add_token(take_until(text, ' '));
        if (parser.position_ != 0) malformed_encoding();
        if (parser.nonzero_ != 0) parser.encoding_.nonzero = parser.nonzero_;
        parser.encoding_.opcode = opcode;
        return parser.encoding_;
    }

private:
    constexpr explicit EncodingParser(unsigned width) : position_(width) {}

    // Not constexpr, so reaching it fails the build.
    static void malformed_encoding();

    static constexpr std::string_view take_until(std::string_view& text, char separator) {
        const std::string_view taken = text.substr(0, text.find(separator));
        text.remove_prefix(std::min(text.size(), taken.size() + 1));
        return taken;
    }

    static constexpr u8 number(std::string_view digits) {
        u8 value = 0;
        for (const char digit : digits) value = value * 10 + (digit - '0');
        return value;
    }

    static constexpr Field field_named(std::string_view name) {
        constexpr std::array<std::string_view, FieldCount> names{"rd", "rs1", "rs2", "rs3", "rm", "order"};
        const auto field = static_cast<Field>(std::find(names.begin(), names.end(), name) - names.begin());
        if (field == FieldCount) malformed_encoding();
        return field;
    }

    constexpr void add_token(std::string_view token) {
        const unsigned start = position_;
        const bool is_nonzero = token.starts_with('!');
        token.remove_prefix(is_nonzero);
        if (token.ends_with(']')) {
            add_immediate(token);
        } else if (token.starts_with('0') || token.starts_with('1')) {
            add_fixed_bits(token);
        } else {
            add_fields(token);
        }
        if (is_nonzero) nonzero_ |= low_mask(start) & ~low_mask(position_);
    }

    constexpr void add_fixed_bits(std::string_view digits) {
        for (const char digit : digits) {
            encoding_.mask |= u32{1} << --position_;
            encoding_.match |= u32{digit == '1'} << position_;
        }
    }

    constexpr void add_immediate(std::string_view token) {
        const bool is_signed = take_until(token, '[') == "imm";
        token.remove_suffix(1);
        while (!token.empty()) {
            std::string_view range = take_until(token, '|');
            const u8 high = number(take_until(range, ':'));
            const u8 low = range.empty() ? high : number(range);
            position_ -= high - low + 1;
            encoding_.immediate[immediate_pieces_++] = piece(low, high - low + 1);
            // The sign always comes first.
            if (is_signed && immediate_pieces_ == 1) encoding_.immediate_width = high + 1;
        }
    }

    constexpr void add_fields(std::string_view token) {
        const bool is_short = token.ends_with('\'');
        token.remove_suffix(is_short);
        std::string_view names = take_until(token, '=');
        const bool is_preset = !token.empty();
        const u8 width = is_preset ? 0 : names == "order" ? 2 : is_short || names == "rm" ? 3 : 5;
        position_ -= width;
        while (!names.empty()) {
            const Field field = field_named(take_until(names, '/'));
            if (is_short || is_preset) encoding_.preset[field] = is_short ? 8 : number(token);
            if (!is_preset) encoding_.fields[field] = piece(0, width);
        }
    }

    constexpr Piece piece(u8 to, u8 width) const {
        return {static_cast<u32>(low_mask(width) << to), static_cast<u8>((position_ - to) & 31)};
    }

    Encoding encoding_;
    u8 position_;
    u32 nonzero_ = 0;
    u8 immediate_pieces_ = 0;
};

// Indexed by Opcode.
inline constexpr Encoding encodings[] = {
#define INSTRUCTION(name, encoding, ...) EncodingParser::parse(encoding, 32, Opcode::name),
#define COMPRESSED(name, encoding, base) EncodingParser::parse(encoding, 16, Opcode::base),
#include "guest/riscv64/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
};

}  // namespace transom::guest::riscv64
