// A decoded instruction, cut down to what lifting needs.
#pragma once

#include <Zydis/Decoder.h>

#include <array>
#include <span>
#include <string>

#include "guest/illegal_instruction.h"
#include "guest/x86/features.h"
#include "guest/x86/state.h"

namespace transom::guest::x86 {

struct Operand {
    // HighByte is AH to BH, numbered as their full registers. Other is a control or debug register.
    enum class Kind : u8 { None, Gpr, HighByte, Memory, Immediate, Xmm, Ymm, Mmx, X87, Segment, Other };
    Kind kind = Kind::None;
    u8 number = 0;  // Of the register, or of the immediate.
    u16 size = 0;   // The bytes that the instruction uses, which may be fewer than a vector register has.

    bool is_memory() const { return kind == Kind::Memory; }
    bool is_immediate() const { return kind == Kind::Immediate; }
    bool operator==(const Operand&) const = default;
};

// Where the memory operand is.
struct MemoryReference {
    static constexpr u8 none = 0xff;
    static constexpr u8 next_instruction = 0xfe;

    i64 displacement = 0;
    u8 base = none;
    u8 index = none;
    u8 scale = 0;              // As a shift.
    u8 vector_index_size = 0;  // For a gather, 16 or 32: the index is then a vector register.

    bool operator==(const MemoryReference&) const = default;
};

struct Instruction {
    // rep and repe are one prefix. Either is Repeat::None unless the instruction is one that repeats.
    enum class Repeat : u8 { None, WhileEqual, WhileNotEqual };

    ZydisMnemonic mnemonic = ZYDIS_MNEMONIC_INVALID;
    u8 length = 0;
    u8 operand_size = 0;  // In bytes, as are the next two.
    u8 address_size = 8;
    u8 vector_size = 0;  // 16 or 32 with a VEX prefix, else 0.
    u8 opcode = 0;       // Its last byte.
    u8 modrm = 0;
    bool rex_w = false;  // Or VEX.W, in 64-bit code.
    bool is_locked = false;
    bool is_far = false;
    Repeat repeat = Repeat::None;
    Segment segment = Segment::Ds;  // Also in place of any other that this kind of code treats alike.
    bool writes_memory = false;     // Known only where a segment could mind.
    u8 operand_count = 0;
    std::array<Operand, 5> operands{};  // Those that Intel syntax shows, in its order.
    MemoryReference memory;
    std::array<i64, 2> immediates{};  // Sign-extended where the instruction does so; a branch's is its displacement.
                                      // A far pointer has its offset and then its selector.

    bool operator==(const Instruction&) const = default;
};

enum class Decoding : u8 { Valid, Illegal, TooLong, Truncated };

ZydisDecoder decoder_for(Model model, CodeKind kind);
Decoding decode(std::span<const u8> bytes, Model model, CodeKind kind, Instruction& instruction);
Decoding decode_with_zydis(std::span<const u8> bytes, Model model, CodeKind kind, Instruction& instruction);
std::string disassemble(u64 pc, std::span<const u8> bytes, Model model, CodeKind kind);
IllegalInstruction describe_illegal(u64 pc, std::span<const u8> bytes, Model model, CodeKind kind);

}  // namespace transom::guest::x86
