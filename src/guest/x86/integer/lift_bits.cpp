// Shifts, rotates and the instructions that test, find and move bits.
#include "guest/x86/integer/integer_lifter.h"

namespace transom::guest::x86 {

using ir::Value;

Value IntegerLifter::bit(Value value, ir::Operand index) {
    const auto number = index.is_number ? index.number : ir.constant_of(index.value);
    if (number) return ir.compare(Condition::AnyBits, value, u64{1} << (*number & (ir::bits_in(type) - 1)), type);
    return ir.compare(Condition::AnyBits, ir.shr(value, index, type), 1, type);
}

Value IntegerLifter::is_zero(Value value) { return ir.compare(Condition::Equal, value, 0, type); }

void IntegerLifter::shift(Op op) {
    const Value value = size >= 4 || op == Op::shl ? core.read(first)
                        : op == Op::shr            ? core.read_unsigned(first)
                                                   : core.read_signed(first, type);
    const Value count = shift_count(second);
    core.write(first, ir.emit(op, type, {value, core.read(second)}));
    const FlagOperation operation = op == Op::shl   ? FlagOperation::ShiftLeft
                                    : op == Op::shr ? FlagOperation::ShiftRight
                                                    : FlagOperation::ShiftRightSigned;
    flags.unless_zero(count, [&] { flags.set(operation, size, value, count); });
}

void IntegerLifter::without_flags(Op op) {
    core.write(first, ir.emit(op, type, {core.read(second), core.read(third)}));
}

void IntegerLifter::double_shift(Op op) {
    const auto read = [&](const Operand& operand) {
        return size == 2 ? core.read_unsigned(operand) : core.read(operand);
    };
    const Value value = read(first);
    const Value filler = read(second);
    const Value count = shift_count(third);
    const Value rest = ir.sub(bits, count, type);
    const Op opposite = op == Op::shl ? Op::shr : Op::shl;
    const Value incoming = ir.select(count, ir.emit(opposite, type, {filler, rest}), 0);
    const Value result = write_result(ir.bit_or(ir.emit(op, type, {value, count}), incoming, type));
    flags.unless_zero(count, [&] {
        const Value carry = bit(value, op == Op::shl ? rest : ir.sub(count, 1, type));
        flags.set(FlagOperation::Logic, size, result);
        flags.set_carry_and_overflow(carry, bit(ir.bit_xor(value, result, type), bits - 1));
    });
}

void IntegerLifter::set_rotation_flags(Op op, Value count, Value result, Value carry) {
    flags.unless_zero(count, [&] {
        // The overflow flag is defined for a count of one alone.
        if (ir.constant_of(count) > 1) return flags.set_carry(carry);
        const Value neighbour = op == Op::rol ? carry : bit(result, bits - 2);
        flags.set_carry_and_overflow(carry, ir.bit_xor(bit(result, bits - 1), neighbour));
    });
}

void IntegerLifter::rotate(Op op) {
    // A narrow value rotates as 32 bits of copies of itself.
    const Value value =
        size >= 4 ? core.read(first) : ir.mul(core.read_unsigned(first), size == 1 ? 0x0101'0101 : 0x0001'0001, type);
    const Value count = shift_count(second);
    const Value result = write_result(ir.emit(op, type, {value, core.read(second)}));
    set_rotation_flags(op, count, result, bit(result, op == Op::rol ? 0 : bits - 1));
}

void IntegerLifter::rotate_through_carry(Op op) {
    const Value value = core.read_unsigned(first);
    const Value count = size < 4 ? ir.rem_unsigned(shift_count(second), bits + 1) : shift_count(second);
    // Rotating left by n is rotating right by bits + 1 - n.
    const Value right = op == Op::ror ? count : ir.sub(bits + 1, count);
    const Value all_but_one = ir.shr(value, ir.sub(right, 1));
    const Value wrapped = ir.shl(ir.address_of({flags.carry(), 0, value, 1}), ir.sub(bits, right));
    const Value result = write_result(ir.select(count, ir.bit_or(ir.shr(all_but_one, 1), wrapped), value));
    set_rotation_flags(op, count, result, bit(all_but_one, 0));
}

// The operation combines the operand with a mask for the bit, or is nop to leave it alone.
void IntegerLifter::bit_test(Op op) {
    if (first.is_memory() && !second.is_immediate()) {
        // A register counts bits from the address, beyond the operand and in either direction.
        const Value word = ir.sar(core.read_signed(second), std::countr_zero(bits));
        const auto scale = static_cast<u8>(std::countr_zero(size));
        core.move_memory_operand({ir.address_of(core.effective_address()), 0, word, scale});
    }
    const Value index = size == 2 ? ir.bit_and(core.read(second), 15) : core.read(second);
    if (op == Op::nop) return flags.set_carry(bit(core.read(first), index));
    const Value mask = ir.shl(1, index, type);
    flags.set_carry(bit(update(op, op == Op::bit_and ? ir.bit_not(mask, type) : mask).before, index));
}

void IntegerLifter::bit_scan(Op op) {
    const Value source = size == 2 ? core.read_unsigned(second) : core.read(second);
    const Value zeros = ir.emit(op, type, {source});
    const Value position = op == Op::leading_zeros ? ir.bit_xor(zeros, ir::bits_in(type) - 1, type) : zeros;
    write_if(ir.compare(Condition::NotEqual, source, 0, type), first, position);
    flags.set_logic(size, source);
}

void IntegerLifter::count_zeros(Op op) {
    Value source = core.read(second);
    if (size == 2) {
        source = op == Op::leading_zeros ? ir.bit_or(ir.shl(source, 16, type), 0x8000, type)
                                         : ir.bit_or(source, 0x1'0000, type);
    }
    const Value count = write_result(ir.emit(op, type, {source}));
    flags.set_logic(size, count);
    flags.set_carry(ir.compare(Condition::AnyBits, count, bits, type));
}

void IntegerLifter::count_ones() {
    const Value count = ir.popcount(size == 2 ? core.read_unsigned(second) : core.read(second), type);
    core.write(first, count);
    flags.set_raw(ir.select(count, 0, rflag::zero));
}

void IntegerLifter::and_not() {
    const Value value = core.read(third);
    flags.set_logic(size, write_result(ir.and_not(value, core.read(second), type)));
}

// The operation combines the source with the source less one.
void IntegerLifter::lowest_bit(Op op) {
    const Value source = core.read(second);
    flags.set_logic(size, write_result(ir.emit(op, type, {source, ir.sub(source, 1, type)})));
    flags.set_carry(op == Op::and_not ? ir.bit_xor(is_zero(source), 1) : is_zero(source));
}

// The count is below 256.
Value IntegerLifter::keep_low_bits(Value value, Value count) {
    const Value cleared = ir.select(ir.compare(Condition::Below, count, bits), ir.shl(-1, count, type), 0);
    return ir.and_not(value, cleared, type);
}

void IntegerLifter::extract_field() {
    const Value source = core.read(second);
    const Value start = ir.zero_extend(core.read(third), 8);
    const Value length = ir.zero_extend(ir.shr(core.read(third), 8), 8);
    const Value shifted = ir.select(ir.compare(Condition::Below, start, bits), ir.shr(source, start, type), 0);
    flags.set_logic(size, write_result(keep_low_bits(shifted, length)));
}

void IntegerLifter::clear_high_bits() {
    const Value source = core.read(second);
    const Value count = ir.zero_extend(core.read(third), 8);
    flags.set_logic(size, write_result(keep_low_bits(source, count)));
    flags.set_carry(ir.compare(Condition::AboveEqual, count, bits));
}

void IntegerLifter::crc32() {
    core.write(first, ir.emit(Op::crc32c, Type::I64, {core.read(first), core.read(second)}, 8 * second.size));
}

}  // namespace transom::guest::x86
