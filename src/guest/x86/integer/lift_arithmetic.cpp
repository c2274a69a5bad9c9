// Arithmetic and logic, locked or not.
#include "guest/x86/integer/integer_lifter.h"
#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

using ir::AtomicKind;
using ir::Op;
using ir::Value;

AtomicKind atomic_kind(Op op) {
    switch (op) {
        case Op::bit_and: return AtomicKind::And;
        case Op::bit_or: return AtomicKind::Or;
        case Op::bit_xor: return AtomicKind::Xor;
        default: return AtomicKind::Add;
    }
}

FlagOperation flag_operation(Op op) { return op == Op::add ? FlagOperation::Add : FlagOperation::Subtract; }

}  // namespace

// Gives the value that is cheapest to keep for the flags: the whole register, when the result is its low part.
Value IntegerLifter::write_result(Value result) {
    core.write(first, result);
    return first.kind == Operand::Kind::Gpr ? ir.get(first.number) : result;
}

// Combines the first operand with `source`.
IntegerLifter::Update IntegerLifter::update(Op op, Value source) {
    if (!core.instruction.is_locked) {
        const Value before = core.read(first);
        return {before, write_result(ir.emit(op, type, {before, source}))};
    }
    const Value operand = op == Op::sub ? ir.neg(source, type) : source;
    const Value before = ir.atomic(atomic_kind(op), size, core.address_value(), operand);
    return {before, ir.emit(op, type, {before, source})};
}

void IntegerLifter::add_or_subtract(Op op) {
    const Value source = core.read(second);
    const Value result = update(op, source).after;
    if (op == Op::sub && first == second) return flags.set_logic(size, ir.constant(0));
    flags.set(flag_operation(op), size, result, source);
}

void IntegerLifter::with_carry(Op op) {
    const Value carry = flags.carry();
    if (op == Op::sub && first == second) {
        const Value mask = write_result(ir.neg(carry, type));
        return flags.set_with_carry_in(FlagOperation::Subtract, size, mask, ir.constant(0), carry);
    }
    const Value source = core.read(second);
    const Value result = core.instruction.is_locked
                             ? update(op, ir.add(source, carry, type)).after
                             : write_result(ir.with_carry(op == Op::add ? Op::add_carry : Op::sub_borrow, type,
                                                          core.read(first), source, carry));
    flags.set_with_carry_in(flag_operation(op), size, result, source, carry);
}

// Carries through one flag, and keeps all the others.
void IntegerLifter::add_in_chain(ConditionCode flag) {
    const Value source = core.read(second);
    Value carry = flags.carry();
    Value overflow = flags.condition(ConditionCode::O);
    Value& link = flag == ConditionCode::B ? carry : overflow;
    const Value sum = ir.with_carry(Op::add_carry, type, core.read(first), source, link);
    // Undoing an addition borrows exactly if that has carried.
    link = ir.with_carry(Op::borrow_out, type, sum, source, link);
    core.write(first, sum);
    flags.set_carry_and_overflow(carry, overflow);
}

void IntegerLifter::step(Op op) {
    const Value result = update(op, ir.constant(1)).after;
    flags.set_step(op == Op::add ? FlagOperation::Increment : FlagOperation::Decrement, size, result);
}

void IntegerLifter::negate() {
    const Value before = core.read(first);
    const Value result = ir.neg(before, type);
    if (!core.instruction.is_locked) return flags.set(FlagOperation::Subtract, size, write_result(result), before);
    // No atomic operation negates, so the instruction runs again if another thread got in between.
    const Value found = ir.compare_exchange(size, core.address_value(), before, result);
    flags.unless_zero(ir.compare(Condition::Equal, found, before),
                      [&] { flags.set(FlagOperation::Subtract, size, result, before); });
    branch_to(core.pc, ir.compare(Condition::NotEqual, found, before));
}

void IntegerLifter::compare() {
    const Value minuend = core.read(first);
    flags.set(FlagOperation::Compare, size, minuend, core.read(second));
}

void IntegerLifter::test() {
    const Value value = core.read(first);
    if (first == second) return flags.set_logic(size, value);
    flags.set(FlagOperation::Test, size, value, core.read(second));
}

void IntegerLifter::exchange_and_add() {
    const Value source = core.read(second);
    const auto [before, after] = update(Op::add, source);
    if (first != second) core.write(second, before);
    flags.set(FlagOperation::Add, size, after, before);
}

void IntegerLifter::compare_and_exchange() {
    const Operand accumulator{Operand::Kind::Gpr, rax, first.size};
    const Value expected = core.read_unsigned(accumulator);
    const Value desired = core.read(second);
    const Value found = first.is_memory() ? ir.compare_exchange(size, core.address_value(), expected, desired)
                                          : core.read_unsigned(first);
    if (size == 8 && first.is_memory()) {
        ir.set(rax, found);
    } else {
        write_if(ir.compare(Condition::NotEqual, expected, found), accumulator, found);
    }
    if (!first.is_memory()) write_if(ir.compare(Condition::Equal, expected, found), first, desired);
    flags.set(FlagOperation::Compare, size, expected, found);
}

void IntegerLifter::compare_and_exchange_8() {
    const auto pair = [&](Gpr high, Gpr low) {
        const Value upper = ir.shl(ir.get(high), 32);
        return ir.bit_or(upper, ir.zero_extend(ir.get(low), 32));
    };
    const Value expected = pair(rdx, rax);
    const Value desired = pair(rcx, rbx);
    const Value found = ir.compare_exchange(8, core.address_value(), expected, desired);
    const Value differs = ir.compare(Condition::NotEqual, expected, found);
    write_if(differs, {Operand::Kind::Gpr, rax, 4}, found);
    write_if(differs, {Operand::Kind::Gpr, rdx, 4}, ir.shr(found, 32));
    set_zero_flag(ir.bit_xor(differs, 1));
}

void IntegerLifter::compare_and_exchange_16() {
    const Value address = core.address_value();
    core.raise_if(ir.compare(Condition::AnyBits, address, 15), Vector::GeneralProtection);
    const auto pair = [&](Gpr high, Gpr low) {
        const Value first = ir.emit(Op::from_bits, Type::F64, {ir.get(low)});
        return ir.vector(Op::vinsert, ir::Lane::I64, {first, ir.get(high)}, 1);
    };
    const Value expected = pair(rdx, rax);
    const Value found = ir.emit(Op::compare_exchange_vector, Type::V128, {address, expected, pair(rcx, rbx)},
                                std::bit_cast<u16>(ir::Access{.size = 16}));
    const Value low = ir.vector(Op::vextract, ir::Lane::I64, {found}, 0);
    const Value high = ir.vector(Op::vextract, ir::Lane::I64, {found}, 1);
    const Value low_difference = ir.bit_xor(low, ir.get(rax));
    const Value difference = ir.bit_or(low_difference, ir.bit_xor(high, ir.get(rdx)));
    ir.set(rax, low);
    ir.set(rdx, high);
    set_zero_flag(ir.compare(Condition::Equal, difference, 0));
}

// The two halves of a product or of a division's result, in AL and AH or else in the accumulator and data register.
void IntegerLifter::write_pair(Value low, Value high) {
    if (size == 1) return core.write_gpr(rax, 2, ir.insert_low(ir.shl(high, 8), low, 8));
    core.write_gpr(rax, size, low);
    core.write_gpr(rdx, size, high);
}

void IntegerLifter::multiply_accumulator(bool is_signed) {
    const Value factor = core.read(first);
    const Value accumulator = ir.get(rax);
    const auto widen = [&](Value value) {
        return is_signed ? ir.sign_extend(value, bits) : ir.zero_extend(value, bits);
    };
    const Value wide_factor = widen(factor);
    // The high half comes first, as a host may get the low one with it.
    const Op high_half = is_signed ? Op::mul_high_signed : Op::mul_high_unsigned;
    const Value high = size == 8 ? ir.emit(high_half, type, {accumulator, factor}) : ir::no_value;
    const Value product = ir.mul(widen(accumulator), wide_factor);
    write_pair(product, high ? high : ir.shr(product, bits));
    flags.set(is_signed ? FlagOperation::MultiplySigned : FlagOperation::MultiplyUnsigned, size, accumulator, factor);
}

void IntegerLifter::multiply_signed() {
    if (core.instruction.operand_count == 1) return multiply_accumulator(true);
    const bool has_immediate = third.is_immediate();
    const Value a = core.read(has_immediate ? second : first);
    const Value b = core.read(has_immediate ? third : second);
    core.write(first, ir.mul(a, b, type));
    flags.set(FlagOperation::MultiplySigned, size, a, b);
}

void IntegerLifter::multiply_without_flags() {
    const Value a = core.read_unsigned(third);
    const Value b = ir.zero_extend(ir.get(rdx), bits);
    const Value high = size == 8 ? ir.mul_high_unsigned(b, a) : ir::no_value;
    const Value product = ir.mul(b, a);
    core.write(second, product);
    core.write(first, high ? high : ir.shr(product, 32));
}

// The dividend of a division of at most four bytes.
Value IntegerLifter::wide_accumulator() {
    if (size == 1) return ir.zero_extend(ir.get(rax), 16);
    const Value high = ir.shl(ir.zero_extend(ir.get(rdx), bits), bits);
    return ir.bit_or(high, ir.zero_extend(ir.get(rax), bits));
}

void IntegerLifter::write_division(Value dividend, Value divisor, Value quotient) {
    write_pair(quotient, ir.sub(dividend, ir.mul(quotient, divisor, type), type));
}

void IntegerLifter::divide_unsigned() {
    const Value divisor = size < 4 ? core.read_unsigned(first) : core.read(first);
    const Value high = ir.zero_extend(size == 1 ? ir.shr(ir.get(rax), 8) : ir.get(rdx), bits);
    core.raise_if(ir.compare(Condition::AboveEqual, high, divisor, type), Vector::DivideError);
    if (size >= 4 && ir.constant_of(high) == 0) {
        return write_division(ir.get(rax), divisor, ir.div_unsigned(ir.get(rax), divisor, type));
    }
    if (size == 8)
        return write_division(ir.get(rax), divisor, ir.emit(Op::div_wide, type, {high, ir.get(rax), divisor}));
    const Value dividend = wide_accumulator();
    write_division(dividend, divisor, ir.div_unsigned(dividend, ir.zero_extend(divisor, bits)));
}

// Whether the dividend was widened just before, as by cdq or cqo.
bool IntegerLifter::is_sign_spread(Value high, Value low) const {
    const ir::Inst& spread = ir[high];
    return size >= 4 && spread.op == Op::sar && spread.type == type && spread.args[0] == low &&
           ir.constant_of(spread.args[1]) == bits - 1;
}

void IntegerLifter::divide_signed() {
    const Value divisor = size < 4 ? core.read_signed(first, type) : core.read(first);
    core.raise_if(ir.compare(Condition::Equal, divisor, 0, type), Vector::DivideError);
    const Value low = ir.get(rax);
    if (is_sign_spread(ir.get(rdx), low)) {
        // The lowest value divided by -1 is the one quotient that is negative when both operands are.
        const Value quotient = ir.div_signed(low, divisor, type);
        const Value signs = ir.bit_and(ir.bit_and(low, divisor, type), quotient, type);
        core.raise_if(ir.compare(Condition::Less, signs, 0, type), Vector::DivideError);
        return write_division(low, divisor, quotient);
    }
    if (size == 8) return divide_wide_signed(divisor);
    const Value dividend = ir.sign_extend(wide_accumulator(), 2 * bits);
    const Value quotient = ir.div_signed(dividend, ir.sign_extend(divisor, bits));
    core.raise_if(ir.compare(Condition::NotEqual, quotient, ir.sign_extend(quotient, bits)), Vector::DivideError);
    write_division(dividend, divisor, quotient);
}

// Divides the magnitudes, and then restores the sign.
void IntegerLifter::divide_wide_signed(Value divisor) {
    const auto negate_if = [&](Value mask, Value value) { return ir.sub(ir.bit_xor(value, mask), mask); };
    const Value low = ir.get(rax);
    const Value dividend_sign = ir.sar(ir.get(rdx), 63);
    const Value divisor_sign = ir.sar(divisor, 63);
    const Value carry = ir.bit_and(ir.compare(Condition::Equal, low, 0), dividend_sign);
    const Value high = ir.add(ir.bit_xor(ir.get(rdx), dividend_sign), carry);
    const Value magnitude = negate_if(divisor_sign, divisor);
    core.raise_if(ir.compare(Condition::AboveEqual, high, magnitude), Vector::DivideError);

    const Value quotient = ir.emit(Op::div_wide, type, {high, negate_if(dividend_sign, low), magnitude});
    const Value sign = ir.bit_xor(dividend_sign, divisor_sign);
    core.raise_if(ir.compare(Condition::Above, quotient, ir.sub(low_mask(63), sign)), Vector::DivideError);
    write_division(low, divisor, negate_if(sign, quotient));
}

}  // namespace transom::guest::x86
