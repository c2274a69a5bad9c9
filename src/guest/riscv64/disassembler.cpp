// Prints an instruction from the name and operand letters of its row in the table.
#include <fmt/core.h>

#include <algorithm>

#include "guest/riscv64/decoder.h"
#include "guest/riscv64/registers.h"
#include "support/bits.h"

namespace transom::guest::riscv64 {
namespace {

struct Syntax {
    char name[12];
    char operands[12];
};

constexpr Syntax syntaxes[] = {
#define INSTRUCTION(name, encoding, operands, ...) {#name, operands},
#define COMPRESSED(...)
#include "guest/riscv64/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
};

std::string csr_name(i32 number) {
    switch (number) {
        case csr::fflags: return "fflags";
        case csr::frm: return "frm";
        case csr::fcsr: return "fcsr";
        case csr::cycle: return "cycle";
        case csr::time: return "time";
        default: return std::to_string(number);
    }
}

std::string fence_set(unsigned bits) {
    std::string text;
    for (unsigned i = 0; i < 4; ++i) {
        if (bits & (8 >> i)) text += "iorw"[i];
    }
    return text.empty() ? "0" : text;
}

std::string operand_text(char letter, const Instruction& instruction, u64 pc) {
    constexpr char roundings[8][6] = {", rne", ", rtz", ", rdn", ", rup", ", rmm", "", "", ", dyn"};
    const i32 immediate = instruction.immediate;
    switch (letter) {
        case 'd': return integer_names[instruction.rd];
        case 's': return integer_names[instruction.rs1];
        case 't': return integer_names[instruction.rs2];
        case 'D': return float_names[instruction.rd];
        case 'S': return float_names[instruction.rs1];
        case 'T': return float_names[instruction.rs2];
        case 'R': return float_names[instruction.rs3];
        case 'V': return "v" + std::to_string(instruction.rd);
        case 'i': return std::to_string(immediate);
        case 'u': return fmt::format("{:#x}", bit_field(immediate, 31, 12));
        case 'p': return fmt::format("{:#x}", pc + immediate);
        case 'c': return csr_name(immediate);
        case 'f': return fence_set(bit_field(immediate, 7, 4)) + ", " + fence_set(bit_field(immediate, 3, 0));
        case 'z': return std::to_string(instruction.rs1);
        case 'm': return roundings[instruction.rm];
        default: return {letter};
    }
}

}  // namespace

std::string to_string(const Instruction& instruction, u64 pc) {
    if (instruction.opcode == Opcode::illegal) return "(illegal)";
    if (instruction.opcode == Opcode::fence && instruction.immediate == total_store_order_fence) return "fence.tso";
    const Syntax& syntax = syntaxes[static_cast<u8>(instruction.opcode)];
    std::string text = syntax.name;
    if (text.ends_with('_')) text.pop_back();
    std::replace(text.begin(), text.end(), '_', '.');
    return to_string(std::move(text), syntax.operands, instruction, pc);
}

std::string to_string(std::string name, std::string_view operands, const Instruction& instruction, u64 pc) {
    constexpr char orders[4][6] = {"", ".rl", ".aq", ".aqrl"};
    std::string text = std::move(name) + orders[instruction.order];
    if (!operands.empty()) text += ' ';
    for (const char letter : operands) text += operand_text(letter, instruction, pc);
    return text;
}

}  // namespace transom::guest::riscv64
