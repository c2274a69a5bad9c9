// Prints an instruction from the name and operand letters of its row in the table.
#include <fmt/core.h>

#include <algorithm>

#include "guest/riscv64/decoder.h"
#include "guest/riscv64/registers.h"
#include "support/bits.h"

namespace transom::guest::riscv64 {
namespace {

struct Syntax {
    char name[20];
    char operands[12];
};

constexpr Syntax syntaxes[] = {
#define INSTRUCTION(name, encoding, operands, ...) {#name, operands},
#define COMPRESSED(...) {},
#include "guest/riscv64/table/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
};

std::string csr_name(i32 number) {
    switch (number) {
#define CSR(name, ...) \
    case csr::name: return #name;
#include "guest/riscv64/table/csrs.inc"
#undef CSR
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

std::string constant_text(unsigned number) {
    if (number == least_normal_constant) return "min";
    return fmt::format("{:#}", static_cast<double>(std::bit_cast<float>(float_constant(number))));
}

std::string vector_type_text(u32 bits) {
    constexpr char groups[8][4] = {"m1", "m2", "m4", "m8", "", "mf8", "mf4", "mf2"};
    const std::string_view group = groups[bit_field(bits, 2, 0)];
    if (group.empty() || bits >> 8 != 0 || bit_field(bits, 5, 5) != 0) return std::to_string(bits);
    return fmt::format("e{}, {}, t{}, m{}", 8 << bit_field(bits, 4, 3), group, "ua"[bit_field(bits, 6, 6)],
                       "ua"[bit_field(bits, 7, 7)]);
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
        case 'v': return "v" + std::to_string(instruction.rs1);
        case 'w': return "v" + std::to_string(instruction.rs2);
        case '0': return "v0";
        case 'M': return instruction.is_masked ? ", v0.t" : "";
        case 'y': return vector_type_text(immediate);
        case 'k': return constant_text(immediate);
        case '#': return "";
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

bool is_vector_access(const Instruction& instruction) {
    if (instruction.opcode == Opcode::illegal) return false;
    return std::string_view(syntaxes[static_cast<u16>(instruction.opcode)].operands).starts_with("V, (s)");
}

std::string to_string(const Instruction& instruction, u64 pc) {
    if (instruction.opcode == Opcode::illegal) return "(illegal)";
    if (instruction.opcode == Opcode::fence && instruction.immediate == total_store_order_fence) return "fence.tso";
    const Syntax& syntax = syntaxes[static_cast<u16>(instruction.opcode)];
    std::string text = syntax.name;
    if (text.ends_with('_')) text.pop_back();
    std::replace(text.begin(), text.end(), '_', '.');
    const std::string_view operands = syntax.operands;
    if (operands.starts_with('#')) text += "." + std::to_string(instruction.immediate);
    const bool has_segments = is_vector_access(instruction) && operands.ends_with('M') && instruction.rs3 != 0;
    if (has_segments) text.insert(text.find('e'), "seg" + std::to_string(instruction.rs3 + 1));
    return to_string(std::move(text), operands, instruction, pc);
}

std::string to_string(std::string name, std::string_view operands, const Instruction& instruction, u64 pc) {
    constexpr char orders[4][6] = {"", ".rl", ".aq", ".aqrl"};
    std::string text = std::move(name) + orders[instruction.order];
    if (!operands.empty()) text += ' ';
    for (const char letter : operands) text += operand_text(letter, instruction, pc);
    return text;
}

}  // namespace transom::guest::riscv64
