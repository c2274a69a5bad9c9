// Builds the IR of one instruction. Its row in instructions.inc says which of these methods does that.
#pragma once

#include "guest/guest.h"
#include "guest/riscv64/decoder.h"
#include "guest/riscv64/registers.h"
#include "guest/riscv64/state.h"

namespace transom::guest::riscv64 {

// The four rounding modes that every host has share one translation, which follows the host's control word.
constexpr Mode host_rounding_mode = 0;
constexpr Mode nearest_away_mode = 1;
constexpr Mode reserved_rounding_mode = 2;
constexpr Mode mode_for(u64 frm) {
    return frm < 4 ? host_rounding_mode : frm == 4 ? nearest_away_mode : reserved_rounding_mode;
}

// RISC-V orders its flags as float_flag does.
constexpr u8 fflags_mask = 31;

class Lifter {
public:
    Lifter(ir::Builder& builder, const Instruction& instruction, u64 pc, Mode mode)
        : ir_(builder), instruction_(instruction), pc_(pc), mode_(mode), flow_{.length = instruction.length} {}

    Flow lift();

private:
    using Condition = ir::Condition;
    using Op = ir::Op;
    using Operand = ir::Operand;
    using StopReason = ir::StopReason;
    using Type = ir::Type;
    using Value = ir::Value;
    enum class CsrAccess : u8 { Write, Set, Clear };

    Value integer(u8 number) { return number ? ir_.get(integer_slot(number)) : ir_.constant(0); }
    Value rs1() { return integer(instruction_.rs1); }
    Value rs2() { return integer(instruction_.rs2); }
    i64 imm() const { return instruction_.immediate; }
    u64 next_pc() const { return pc_ + instruction_.length; }
    void set_rd(Operand value) {
        if (instruction_.rd) ir_.set(integer_slot(instruction_.rd), value);
    }

    // lift_integer.cpp
    Value unsigned_word();
    void auipc();
    void unary(Op op);
    void binary(Op op, Operand second);
    void word(Op op, Operand second = {});
    void set_if(Condition condition, Operand second);
    void mulhsu();
    void shift_add(Value index, u8 shift);
    void choose(Condition prefers_first);
    void orc_b();
    void change_bit(Op op, Operand position);
    void extract_bit(Operand position);

    // lift_control.cpp
    void jal();
    void jalr();
    void jump_and_link(Value target);
    void branch(Condition condition);
    void stop_at(StopReason reason);
    void stop_after(StopReason reason);
    void ecall();
    void csr(CsrAccess access, Operand source);
    Value read_float_csr();
    void write_fflags(Value flags);
    void write_frm(Value frm);

    // lift_memory.cpp
    ir::Address address();
    Value aligned_address(u8 size);
    void load_signed(u8 size);
    void load_unsigned(u8 size);
    void store(u8 size);
    void load_float(Type type);
    void store_float(Type type);
    void fence();
    void load_reserved(u8 size);
    void store_conditional(u8 size);
    void amo(ir::AtomicKind kind, u8 size);

    // lift_float.cpp
    Value float_register(u8 number, Type type);
    Value fs1(Type type) { return float_register(instruction_.rs1, type); }
    Value fs2(Type type) { return float_register(instruction_.rs2, type); }
    void set_fd(Value value, Type type);
    bool needs_reserved_rounding() const;
    Rounding rounding() const;
    Value sign_bit(Type type);
    void arithmetic(Op op, Type type);
    void fsqrt(Type type);
    void fused(Type type, unsigned negations);
    void extremum(Op op, Type type);
    Value magnitude(Type type);
    void fsgnj(Type type);
    void fsgnjn(Type type);
    void fsgnjx(Type type);
    void fcompare(ir::FloatCondition condition, Type type);
    void fclass(Type type);
    void to_integer(ir::IntegerKind kind, Type type);
    void from_integer(ir::IntegerKind kind, Type type);
    void convert_to(Type type);
    void move_to_integer(Type type);
    void move_to_float(Type type);

    ir::Builder& ir_;
    const Instruction& instruction_;
    u64 pc_;
    Mode mode_;
    Flow flow_;
};

}  // namespace transom::guest::riscv64
