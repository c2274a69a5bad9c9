// The forms of x86-64 instructions, found by offering Zydis's decoder every opcode with every prefix. A form is one of
// Zydis's definitions at one operand size, with a register or a memory operand, and with or without lock and rep.
#pragma once

#include <Zydis/Zydis.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "random.h"

namespace transom::differential {

// Whether all that follows is about 32-bit code. It is set once, before the rest is used.
inline bool is_32_bit = false;
// Likewise, whether its segments have limits below 4 GiB.
inline bool is_segmented = false;

struct Encoding {
    u8 extra_prefix = 0;  // A segment or the address size.
    bool operand_size_prefix = false;
    u8 group_prefix = 0;  // Lock, rep or repne.
    bool vex = false;
    u8 rex = 0;  // W, R, X and B, which VEX has too. With 0x40, the longer encoding is used even if it is not needed.
    u8 map = 0;
    u8 vex_register = 0;
    u8 vex_length_and_prefix = 0;
    u8 opcode = 0;
    std::array<u8, 10> tail{};  // ModRM, SIB, displacement and immediate, as far as the instruction takes them.
};

struct Instruction : ZydisDecodedInstruction {
    explicit Instruction(const Encoding& encoding);

    std::span<const ZydisDecodedOperand> operands() const { return {operand_array.data(), operand_count}; }
    std::span<const u8> code() const { return {bytes.data(), length}; }
    // Changes the bytes, but not what was decoded from them.
    void patch(unsigned offset, unsigned bits, u64 value);
    bool is_any_of(std::initializer_list<ZydisMnemonic> mnemonics) const;
    bool repeats() const;

    std::array<u8, 24> bytes{};
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operand_array;
};

enum class Family : u8 { Integer, Vector, X87 };

struct Form {
    // Another instance, with random registers, addressing and immediates.
    Instruction vary(Random& random) const;
    // Whether this is its mnemonic, family, or Zydis's ISA set or category, in lower case.
    bool is_named(const std::string& name) const;

    Encoding encoding;
    Instruction example;
    Family family;
};

// All that have a legacy or VEX encoding, whichever extension they belong to.
std::vector<Form> all_forms();

// One line for the instruction that starts the code, which is shortened by it.
std::string disassemble(std::span<const u8>& code, u64 address);

}  // namespace transom::differential
