#include "guest/riscv64/missing_instructions.h"

#include <cstring>

#include "guest/riscv64/encoding.h"

namespace transom::guest::riscv64 {
namespace {

struct Row {
    char extension[16];
    char name[24];
    char operands[12];
    Encoding encoding;
};

constexpr Row rows[] = {
#define MISSING(extension, name, encoding, operands) {extension, name, operands, {encoding, 32}},
#define COMPRESSED(extension, name, encoding, operands) {extension, name, operands, {encoding, 16}},
#include "guest/riscv64/missing_instructions.inc"
#undef MISSING
#undef COMPRESSED
};

}  // namespace

IllegalInstruction describe_missing(std::span<const u8> bytes) {
    u32 word = 0;
    std::memcpy(&word, bytes.data(), bytes.size());
    for (const Row& row : rows) {
        if (!row.encoding.matches(word)) continue;
        const Instruction fields = decode_as(row.encoding, word);
        return {bytes.size(), to_string(row.name, row.operands, fields, 0), row.extension};
    }
    return {.length = bytes.size()};
}

std::string_view extension_of_missing_csr(const Instruction& instruction) {
    using enum Opcode;
    constexpr std::array accessors{csrrw, csrrs, csrrc, csrrwi, csrrsi, csrrci};
    if (std::ranges::count(accessors, instruction.opcode) == 0) return {};
    enum : i32 { vstart = 0x008, vxsat, vxrm, vcsr = 0x00f, ssp = 0x011, seed = 0x015, vl = 0xc20, vtype, vlenb };
    switch (instruction.immediate) {
        case vstart:
        case vxsat:
        case vxrm:
        case vcsr:
        case vl:
        case vtype:
        case vlenb: return "V";
        case ssp: return "Zicfiss";
        case seed: return "Zkr";
        default: return {};
    }
}

}  // namespace transom::guest::riscv64
