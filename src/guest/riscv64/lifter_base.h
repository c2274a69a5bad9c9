// What the lifters of scalar and of vector instructions share: the instruction, and the scalar registers.
#pragma once

#include "guest/riscv64/decoder.h"
#include "guest/riscv64/mode.h"
#include "guest/riscv64/registers.h"

namespace transom::guest::riscv64 {

// RISC-V orders its flags as float_flag does.
constexpr u8 fflags_mask = 31;

struct LiftRequest {
    ir::Builder& builder;
    const Instruction& instruction;
    const Processor& processor;
    u64 pc;
    Modes modes;
    std::optional<Context> context;  // Only compiled code that no tool watches has one.
};

class LifterBase {
protected:
    using Condition = ir::Condition;
    using Op = ir::Op;
    using Operand = ir::Operand;
    using StopReason = ir::StopReason;
    using Type = ir::Type;
    using Value = ir::Value;

    LifterBase(const LiftRequest& request, Flow& flow)
        : request_(request), ir_(request.builder), instruction_(request.instruction), flow_(flow) {}

    Value integer(u8 number) { return number ? ir_.get(integer_slot(number)) : ir_.constant(0); }
    Value rs1() { return integer(instruction_.rs1); }
    Value rs2() { return integer(instruction_.rs2); }
    i64 imm() const { return instruction_.immediate; }
    u64 next_pc() const { return request_.pc + instruction_.length; }
    void set_integer(u8 number, Operand value) {
        if (number) ir_.set(integer_slot(number), value);
    }
    void set_rd(Operand value) { set_integer(instruction_.rd, value); }

    // In lift_float.cpp.
    Value float_register(u8 number, Type type);
    void set_fd(Value value, Type type);

    // What pointer masking leaves of an address.
    Value without_tag(Value address) {
        const unsigned bits = request_.modes.masked_pointer_bits();
        return bits == 0 ? address : ir_.sar(ir_.shl(address, bits), bits);
    }

    void stop_at(StopReason reason) {
        flow_.kind = Flow::Kind::StopAt;
        flow_.reason = reason;
    }

    const LiftRequest& request_;
    ir::Builder& ir_;
    const Instruction& instruction_;
    Flow& flow_;
};

}  // namespace transom::guest::riscv64
