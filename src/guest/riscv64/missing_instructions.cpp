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
#include "guest/riscv64/table/missing.inc"
#undef MISSING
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
    if (!accesses_csr(instruction)) return {};
    enum : i32 { ssp = 0x011, seed = 0x015 };
    switch (instruction.immediate) {
        case ssp: return "Zicfiss";
        case seed: return "Zkr";
        default: return {};
    }
}

}  // namespace transom::guest::riscv64
