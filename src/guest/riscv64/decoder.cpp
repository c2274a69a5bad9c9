#include "guest/riscv64/decoder.h"

#include <limits>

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
#include "guest/riscv64/table/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
};

using namespace extension;

// By row, and then for an illegal instruction.
constexpr Needs needs[] = {
#define INSTRUCTION(...) NEEDS,
#define COMPRESSED(...) NEEDS,
#include "guest/riscv64/table/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
    {}};

constexpr unsigned unmasked_bit = 25;
constexpr i32 last_aes_round = 10;

[[gnu::always_inline]] inline Instruction extract_fields(Opcode opcode, Opcode row, const Encoding& encoding,
                                                         u32 word) {
    const u8 length = encoding.width / 8;
    const u8 rounding = encoding.get<Fields::Rm>(word);
    const bool has_reserved_rounding = rounding == 5 || rounding == 6;
    if (has_reserved_rounding) return {.length = length};
    return {.opcode = opcode,
            .row = row,
            .length = length,
            .rd = static_cast<u8>(encoding.get<Fields::Rd>(word)),
            .rs1 = static_cast<u8>(encoding.get<Fields::Rs1>(word)),
            .rs2 = static_cast<u8>(encoding.get<Fields::Rs2>(word)),
            .rs3 = static_cast<u8>(encoding.get<Fields::Rs3>(word)),
            .rm = rounding,
            .order = static_cast<u8>(encoding.get<Fields::Order>(word)),
            .is_masked = (word >> unmasked_bit & 1) == 0,
            .immediate = encoding.get<Fields::Immediate>(word)};
}

// Other groups of vector registers must be aligned too, but their size depends on vtype.
bool has_misaligned_whole_group(const Instruction& instruction, u32 word) {
    constexpr u32 access_mask = 0x0ff0'005f, whole_access = 0x0280'0007;
    constexpr u32 move_mask = 0xfe00'707f, whole_move = 0x9e00'3057;
    if ((word & access_mask) == whole_access) return (instruction.rd & instruction.rs3) != 0;
    return (word & move_mask) == whole_move && ((instruction.rd | instruction.rs2) & instruction.rs3) != 0;
}

}  // namespace

Instruction decode_as(const Encoding& encoding, u32 word) {
    return extract_fields(Opcode::illegal, Opcode::illegal, encoding, word);
}

std::optional<Instruction> decode(std::span<const u8> bytes) {
    const u8 length = bytes.empty() || is_compressed(bytes[0]) ? 2 : 4;
    if (bytes.size() < length) return std::nullopt;
    const u32 word = length == 2 ? read_unaligned<u16>(bytes.data()) : read_unaligned<u32>(bytes.data());
    const std::optional<unsigned> row = length == 2 ? compressed_index.find(word) : whole_index.find(word);
    if (!row) return Instruction{.length = length};
    const Instruction instruction =
        extract_fields(base_opcodes[*row], static_cast<Opcode>(*row), encodings[*row], word);
    const bool has_reserved_round = instruction.opcode == Opcode::aes64ks1i && instruction.immediate > last_aes_round;
    return has_reserved_round || has_misaligned_whole_group(instruction, word) ? Instruction{.length = length}
                                                                               : instruction;
}

Needs needs_of(const Instruction& instruction) { return needs[static_cast<u16>(instruction.row)]; }

bool accesses_csr(const Instruction& instruction) {
    using enum Opcode;
    return std::ranges::count(std::array{csrrw, csrrs, csrrc, csrrwi, csrrsi, csrrci}, instruction.opcode) != 0;
}

Extensions extension_of_csr(const Instruction& instruction) {
    if (!accesses_csr(instruction)) return 0;
    if (instruction.immediate > csr::instret && instruction.immediate <= csr::last_counter) return zihpm;
    static constexpr std::pair<i32, Extensions> owners[] = {
#define CSR(name, number, needed) {number, needed},
#include "guest/riscv64/table/csrs.inc"
#undef CSR
    };
    const auto* const found = std::ranges::find(owners, instruction.immediate, &std::pair<i32, Extensions>::first);
    return found == std::end(owners) ? 0 : found->second;
}

u32 float_constant(unsigned number) {
    using Limits = std::numeric_limits<float>;
    // clang-format off
    static constexpr std::array<float, 32> constants{
        -1, Limits::min(), 0x1p-16, 0x1p-15, 0x1p-8, 0x1p-7, 0.0625, 0.125, 0.25, 0.3125, 0.375, 0.4375, 0.5, 0.625,
        0.75, 0.875, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 8, 16, 128, 256, 0x1p15, 0x1p16, Limits::infinity(),
        std::bit_cast<float>(0x7fc0'0000)};
    // clang-format on
    return read_unaligned<u32>(&constants[number]);
}

}  // namespace transom::guest::riscv64
