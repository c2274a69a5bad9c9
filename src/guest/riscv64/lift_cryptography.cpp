// Scalar cryptography: Zbc, Zbkb, Zbkx, AES and SHA-2.
#include "guest/riscv64/lifter.h"
#include "guest/riscv64/vector/cryptography.h"

namespace transom::guest::riscv64 {

using ir::AesStep;
using ir::Lane;

ir::Value Lifter::vector_of(Value low, Value high) {
    const Value start = ir_.vector(Op::vkeep_low, Lane::I64, {ir_.emit(Op::from_bits, Type::F64, {low})});
    return ir_.constant_of(high) == 0 ? start : ir_.vector(Op::vinsert, Lane::I64, {start, high}, 1);
}

ir::Value Lifter::half_of(Value vector, unsigned which) { return ir_.vector(Op::vextract, Lane::I64, {vector}, which); }

void Lifter::carryless_product(unsigned lowest_bit) {
    const Value zero = ir_.constant(0);
    const Value product = ir_.vector(Op::vmul_carryless, Lane::I64, {vector_of(rs1(), zero), vector_of(rs2(), zero)});
    if (lowest_bit % 64 == 0) return set_rd(half_of(product, lowest_bit / 64));
    const Value low = ir_.shr(half_of(product, 0), lowest_bit);
    set_rd(ir_.bit_or(low, ir_.shl(half_of(product, 1), 64 - lowest_bit)));
}

ir::Value Lifter::packed(unsigned bits) {
    const Value low = ir_.zero_extend(rs1(), bits);
    return ir_.bit_or(low, ir_.shl(ir_.zero_extend(rs2(), bits), bits));
}

// Exchanges neighbouring bits, then pairs, then nibbles.
void Lifter::brev8() {
    Value bits = rs1();
    for (const unsigned width : {1, 2, 4}) {
        const u64 lower_fields = ~u64{0} / (low_mask(width) + 2);
        const Value raised = ir_.shl(ir_.bit_and(bits, lower_fields), width);
        bits = ir_.bit_or(raised, ir_.bit_and(ir_.shr(bits, width), lower_fields));
    }
    set_rd(bits);
}

void Lifter::permute(unsigned bits) {
    const Value table = rs1();
    const Value indexes = rs2();
    Value result = ir_.constant(0);
    for (unsigned at = 0; at < 64; at += bits) {
        const Value start = ir_.mul(ir_.bit_and(ir_.shr(indexes, at), low_mask(bits)), bits);
        const Value entry = ir_.bit_and(ir_.shr(table, start), low_mask(bits));
        result = ir_.bit_or(result, ir_.shl(ir_.select(ir_.compare(Condition::Below, start, 64), entry, 0), at));
    }
    set_rd(result);
}

// Each gives the low half of a step without a key.
void Lifter::aes(AesStep step) {
    const Value state = vector_of(rs1(), rs2());
    const Value key = step == AesStep::UnmixColumns ? ir::no_value : ir_.float_constant(Type::V128, 0);
    set_rd(half_of(ir_.vector(Op::vaes, Lane::I8, {state, key}, static_cast<i64>(step)), 0));
}

// With the same word in every column, shifting the rows changes nothing.
void Lifter::aes_key_word() {
    const bool rotates = imm() < std::ssize(aes_round_constants);
    const Value word = ir_.ror(ir_.shr(rs1(), 32), rotates ? 8 : 0, Type::I32);
    const Value columns = ir_.vector(Op::vshuffle, Lane::I32, {vector_of(word, ir_.constant(0))});
    const Value key = ir_.float_constant(Type::V128, ir::splat(Lane::I32, rotates ? aes_round_constants[imm()] : 0));
    set_rd(half_of(ir_.vector(Op::vaes, Lane::I8, {columns, key}, static_cast<i64>(AesStep::EncryptLast)), 0));
}

void Lifter::aes_key_sums() {
    const Value sums = ir_.bit_xor(ir_.shr(rs1(), 32), rs2());
    set_rd(ir_.bit_xor(sums, ir_.shl(sums, 32)));
}

void Lifter::sha_sigma(Type type, unsigned first, unsigned second, Op last_step, unsigned third) {
    const Value word = rs1();
    const Value one = ir_.ror(word, first, type);
    const Value two = ir_.bit_xor(one, ir_.ror(word, second, type));
    set_rd(ir_.sign_extend(ir_.bit_xor(two, ir_.emit(last_step, type, {word, third})), bits_in(type)));
}

}  // namespace transom::guest::riscv64
