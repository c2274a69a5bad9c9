// The last resort for an integer vector operation: one lane at a time, in general registers.
//
// A vector is taken apart and put together as two 64-bit words, since every host moves those cheaply.
#include "codegen/lowering/lowerer.h"

namespace transom::codegen {
namespace {

using ir::Condition;
using ir::Lane;
using ir::Op;
using ir::Value;

// The lanes of one operand, as integers.
class LaneReader {
public:
    LaneReader(ir::Builder& ir, Lane lane, std::array<Value, 2> words) : ir_(ir), bits_(bits_in(lane)), words_(words) {}

    Value as_unsigned(unsigned n) const {
        return ir_.bit_and(ir_.shr(words_[n * bits_ / 64], n * bits_ % 64), low_mask(bits_));
    }
    Value as_signed(unsigned n) const {
        return ir_.sar(ir_.shl(words_[n * bits_ / 64], 64 - bits_ - n * bits_ % 64), 64 - bits_);
    }

private:
    ir::Builder& ir_;
    unsigned bits_;
    std::array<Value, 2> words_;
};

Value at_most(ir::Builder& ir, Value value, i64 limit, Condition is_within = Condition::Less) {
    const Value bound = ir.constant(limit);
    return ir.select(ir.compare(is_within, value, bound), value, bound);
}

Value clamp(ir::Builder& ir, Value value, i64 lowest, i64 highest) {
    return at_most(ir, at_most(ir, value, highest), lowest, Condition::Greater);
}

Value saturate_signed(ir::Builder& ir, Value value, unsigned bits) {
    return clamp(ir, value, ~low_mask(bits - 1), low_mask(bits - 1));
}

Value shift(ir::Builder& ir, Op op, unsigned bits, const LaneReader& a, unsigned n, Value count) {
    if (op == Op::vsar || op == Op::vsar_each)
        return ir.sar(a.as_signed(n), at_most(ir, count, bits - 1, Condition::Below));
    const Value shifted =
        ir.emit(op == Op::vshl || op == Op::vshl_each ? Op::shl : Op::shr, ir::Type::I64, {a.as_unsigned(n), count});
    return ir.select(ir.compare(Condition::Below, count, bits), shifted, 0);
}

// Lane n of the result, in the low bits.
Value make_lane(ir::Builder& ir, const ir::Inst& inst, const LaneReader& a, const LaneReader& b, unsigned n) {
    const unsigned bits = bits_in(lane_of(inst));
    const unsigned count = count_of(lane_of(inst));
    const auto product = [&](unsigned k, bool a_is_signed, bool b_is_signed, Op op = Op::mul) {
        const Value factor = a_is_signed ? a.as_signed(k) : a.as_unsigned(k);
        return ir.emit(op, ir::Type::I64, {factor, b_is_signed ? b.as_signed(k) : b.as_unsigned(k)});
    };
    const auto high_product = [&](bool is_signed) {
        if (bits < 64) return ir.shr(product(n, is_signed, is_signed), bits);
        return product(n, is_signed, is_signed, is_signed ? Op::mul_high_signed : Op::mul_high_unsigned);
    };
    switch (inst.op) {
        case Op::vmul: return product(n, false, false);
        case Op::vmul_high_signed: return high_product(true);
        case Op::vmul_high_unsigned: return high_product(false);
        case Op::vmul_fraction: {
            if (bits < 64) return ir.shr(ir.add(product(n, true, true), u64{1} << (bits - 2)), bits - 1);
            const Value rounded_up = ir.shr(ir.add(ir.shr(product(n, true, true), 62), 1), 1);
            return ir.add(ir.shl(high_product(true), 1), rounded_up);
        }
        case Op::vmul_even_signed: return product(2 * n, true, true);
        case Op::vmul_even_unsigned: return product(2 * n, false, false);
        case Op::vdot_pairs:
        case Op::vdot_pairs_mixed: {
            const bool is_mixed = inst.op == Op::vdot_pairs_mixed;
            const Value even = product(2 * n, !is_mixed, true);
            const Value odd = product(2 * n + 1, !is_mixed, true);
            return is_mixed ? saturate_signed(ir, ir.add(even, odd), 2 * bits) : ir.add(even, odd);
        }
        case Op::vshl:
        case Op::vshr:
        case Op::vsar: return shift(ir, inst.op, bits, a, n, inst.args[1]);
        case Op::vshl_each:
        case Op::vshr_each:
        case Op::vsar_each: return shift(ir, inst.op, bits, a, n, b.as_unsigned(n));
        case Op::vextend_signed: return a.as_signed(n);
        case Op::vnarrow_signed: return saturate_signed(ir, (n < count ? a : b).as_signed(n % count), bits / 2);
        case Op::vnarrow_unsigned: return clamp(ir, (n < count ? a : b).as_signed(n % count), 0, low_mask(bits / 2));
        default: internal_error("an operation has no expansion by lanes");
    }
}

Lane result_lane(const ir::Inst& inst) {
    const unsigned size = size_of(lane_of(inst));
    if (inst.op == Op::vextend_signed) return static_cast<Lane>(inst.immediate);
    if (is_in(inst.op, ir::Family::VectorWidening)) return ir::integer_lane(2 * size);
    return ir::integer_lane(is_in(inst.op, ir::Family::VectorResize) ? size / 2 : size);
}

}  // namespace

std::array<Value, 2> Lowerer::words_of(Value a) {
    const Value low = vector(Op::vextract, Lane::I64, {a}, 0);
    return {low, vector(Op::vextract, Lane::I64, {a}, 1)};
}

Value Lowerer::from_words(Value low, Value high) {
    return vector(Op::vinsert, Lane::I64, {ir_.emit(Op::from_bits, Type::F64, {low}), high}, 1);
}

Value Lowerer::from_lanes(Lane lane, const std::function<Value(unsigned)>& make) {
    const unsigned bits = bits_in(lane);
    std::array<Value, 2> words{};
    for (unsigned n = 0; n < count_of(lane); ++n) {
        const unsigned place = n * bits % 64;
        const Value made = make(n);
        const Value placed = ir_.shl(place + bits == 64 ? made : ir_.zero_extend(made, bits), place);
        Value& word = words[n * bits / 64];
        word = place == 0 ? placed : ir_.bit_or(word, placed);
    }
    return from_words(words[0], words[1]);
}

Value Lowerer::by_lanes(const Inst& inst) {
    if (std::exchange(width_, Type::V128) == Type::V256) return split(inst);
    const bool has_second_vector = inst.args[1] && function_[inst.args[1]].gives_float();
    const std::array<Value, 2> first = words_of(inst.args[0]);
    const LaneReader a(ir_, lane_of(inst), first);
    const LaneReader b(ir_, lane_of(inst), has_second_vector ? words_of(inst.args[1]) : first);
    return from_lanes(result_lane(inst), [&](unsigned n) { return make_lane(ir_, inst, a, b, n); });
}

// The table goes to memory, with zeros after it for the indexes of a vlookup that are negative.
Value Lowerer::look_up_by_lanes(const Inst& inst) {
    const Lane lane = as_integer(lane_of(inst));
    store_control(Type::V128, sizeof(u128), spare, inst.args[0]);
    std::array<Value, 2> words = words_of(inst.args[1]);
    const auto in_each_lane = [&](u64 value) { return static_cast<u64>(ir::splat(lane, value)); };
    if (inst.op == Op::vlookup) store_control(Type::V128, sizeof(u128), spare + i32{sizeof(u128)}, zero());
    for (Value& word : words) {
        const Value past_table = ir_.bit_and(ir_.shr(word, 3), in_each_lane(count_of(lane)));
        word = ir_.bit_and(word, in_each_lane(count_of(lane) - 1));
        if (inst.op == Op::vlookup) word = ir_.bit_or(word, past_table);
    }
    const LaneReader indexes(ir_, lane, words);
    return from_lanes(lane, [&](unsigned n) {
        return load_control(Type::I64, size_of(lane), spare, indexes.as_unsigned(n), std::countr_zero(size_of(lane)));
    });
}

}  // namespace transom::codegen
