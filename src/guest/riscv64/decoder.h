#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "guest/riscv64/processor.h"

namespace transom::guest::riscv64 {

// One for each row of the table.
enum class Opcode : u16 {
#define INSTRUCTION(name, ...) name,
#define COMPRESSED(name, ...) name,
#include "guest/riscv64/table/instructions.inc"
#undef INSTRUCTION
#undef COMPRESSED
    illegal,
};

// A compressed instruction comes out as its base instruction. Fields that it lacks are zero.
struct Instruction {
    Opcode opcode = Opcode::illegal;
    Opcode row = opcode;  // Differs for a compressed one.
    u8 length = 0;
    u8 rd = 0;
    u8 rs1 = 0;
    u8 rs2 = 0;
    u8 rs3 = 0;              // Or how many more fields or registers than one a vector instruction has.
    u8 rm = 0;               // A Rounding.
    u8 order = 0;            // The bits below.
    bool is_masked = false;  // Means something only for a vector instruction.
    i32 immediate = 0;
};

constexpr u8 order_release = 1;
constexpr u8 order_acquire = 2;

constexpr i32 total_store_order_fence = 0x833;  // The immediate of fence.tso.

namespace csr {
#define CSR(name, number, needed) constexpr i32 name = number;
#include "guest/riscv64/table/csrs.inc"
#undef CSR
constexpr i32 last_counter = 0xc1f;
}  // namespace csr

Needs needs_of(const Instruction& instruction);
// What the CSR that it accesses belongs to, if anything.
Extensions extension_of_csr(const Instruction& instruction);
bool accesses_csr(const Instruction& instruction);
bool is_vector_access(const Instruction& instruction);

// The bits of one of fli's constants, in single precision. The second stands for the least normal number of any.
u32 float_constant(unsigned number);
constexpr unsigned least_normal_constant = 1;

// Gives nothing if the instruction goes on past the bytes.
std::optional<Instruction> decode(std::span<const u8> bytes);

// In the assembler's syntax, without aliases.
std::string to_string(const Instruction& instruction, u64 pc);
// With the operands that these letters stand for, as in instructions.inc.
std::string to_string(std::string name, std::string_view operands, const Instruction& instruction, u64 pc);

}  // namespace transom::guest::riscv64
