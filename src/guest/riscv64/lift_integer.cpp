// Integer arithmetic and bit manipulation.
#include "guest/riscv64/lifter.h"

namespace transom::guest::riscv64 {

ir::Value Lifter::unsigned_word() { return ir_.zero_extend(rs1(), 32); }

void Lifter::auipc() { set_rd(ir_.address(request_.pc + imm())); }

void Lifter::unary(Op op) { set_rd(ir_.emit(op, Type::I64, {rs1()})); }

void Lifter::binary(Op op, Operand second) { set_rd(ir_.emit(op, Type::I64, {rs1(), second})); }

void Lifter::word(Op op, Operand second) {
    const Value result = ir_.emit(op, Type::I32, {rs1(), second});
    // Adding zero, which is how sext.w is spelled, folds to an extension that the one below makes needless.
    const bool is_truncation = ir_[result].op == Op::zero_extend && ir_[result].options == 32;
    set_rd(ir_.sign_extend(is_truncation ? ir_[result].args[0] : result, 32));
}

void Lifter::set_if(Condition condition, Operand second) { set_rd(ir_.compare(condition, rs1(), second)); }

void Lifter::mulhsu() {
    // Taken as unsigned, a negative rs1 is 2^64 too large.
    const Value excess = ir_.bit_and(ir_.sar(rs1(), 63), rs2());
    set_rd(ir_.sub(ir_.mul_high_unsigned(rs1(), rs2()), excess));
}

void Lifter::shift_add(Value index, u8 shift) {
    set_rd(ir_.address_of({.base = rs2(), .index = index, .scale = shift}));
}

void Lifter::choose(Condition prefers_first) {
    const Value first = rs1();
    const Value second = rs2();
    set_rd(ir_.select(ir_.compare(prefers_first, first, second), first, second));
}

void Lifter::orc_b() {
    constexpr u64 low_seven = 0x7f7f'7f7f'7f7f'7f7f;
    // Adding 0x7f carries into a byte's top bit if any lower one is set.
    const Value carried = ir_.add(ir_.bit_and(rs1(), low_seven), low_seven);
    const Value top_bits = ir_.bit_and(ir_.bit_or(carried, rs1()), ~low_seven);
    set_rd(ir_.mul(ir_.shr(top_bits, 7), 0xff));
}

void Lifter::change_bit(Op op, Operand position) { binary(op, ir_.shl(1, position)); }

void Lifter::extract_bit(Operand position) { set_rd(ir_.bit_and(ir_.shr(rs1(), position), 1)); }

}  // namespace transom::guest::riscv64
