// AES, SHA and carry-less products in general registers.
#include "codegen/lowering/lowerer.h"
#include "ir/aes.h"
#include "ir/sha.h"

namespace transom::codegen {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

// A 32-bit word that builds the operations which are applied to it, so that ir/sha.h can write out its steps as IR.
struct Word {
    ir::Builder* ir = nullptr;
    Value value = ir::no_value;

    Word apply(Op op, ir::Operand other) const { return {ir, ir->emit(op, Type::I32, {value, other})}; }
    Word operator+(Word other) const { return apply(Op::add, other.value); }
    Word operator+(u32 number) const { return apply(Op::add, number); }
    Word operator^(Word other) const { return apply(Op::bit_xor, other.value); }
    Word operator&(Word other) const { return apply(Op::bit_and, other.value); }
    Word operator|(Word other) const { return apply(Op::bit_or, other.value); }
    Word operator>>(int count) const { return apply(Op::shr, count); }
    friend Word rotr(Word word, int count) { return word.apply(Op::ror, count); }
};

}  // namespace

// Each column of the result is the sum of four entries, which one byte each picks.
Value Lowerer::aes_by_tables(const Inst& inst) {
    const auto step = static_cast<ir::AesStep>(inst.immediate);
    const ir::AesTable& table = ir::aes_table(step);
    // From the middle, every row is within a short displacement.
    constexpr i64 middle = sizeof table / 2;
    const i64 distance = reinterpret_cast<i64>(&table) + middle - reinterpret_cast<i64>(&evaluate_pending);
    const Value base = ir_.add(load_control(Type::I64, sizeof(u64), CONTROL_OFFSET(first_helper)), distance);
    const std::array<Value, 2> state = words_of(inst.args[0]);
    const Value mixed = from_lanes(Lane::I32, [&](unsigned column) {
        Value sum = ir::no_value;
        for (unsigned row = 0; row < table.size(); ++row) {
            const unsigned source = aes_source_byte(step, 4 * column + row);
            const Value byte = ir_.bit_and(ir_.shr(state[source / 8], source % 8 * 8), 0xff);
            const ir::Address entry{base, row * i64{sizeof table[0]} - middle, byte, 2};
            const Value term = ir_.load(Type::I64, {.size = sizeof(u32), .trusted = true}, entry);
            sum = sum ? ir_.bit_xor(sum, term) : term;
        }
        return sum;
    });
    return step == ir::AesStep::UnmixColumns ? mixed : bitwise(Op::fxor, mixed, inst.args[1]);
}

Value Lowerer::sha_by_words(const Inst& inst) {
    const auto words = [&](Value vector) {
        const auto [low, high] = words_of(vector ? vector : inst.args[0]);
        return std::array<Word, 4>{{{&ir_, low}, {&ir_, ir_.shr(low, 32)}, {&ir_, high}, {&ir_, ir_.shr(high, 32)}}};
    };
    const std::array operands{words(inst.args[0]), words(inst.args[1]), words(inst.args[2])};
    const auto result = ir::sha_words(static_cast<ir::ShaStep>(inst.immediate), operands[0], operands[1], operands[2]);
    return from_lanes(Lane::I32, [&](unsigned n) { return result[n].value; });
}

// With only every fifth bit of each factor, no column of an ordinary product sums to 32, so no carry reaches the next
// column that matters.
Value Lowerer::multiply_carryless(const Inst& inst) {
    constexpr unsigned spacing = 5;
    constexpr u64 every_fifth = 0x1084'2108'4210'8421;
    const auto comb = [&](unsigned first_bit) { return every_fifth << first_bit % spacing; };
    const Value a = vector(Op::vextract, Lane::I64, {inst.args[0]}, inst.immediate & 1);
    const Value b = vector(Op::vextract, Lane::I64, {inst.args[1]}, inst.immediate >> 4 & 1);
    std::array<Value, spacing> a_parts{};
    std::array<Value, spacing> b_parts{};
    for (unsigned n = 0; n < spacing; ++n) {
        const Value mask = ir_.constant(static_cast<i64>(comb(n)));
        a_parts[n] = ir_.bit_and(a, mask);
        b_parts[n] = ir_.bit_and(b, mask);
    }
    std::array<Value, 2> product{ir_.constant(0), ir_.constant(0)};
    for (unsigned column = 0; column < spacing; ++column) {
        for (unsigned word = 0; word < product.size(); ++word) {
            Value sum = ir_.constant(0);
            for (unsigned n = 0; n < spacing; ++n) {
                const Value factor = b_parts[(column + spacing - n) % spacing];
                sum = ir_.bit_xor(sum,
                                  word == 0 ? ir_.mul(a_parts[n], factor) : ir_.mul_high_unsigned(a_parts[n], factor));
            }
            // Bit 64 is one short of a multiple of five.
            product[word] = ir_.bit_or(product[word], ir_.bit_and(sum, comb(column + word)));
        }
    }
    return from_words(product[0], product[1]);
}

}  // namespace transom::codegen
