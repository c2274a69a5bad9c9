// Integer and bitwise arithmetic on vectors, cryptography, and the string comparisons of SSE4.2.
#include "guest/x86/vector/vector_lifter.h"

namespace transom::guest::x86 {

using ir::Condition;

void VectorLifter::unary(Op op, Lane lane) {
    map_source([&](Value a) { return vector(op, lane, {a}); });
}

void VectorLifter::binary(Op op, Lane lane) {
    map_sources([&](Value a, Value b) { return vector(op, lane, {a, b}); });
}

void VectorLifter::clear_bits() {
    map_sources([&](Value a, Value b) { return bitwise(Op::fand_not, b, a); });
}

void VectorLifter::horizontal(Op op, Lane lane) {
    map_sources([&](Value a, Value b) {
        if (is_mmx_) a = b = join_low_halves(a, b);
        if (op == Op::vadd) return vector(Op::vadd_pairs, lane, {a, b});
        return vector(op, lane, {alternate_lanes(lane, a, b, 0), alternate_lanes(lane, a, b, 1)});
    });
}

void VectorLifter::shift(Op op, Lane lane) {
    const Value count =
        second().is_immediate() ? ir_.constant(immediate()) : ir_.emit(Op::bits_of, ir::Type::F64, {read(second())});
    finish(vector(op, lane, {read(first()), count}));
}

void VectorLifter::narrow(Op op, Lane lane) {
    map_sources([&](Value a, Value b) {
        if (is_mmx_) a = b = join_low_halves(a, b);
        return vector(op, lane, {a, b});
    });
}

void VectorLifter::extend(Op op, Lane from, Lane to) {
    finish(vector(op, from, {read(operand(1))}, static_cast<i64>(to)));
}

// Looks only at the given bits of each 128.
void VectorLifter::test(u128 bits) {
    Value b = read(operand(1));
    const Value a = read(operand(0));
    if (~bits != 0) b = bitwise(Op::fand, b, constant(bits));
    const auto none = [&](Op op) {
        const Value found = bitwise(op, b, a);
        return ir_.compare(Condition::Equal, vector(Op::vtest, Lane::I64, {found, found}), 0);
    };
    const Value zero_flag = ir_.mul(none(Op::fand), rflag::zero);
    lifter_.flags.set_raw(ir_.bit_or(zero_flag, none(Op::fand_not)));
}

void VectorLifter::sum_sliding_differences() {
    const unsigned choices = immediate() & (type_ == ir::Type::V256 ? 077 : 07);
    map_sources([&](Value a, Value b) { return vector(Op::vsum_sliding_differences, Lane::I8, {a, b}, choices); });
}

void VectorLifter::multiply_carryless() {
    map_sources([&](Value a, Value b) { return vector(Op::vmul_carryless, Lane::I64, {a, b}, immediate() & 0x11); });
}

void VectorLifter::aes_round(ir::AesStep step) {
    map_sources([&](Value a, Value b) { return vector(Op::vaes, Lane::I8, {a, b}, static_cast<i64>(step)); });
}

void VectorLifter::aes_unmix_columns() {
    finish(vector(Op::vaes, Lane::I8, {read(operand(1))}, static_cast<i64>(ir::AesStep::UnmixColumns)));
}

// Words 1 and 3 are substituted, and each is given both as it is and rotated, with the round constant.
void VectorLifter::aes_assist_key() {
    const Value substituted =
        vector(Op::vaes, Lane::I8, {read(operand(1)), zero()}, static_cast<i64>(ir::AesStep::EncryptLast));
    const Value words = shuffle(Lane::I8, substituted, ir::no_value, [](unsigned n) {
        const unsigned source = n / 8 * 8 + 4 + (n + n / 4 % 2) % 4;
        return 13 * source % 16;  // Where the round's ShiftRows has put that byte.
    });
    finish(bitwise(Op::fxor, words, constant(ir::splat(Lane::I64, u64{immediate()} << 32))));
}

void VectorLifter::hash_step(ir::ShaStep step) {
    alignment_ = Alignment::Any;  // As on AMD's processors, whose programs would otherwise die.
    const Value words = step == ir::ShaStep::Sha256Rounds ? ir_.get(slot::xmm(0)) : ir::no_value;
    map_sources([&](Value a, Value b) { return vector(Op::vsha, Lane::I32, {a, b, words}, static_cast<i64>(step)); });
}

ir::Value VectorLifter::string_length(Gpr number, unsigned limit) {
    const Value given = ir_.sign_extend(ir_.get(number), lifter_.instruction.rex_w ? 64 : 32);
    const Value magnitude = ir_.select(ir_.compare(Condition::Less, given, 0), ir_.neg(given), given);
    return ir_.select(ir_.compare(Condition::Below, magnitude, limit), magnitude, limit);
}

// Fills lane n with bit n.
ir::Value VectorLifter::expand_bits(Lane lane, Value bits) {
    const Value own_bit = constant(ir::vector_of(lane, [](unsigned n) { return 1 << n % 8; }));
    const Value spread = shuffle(lane, bits, ir::no_value, [](unsigned n) { return n / 8; });
    return vector(Op::vequal, lane, {bitwise(Op::fand, spread, own_bit), own_bit});
}

void VectorLifter::compare_strings(bool has_lengths, bool gives_index) {
    alignment_ = Alignment::Any;
    const Lane lane = immediate() & ir::string_match::wide ? Lane::I16 : Lane::I8;
    const unsigned count = count_of(lane);
    const Value b = read(operand(1));
    const Value a = read(operand(0));
    const Value a_length = has_lengths ? string_length(rax, count) : ir::no_value;
    const Value b_length = has_lengths ? string_length(rdx, count) : ir::no_value;
    const unsigned mode = (immediate() & ir::string_match::all) | (has_lengths ? ir::string_match::has_lengths : 0);
    const Value matches = vector(Op::vmatch_strings, lane, {a, b, a_length, b_length}, mode);

    const auto ends = [&](Value string, Value length) {
        if (has_lengths) return ir_.compare(Condition::Below, length, count);
        const Value zeros = vector(Op::vequal, lane, {string, zero()});
        return ir_.compare(Condition::NotEqual, vector(Op::vtest, lane, {zeros, zeros}), 0);
    };
    Value flags = ir_.compare(Condition::NotEqual, matches, 0);
    const auto add_flag = [&](u32 flag, Value is_set) { flags = ir_.bit_or(flags, ir_.mul(is_set, flag)); };
    add_flag(rflag::zero, ends(b, b_length));
    add_flag(rflag::sign, ends(a, a_length));
    add_flag(rflag::overflow, ir_.compare(Condition::AnyBits, matches, 1));
    lifter_.flags.set_raw(flags);

    const bool is_variant = immediate() & 0x40;  // The last match rather than the first, or lanes rather than bits.
    if (gives_index) {
        return ir_.set(rcx, is_variant ? ir_.select(matches, ir_.bit_xor(ir_.leading_zeros(matches), 63), count)
                                       : ir_.trailing_zeros(ir_.bit_or(matches, 1 << count)));
    }
    const Value bits = vector(Op::vkeep_low, Lane::I32, {ir_.emit(Op::from_bits, ir::Type::F32, {matches})});
    write({Operand::Kind::Xmm, 0}, is_variant ? expand_bits(lane, bits) : bits);
}

}  // namespace transom::guest::x86
