// Moves, arithmetic, logic and selects on the general registers.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Value;

Value Lifter::word(Value value) { return sign() == Signed ? ir_.sign_extend(value, 32) : ir_.zero_extend(value, 32); }

Value Lifter::shifted_rm() {
    constexpr std::array shifts{Op::shl, Op::shr, Op::sar, Op::ror};
    return amount() == 0 ? rm() : ir_.emit(shifts[instruction_.option], type(), {rm(), amount()});
}

Value Lifter::extended_rm() {
    const unsigned bits = 8 << instruction_.option % 4;
    return instruction_.option >= 4 ? ir_.sign_extend(rm(), bits) : ir_.zero_extend(rm(), bits);
}

// An instruction that sets the flags never writes sp.
void Lifter::set_result(Value result, FlagUse flags, Register31 register_31) {
    if (register_31 == MayBeSp && flags == KeepFlags) return ir_.set(slot::x(instruction_.d), result);
    set_rd(result);
}

// Code only ever moves by whole pages.
void Lifter::page_address() {
    constexpr i64 page = 4096;
    set_rd(ir_.address(align_down(pc_, page) + imm() * page));
}

void Lifter::move_wide(u64 value) { set_rd(value & low_mask(width())); }

void Lifter::move_keeping() {
    const u64 kept = low_mask(width()) & ~(u64{0xffff} << amount());
    set_rd(ir_.bit_or(ir_.bit_and(rd(), kept), shifted_immediate()));
}

void Lifter::add_or_subtract(Op op, FlagUse flags, Value a, Value b, Register31 register_31) {
    if (flags == SetFlags && instruction_.d == stack_register) return set_comparison(op, a, b);
    // A host can add a shifted register in one step.
    const ir::Inst shift = ir_[b];
    const i64 scale = shift.op == Op::shl && shift.type == type() ? ir_.constant_of(shift.args[1]).value_or(0) : 0;
    const bool is_scaled = op == Op::add && scale > 0 && scale <= 3;
    const Value result = is_scaled ? ir_.address_of({a, 0, shift.args[0], static_cast<u8>(scale)}, type())
                                   : ir_.emit(op, type(), {a, b});
    if (flags == SetFlags) flags_.set(op == Op::add ? FlagOperation::Add : FlagOperation::Subtract, type(), result, b);
    set_result(result, flags, register_31);
}

void Lifter::set_comparison(Op op, Value a, Value b) {
    if (op == Op::sub) return flags_.set(FlagOperation::Compare, type(), a, b);
    // Adding a small number sets the flags as subtracting its negative does. Zero differs in the carry.
    const i64 number = ir_.constant_of(b).value_or(0);
    if (number > 0 && fits_signed(number, 32))
        return flags_.set(FlagOperation::Compare, type(), a, ir_.constant(-number));
    flags_.set(FlagOperation::Add, type(), ir_.add(a, b, type()), b);
}

void Lifter::with_carry(Op op, FlagUse flags) {
    constexpr unsigned carry_set = 2, carry_clear = 3;
    const bool adds = op == Op::add;
    const Value carry = flags_.condition(adds ? carry_set : carry_clear);
    const Value a = rn(), b = rm();
    set_rd(ir_.with_carry(adds ? Op::add_carry : Op::sub_borrow, type(), a, b, carry));
    if (flags == SetFlags)
        flags_.set(adds ? FlagOperation::AddWithCarry : FlagOperation::SubtractWithBorrow, type(), a, b, carry);
}

void Lifter::logic(Op op, FlagUse flags, Value b, Register31 register_31) {
    const Value result = ir_.emit(op, type(), {rn(), b});
    if (flags == SetFlags) flags_.set(FlagOperation::Add, type(), result, ir_.constant(0));
    set_result(result, flags, register_31);
}

void Lifter::inverting_logic(Op op, FlagUse flags) {
    if (op == Op::bit_and) return logic(Op::and_not, flags, shifted_rm(), NeverSp);
    logic(op, flags, ir_.bit_not(shifted_rm(), type()), NeverSp);
}

void Lifter::binary(Op op) { set_rd(ir_.emit(op, type(), {rn(), rm()})); }

void Lifter::divide(Op op) {
    const Value quotient = ir_.emit(op, type(), {rn(), rm()});
    set_rd(ir_.select(ir_.compare(Condition::NotEqual, rm(), 0, type()), quotient, 0));
}

void Lifter::accumulate_product(Op op, Value a, Value b) {
    set_rd(ir_.emit(op, type(), {general(instruction_.a), ir_.mul(a, b, type())}));
}

void Lifter::compare_if(Op op, Value b) {
    const Value holds = condition();
    set_comparison(op, rn(), b);
    flags_.otherwise(holds, amount());
}

void Lifter::rn_if_else(Value otherwise) { set_rd(cut(ir_.select(condition(), rn(), otherwise))); }

// With one register for both, this is cset or cinc.
void Lifter::rn_if_else_increment() {
    if (instruction_.n != instruction_.m) return rn_if_else(ir_.add(rm(), 1, type()));
    set_rd(ir_.add(rn(), ir_.bit_xor(condition(), 1), type()));
}

}  // namespace transom::guest::aarch64
