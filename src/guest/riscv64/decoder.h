#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/types.h"

namespace transom::guest::riscv64 {

// One for each row of the table.
enum class Opcode : u8 {
#define INSTRUCTION(name, ...) name,
#define COMPRESSED(name, ...) name,
#include "guest/riscv64/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
    illegal,
};

// A compressed instruction comes out as its base instruction. Fields that it lacks are zero.
struct Instruction {
    Opcode opcode = Opcode::illegal;
    u8 length = 0;
    u8 rd = 0;
    u8 rs1 = 0;
    u8 rs2 = 0;
    u8 rs3 = 0;
    u8 rm = 0;     // A Rounding.
    u8 order = 0;  // The bits below.
    i32 immediate = 0;
};

constexpr u8 order_release = 1;
constexpr u8 order_acquire = 2;

constexpr i32 total_store_order_fence = 0x833;  // The immediate of fence.tso.

namespace csr {
constexpr i32 fflags = 0x001;
constexpr i32 frm = 0x002;
constexpr i32 fcsr = 0x003;
constexpr i32 cycle = 0xc00;
constexpr i32 time = 0xc01;
}  // namespace csr

// Gives nothing if the instruction goes on past the bytes.
std::optional<Instruction> decode(std::span<const u8> bytes);

// In the assembler's syntax, without aliases.
std::string to_string(const Instruction& instruction, u64 pc);
// With the operands that these letters stand for, as in instructions.inc.
std::string to_string(std::string name, std::string_view operands, const Instruction& instruction, u64 pc);

}  // namespace transom::guest::riscv64
