// Bit fields, reversals, and the instructions that edit the flags.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::Value;

// Bits 0 to imm(), rotated right by amount(), less those that this would bring round to the top as well as the bottom.
Value Lifter::moved_field(Value source) {
    const unsigned top = imm(), rotation = amount();
    if (top == width() - 1) return ir_.shr(source, rotation, type());
    if (top + 1 == rotation) return ir_.shl(source, width() - rotation, type());
    const auto low_bits = [&](Value value, unsigned count) {
        const bool is_extension = count == 8 || count == 16 || count == 32;
        return is_extension ? ir_.zero_extend(value, count) : ir_.bit_and(value, low_mask(count));
    };
    if (top >= rotation) return low_bits(ir_.shr(source, rotation), top - rotation + 1);
    return ir_.shl(low_bits(source, top + 1), width() - rotation);
}

void Lifter::signed_field() {
    const unsigned top = imm(), rotation = amount();
    const bool is_extension = top + 1 < width() && (top == 7 || top == 15 || top == 31);
    if (is_extension && rotation == 0) return set_rd(ir_.sign_extend(rn(), top + 1, type()));
    if (is_extension && top < rotation)
        return set_rd(ir_.shl(ir_.sign_extend(rn(), top + 1), width() - rotation, type()));
    const unsigned to_top = width() - 1 - top;
    const unsigned back_down = top >= rotation ? to_top + rotation : rotation - 1 - top;
    set_rd(ir_.sar(ir_.shl(rn(), to_top, type()), back_down, type()));
}

void Lifter::insert_field() {
    const unsigned top = imm(), rotation = amount();
    const u64 replaced = top >= rotation ? low_mask(top - rotation + 1) : low_mask(top + 1) << (width() - rotation);
    set_rd(ir_.bit_or(ir_.bit_and(rd(), low_mask(width()) & ~replaced), moved_field(rn())));
}

void Lifter::extract_from_pair() {
    if (amount() == 0) return set_rd(cut(rm()));
    if (instruction_.n == instruction_.m) return set_rd(ir_.ror(rn(), amount(), type()));
    set_rd(ir_.bit_or(ir_.shl(rn(), width() - amount(), type()), ir_.shr(rm(), amount(), type())));
}

Value Lifter::swap_neighbours(Value value, unsigned bits) {
    const u64 lower_ones = low_mask(width()) / ((1 << bits) + 1);
    return ir_.bit_or(ir_.bit_and(ir_.shr(value, bits), lower_ones), ir_.shl(ir_.bit_and(value, lower_ones), bits));
}

void Lifter::reverse_bits() {
    set_rd(swap_neighbours(swap_neighbours(swap_neighbours(ir_.byte_swap(rn(), type()), 4), 2), 1));
}

void Lifter::swap_bytes_in_halfwords() {
    set_rd(instruction_.is_wide ? swap_neighbours(rn(), 8) : ir_.ror(ir_.byte_swap(rn(), type()), 16, type()));
}

void Lifter::count_sign_bits() {
    const Value changes = ir_.bit_xor(rn(), ir_.sar(rn(), 1, type()), type());
    set_rd(ir_.sub(ir_.leading_zeros(changes, type()), 1));
}

void Lifter::insert_flags(Value bits, unsigned mask) {
    flags_.set_bits(ir_.bit_or(ir_.bit_and(flags_.bits(), nzcv::all & ~mask), ir_.bit_and(bits, mask)));
}

// As if the low byte or halfword had come from an addition, whose carry is the next bit.
void Lifter::evaluate_into_flags() {
    const auto bit = [&](unsigned position) { return ir_.bit_and(ir_.shr(rn(), position), 1); };
    const Value negative = bit(lane_bits() - 1);
    const Value zero = ir_.compare(Condition::NoBits, rn(), low_mask(lane_bits()));
    const Value overflow = ir_.bit_xor(negative, bit(lane_bits()));
    insert_flags(ir_.bit_or(ir_.bit_or(ir_.shl(negative, 3), ir_.shl(zero, 2)), overflow), nzcv::all & ~nzcv::carry);
}

void Lifter::map_flags(unsigned (*change)(unsigned)) {
    u64 table = 0;
    for (unsigned flags = 0; flags <= nzcv::all; ++flags) table |= u64{change(flags)} << (4 * flags);
    flags_.set_bits(ir_.bit_and(ir_.shr(table, ir_.shl(flags_.bits(), 2)), nzcv::all));
}

// The external format is that of x86's float comparisons, with the carry inverted.
unsigned Lifter::flags_from_external(unsigned flags) {
    const bool carry = flags & nzcv::carry, zero = flags & nzcv::zero;
    if (carry) return zero ? nzcv::zero | nzcv::carry : nzcv::carry;
    return zero ? nzcv::carry | nzcv::overflow : nzcv::negative;
}

unsigned Lifter::flags_to_external(unsigned flags) {
    return flags & nzcv::overflow ? nzcv::zero : flags & (nzcv::zero | nzcv::carry);
}

}  // namespace transom::guest::aarch64
