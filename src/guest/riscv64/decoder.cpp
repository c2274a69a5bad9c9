// An instruction's major opcode and funct3 pick a short list of the table's rows, which are tried in order.
#include "guest/riscv64/decoder.h"

#include "guest/riscv64/encoding.h"

namespace transom::guest::riscv64 {
namespace {

constexpr unsigned key_count = 256 + 32;

constexpr unsigned key_bits(u32 word, bool compressed) {
    return compressed ? bit_field(word, 15, 13) << 2 | (word & 3)
                      : bit_field(word, 14, 12) << 5 | bit_field(word, 6, 2);
}

constexpr unsigned key_of(u32 word) { return is_compressed(word) ? 256 + key_bits(word, true) : key_bits(word, false); }

// Calls `visit` with each row, in order, and each key that its words can have.
constexpr void for_each_candidate(auto visit) {
    for (unsigned row = 0; row < std::size(encodings); ++row) {
        const Encoding& encoding = encodings[row];
        const unsigned open_bits = key_bits(~encoding.mask, is_compressed(encoding.match));
        for (unsigned bits = open_bits;; bits = (bits - 1) & open_bits) {
            visit(key_of(encoding.match) | bits, row);
            if (bits == 0) break;
        }
    }
}

constexpr unsigned candidate_count = [] {
    unsigned count = 0;
    for_each_candidate([&](unsigned, unsigned) { ++count; });
    return count;
}();

struct Index {
    std::array<u16, key_count + 1> first{};  // A key's rows end where the next key's begin.
    std::array<u8, candidate_count> rows{};
};

constexpr Index index = [] {
    Index result;
    for_each_candidate([&](unsigned key, unsigned) { ++result.first[key + 1]; });
    for (unsigned key = 0; key < key_count; ++key) result.first[key + 1] += result.first[key];
    auto next = result.first;
    for_each_candidate([&](unsigned key, unsigned row) { result.rows[next[key]++] = row; });
    return result;
}();

[[gnu::always_inline]] inline Instruction extract_fields(const Encoding& encoding, u32 word, u8 length) {
    const auto field = [&](Field name) -> u8 {
        return encoding.fields[name].of(word) | (name < Rs3 ? encoding.preset[name] : 0);
    };
    const bool has_reserved_rounding = field(Rm) == 5 || field(Rm) == 6;
    if (has_reserved_rounding) return {.length = length};
    u32 bits = 0;
#pragma GCC unroll 8
    for (const Piece& piece : encoding.immediate) bits |= piece.of(word);
    const auto immediate = static_cast<i32>(sign_extend(bits, encoding.immediate_width));
    return {encoding.opcode, length, field(Rd), field(Rs1), field(Rs2), field(Rs3), field(Rm), field(Order), immediate};
}

}  // namespace

Instruction decode_as(const Encoding& encoding, u32 word, u8 length) { return extract_fields(encoding, word, length); }

Opcode find_row(u32 word) {
    const unsigned key = key_of(word);
    for (unsigned i = index.first[key]; i < index.first[key + 1]; ++i) {
        if (encodings[index.rows[i]].matches(word)) return static_cast<Opcode>(index.rows[i]);
    }
    return Opcode::illegal;
}

std::optional<Instruction> decode(std::span<const u8> bytes) {
    const u8 length = bytes.empty() || is_compressed(bytes[0]) ? 2 : 4;
    if (bytes.size() < length) return std::nullopt;
    const u32 word = length == 2 ? read_unaligned<u16>(bytes.data()) : read_unaligned<u32>(bytes.data());
    const Opcode row = find_row(word);
    if (row == Opcode::illegal) return Instruction{.length = length};
    return extract_fields(encodings[static_cast<u8>(row)], word, length);
}

}  // namespace transom::guest::riscv64
