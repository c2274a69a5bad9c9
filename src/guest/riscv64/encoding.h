// The fields that the encodings of instructions.inc name.
#pragma once

#include "guest/decode_table.h"
#include "guest/riscv64/decoder.h"

namespace transom::guest::riscv64 {

constexpr bool is_compressed(u32 word) { return (word & 3) != 3; }

struct Fields {
    enum Field : u8 { Rd, Rs1, Rs2, Rs3, Rm, Order, Unmasked, Immediate };
    static constexpr std::array pieces{1, 1, 1, 1, 1, 1, 1, 8};
    static constexpr FieldName names[] = {
        {"rd", Rd, 5},
        {"rs1", Rs1, 5},
        {"rs2", Rs2, 5},
        {"rs3", Rs3, 5},
        {"rm", Rm, 3},
        {"order", Order, 2},
        {"nf", Rs3, 3},
        {"vm", Unmasked, 1},
        {"uimm", Immediate},
        {.name = "imm", .field = Immediate, .is_signed = true},
        // x8 to x15.
        {.name = "rd", .field = Rd, .width = 3, .is_short = true, .preset = 8},
        {.name = "rs1", .field = Rs1, .width = 3, .is_short = true, .preset = 8},
        {.name = "rs2", .field = Rs2, .width = 3, .is_short = true, .preset = 8},
    };
};

using Encoding = guest::Encoding<Fields>;

// Indexed by Opcode.
inline constexpr Encoding encodings[] = {
#define INSTRUCTION(name, encoding, ...) {encoding, 32},
#define COMPRESSED(name, encoding, base) {encoding, 16},
#include "guest/riscv64/table/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
};

// The fields of a word that has this encoding, which need not be in the table.
Instruction decode_as(const Encoding& encoding, u32 word);

}  // namespace transom::guest::riscv64
