// Xbyak, with what translated code adds to it: the use of registers, relocations, and the choice between SSE and AVX.
//
// rbp points into the guest's state and rsp into the return stack. rax and xmm15 are scratch for a single operation;
// the allocator's moves use them too, so an operation makes all its calls to the allocator first.
#pragma once

#include <xbyak/xbyak.h>

#include <deque>
#include <utility>

#include "codegen/runtime_writer.h"
#include "host/x86_64/backend.h"
#include "support/bits.h"
#include "support/check.h"

namespace transom::host::x86_64 {

// As the instructions encode it; neighbours are each other's negation.
enum class Flag : u8 {
    Overflow,
    NoOverflow,
    Below,
    AboveEqual,
    Equal,
    NotEqual,
    BelowEqual,
    Above,
    Sign,
    NoSign,
    Parity,
    NoParity,
    Less,
    GreaterEqual,
    LessEqual,
    Greater,
};

constexpr Flag negate(Flag flag) { return static_cast<Flag>(static_cast<u8>(flag) ^ 1); }

// For the instructions that round as their immediate says. They have no NearestAway.
constexpr u8 rounding_field(Rounding rounding) {
    constexpr std::array<u8, 8> fields{0, 3, 1, 2, 0, 0, 0, 4};
    return fields[static_cast<u8>(rounding)];
}

// A register or memory operand.
class Source {
public:
    Source(const Xbyak::Reg& reg) : register_(reg), memory_(0, false, Xbyak::RegExp()) {}
    Source(const Xbyak::Address& memory) : memory_(memory), in_memory_(true) {}
    operator const Xbyak::Operand&() const { return **this; }
    const Xbyak::Operand& operator*() const {
        return in_memory_ ? static_cast<const Xbyak::Operand&>(memory_) : register_;
    }
    bool is(const Xbyak::Reg& reg) const { return !in_memory_ && register_.getIdx() == reg.getIdx(); }

private:
    Xbyak::Reg register_;
    Xbyak::Address memory_;
    bool in_memory_ = false;
};

// base + (index << scale) + displacement
struct Memory {
    static constexpr u8 none = 16;
    static constexpr u8 code_start = 17;  // As a base, for a relocation to replace.

    i32 displacement = 0;
    u8 base = none;
    u8 index = none;
    u8 scale = 0;
    bool wraps = false;  // At 32 bits.
};

// Those that make up most code. A high byte is an escape.
enum class Opcode : u16 {
    Add = 0x01,
    Or = 0x09,
    And = 0x21,
    Subtract = 0x29,
    Xor = 0x31,
    Compare = 0x39,
    Test = 0x85,
    CompareByteNumber = 0x80,  // With a register field of 7.
    StoreByte = 0x88,
    Store = 0x89,
    StoreNumber = 0xc7,
    Load = 0x8b,
    LoadAddress = 0x8d,
    LoadSigned32 = 0x63,
    LoadUnsigned8 = 0x0fb6,
    LoadUnsigned16 = 0x0fb7,
    LoadSigned8 = 0x0fbe,
    LoadSigned16 = 0x0fbf,
    Step = 0xff,  // By one: up for a register field of 0, and down for 1. Others make it a call or a jump.
};

// For Add to Compare, which as they stand have the memory on the left.
constexpr Opcode from_memory(Opcode opcode) { return static_cast<Opcode>(static_cast<u16>(opcode) | 2); }

class Assembler;

// One vector instruction as SSE's `to op= b` and as AVX's `to = a op b`.
struct VectorForm {
    void (*sse)(Assembler&, const Xbyak::Xmm& to, const Xbyak::Operand& b);
    void (*avx)(Assembler&, const Xbyak::Xmm& to, const Xbyak::Xmm& a, const Xbyak::Operand& b);
};

#define VECTOR_FORM(name)                                                                           \
    VectorForm {                                                                                    \
        [](Assembler& as, const Xbyak::Xmm& to, const Xbyak::Operand& b) { as.name(to, b); },       \
            [](Assembler& as, const Xbyak::Xmm& to, const Xbyak::Xmm& a, const Xbyak::Operand& b) { \
                as.v##name(to, a, b);                                                               \
            }                                                                                       \
    }

// For an instruction whose two forms take the same operands.
#define SSE_OR_AVX(as, name, ...) ((as).features.avx ? (as).v##name(__VA_ARGS__) : (as).name(__VA_ARGS__))

// Where the tables that translate floating-point flags and modes are, behind the shared routines.
struct FloatTables {
    u32 flags_from_host, flags_to_host, control_to_host;
};

class Assembler : public Xbyak::CodeGenerator {
public:
    // Puts the control block's last fields and thirty registers within a one-byte displacement of rbp.
    static constexpr i32 state_bias = 112;

    Assembler(Features available, std::span<u8> buffer)
        : CodeGenerator(buffer.size(), buffer.data()), features(available), buffer_(buffer) {
        for (int i = 0; i < std::ssize(bases_); ++i) bases_[i] = Xbyak::Reg64(i);
    }

    void restart();
    u32 offset() const { return getSize(); }

    // Several times quicker than Xbyak's own sum.
    Xbyak::RegExp beyond(int base, i64 offset) const { return bases_[base] - static_cast<size_t>(-offset); }
    Xbyak::RegExp state(i32 offset) const { return beyond(state_start.base, state_start.displacement + offset); }
    Xbyak::RegExp control(size_t offset) const {
        return state(static_cast<i32>(offset - sizeof(codegen::ControlBlock)));
    }

    Memory in_state(i32 offset) const { return {state_start.displacement + offset, state_start.base}; }
    Xbyak::Address operand(Memory memory, unsigned bits) const;

    // Xbyak takes several times as long over the same instructions.
    void encode(Opcode opcode, unsigned bits, unsigned reg, Memory memory);
    // These two take 32 or 64 bits. The second is for Add to Compare.
    void encode(Opcode opcode, unsigned bits, unsigned to, unsigned from);
    void encode_with_number(Opcode opcode, unsigned bits, unsigned to, i32 number);
    void copy_register(unsigned to, unsigned from) { encode(Opcode::Store, 64, to, from); }
    void put_word(u32 word) { put(word, sizeof word); }
    // The low bytes of a number.
    void put(u64 bytes, unsigned count) {
        check(size_ + sizeof bytes <= maxSize_, "a region is too large");
        const size_t at = std::exchange(size_, size_ + count);
        write_unaligned(top_ + at, bytes);
    }

    // An operand at a distance from a base that is not known yet. After the instruction, relocate_last names the base.
    Xbyak::RegRip at_distance(i64 distance) const;
    void relocate_last(codegen::Relocation::Kind kind, unsigned immediate_size = 0);
    void jump_to_runtime(u32 routine);
    void call_runtime(u32 routine);

    // Each gives the offset of its 32-bit displacement. A patchable one does not straddle a fetch block.
    u32 jump_later(std::optional<Flag> flag, bool is_patchable = false);
    u32 call_later();  // Like a call through the table, it pops the guest's return address afterwards.
    void jump_back(std::optional<Flag> flag, u32 destination);
    void bind(u32 site, u32 destination);

    void set_if(Flag flag, const Xbyak::Reg& to);
    void move_if(Flag flag, const Xbyak::Reg& to, const Xbyak::Reg& from);
    // Goes to the guest address in rdx.
    void jump_through_table(bool is_call);

    Xbyak::Address literal(u128 bits, std::optional<u128> upper = {});
    void place_literals();
    void copy(const Xbyak::Xmm& to, const Source& from);
    // These two overwrite xmm15 if SSE needs that. The first copies a to `to`, and tells where b then is.
    Source make_two_address(const Xbyak::Xmm& to, const Xbyak::Xmm& a, const Source& b);
    void vector(VectorForm form, const Xbyak::Xmm& to, const Xbyak::Xmm& a, const Source& b);

    const Features features;
    Memory state_start{-state_bias, Xbyak::Operand::RBP};
    std::vector<codegen::Relocation> relocations;

private:
    struct Literal {
        u128 bits;
        std::optional<u128> upper;
        Xbyak::Label label;
    };
    void encode_any(Opcode opcode, unsigned bits, unsigned reg, Memory memory);
    // The registers are those of ModRM's two fields, and `rest` begins with the opcode.
    void put_with_rex(unsigned bits, unsigned reg, unsigned other, u64 rest, unsigned size);
    void keep_in_fetch_block(unsigned opcode_size);

    std::span<u8> buffer_;
    std::array<Xbyak::RegExp, 16> bases_;
    std::deque<Literal> literals_;
};

#define CONTROL(as, field) (as).control(offsetof(codegen::ControlBlock, field))

// Writes the routines that all translated code shares.
codegen::Routines write_runtime(Assembler& as, const ir::StateLayout& layout, const codegen::Assignment& convention,
                                codegen::RegisterSet extras);
FloatTables write_float_tables(Assembler& as, const FloatRules& rules);

// Between the IR's floating-point flags and control word, and MXCSR.
u8 flags_from_mxcsr(u32 mxcsr);
u32 mxcsr_for_control(u16 control);

}  // namespace transom::host::x86_64
