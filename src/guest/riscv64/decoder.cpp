#include "guest/riscv64/decoder.h"

#include "guest/riscv64/encoding.h"

namespace transom::guest::riscv64 {
namespace {

// Both keys are funct3 and the major opcode.
constexpr unsigned whole_key(u32 word) { return bit_field(word, 14, 12) << 5 | bit_field(word, 6, 2); }
constexpr unsigned compressed_key(u32 word) { return bit_field(word, 15, 13) << 2 | bit_field(word, 1, 0); }

constexpr DecodeIndex<encodings, 32, whole_key> whole_index;
constexpr DecodeIndex<encodings, 16, compressed_key> compressed_index;

constexpr Opcode base_opcodes[] = {
#define INSTRUCTION(name, ...) Opcode::name,
#define COMPRESSED(name, encoding, base) Opcode::base,
#include "guest/riscv64/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
};

[[gnu::always_inline]] inline Instruction extract_fields(Opcode opcode, const Encoding& encoding, u32 word) {
    const u8 length = encoding.width / 8;
    const u8 rounding = encoding.get<Fields::Rm>(word);
    const bool has_reserved_rounding = rounding == 5 || rounding == 6;
    if (has_reserved_rounding) return {.length = length};
    return {.opcode = opcode,
            .length = length,
            .rd = static_cast<u8>(encoding.get<Fields::Rd>(word)),
            .rs1 = static_cast<u8>(encoding.get<Fields::Rs1>(word)),
            .rs2 = static_cast<u8>(encoding.get<Fields::Rs2>(word)),
            .rs3 = static_cast<u8>(encoding.get<Fields::Rs3>(word)),
            .rm = rounding,
            .order = static_cast<u8>(encoding.get<Fields::Order>(word)),
            .immediate = encoding.get<Fields::Immediate>(word)};
}

}  // namespace

Instruction decode_as(const Encoding& encoding, u32 word) { return extract_fields(Opcode::illegal, encoding, word); }

std::optional<Instruction> decode(std::span<const u8> bytes) {
    const u8 length = bytes.empty() || is_compressed(bytes[0]) ? 2 : 4;
    if (bytes.size() < length) return std::nullopt;
    const u32 word = length == 2 ? read_unaligned<u16>(bytes.data()) : read_unaligned<u32>(bytes.data());
    const std::optional<unsigned> row = length == 2 ? compressed_index.find(word) : whole_index.find(word);
    if (!row) return Instruction{.length = length};
    return extract_fields(base_opcodes[*row], encodings[*row], word);
}

}  // namespace transom::guest::riscv64
