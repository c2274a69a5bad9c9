// The builder's simplifications of bitwise float operations and of vector ones.
#include "ir/builder.h"
#include "ir/vector.h"

namespace transom::ir {

Value Builder::fold_vector(Inst& inst) {
    auto& [a, b, c, d] = inst.args;
    const auto is_zero = [&](Value value) {
        return function_[value].op == Op::float_constant && literal_of(function_[value]) == 0;
    };
    const Lane lane = lane_of(inst);
    const Inst first = function_[a];
    switch (inst.op) {
        case Op::fxor:
        case Op::fand_not:
        case Op::vsub:
        case Op::vgreater: return a == b ? float_constant(inst.type, 0) : no_value;
        case Op::vequal: return a == b ? float_constant(inst.type, ~u128{0}) : no_value;
        case Op::fand:
        case Op::fior: return a == b && first.type == inst.type ? a : no_value;
        case Op::bits_of:
            if (first.op != Op::from_bits || first.type != inst.type) return no_value;
            return zero_extend(first.args[0], bits_in(inst.type));
        case Op::vextend_unsigned: {
            // The upper half need not be moved down first.
            const bool is_of_upper_half = first.op == Op::vinterleave_high && lane_of(first) == Lane::I64;
            const bool doubles = size_of(static_cast<Lane>(inst.immediate)) == 2 * size_of(lane);
            if (!is_of_upper_half || !doubles || inst.type != Type::V128 || first.type != Type::V128) return no_value;
            return vector(Op::vinterleave_high, lane, {first.args[0], float_constant(Type::V128, 0)});
        }
        case Op::vjoin:
        case Op::vupper: return fold_halves(inst);
        case Op::vtest:
            if (a == b && first.op == Op::fand) inst.args = first.args;
            return no_value;
        case Op::vshuffle: {
            if (a == b) {
                const u64 pattern = inst.immediate;
                inst.immediate = shuffle_pattern(
                    lane, [&](unsigned n) { return picked_lane(pattern, n) % count_of(lane); }, inst.type);
                b = no_value;
            }
            const u64 identity = shuffle_pattern(lane, [&](unsigned n) { return n % count_of(lane); }, inst.type);
            return static_cast<u64>(inst.immediate) == identity && is_vector(first.type) ? a : no_value;
        }
        case Op::vinsert_low:
            if (is_zero(a)) return vector(Op::vkeep_low, lane, {b});
            return a == b ? a : no_value;
        default: return no_value;
    }
}

// A literal has the same bits in both halves.
Value Builder::fold_halves(const Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    const Inst first = function_[a];
    const Inst second = function_[b];
    const bool is_literal = first.op == Op::float_constant;
    if (inst.op == Op::vupper) {
        if (is_literal) return float_constant(Type::V128, literal_of(first));
        return first.op == Op::vjoin ? first.args[1] : no_value;
    }
    const auto equals_second = [&](Value value) {
        const Inst& other = function_[value];
        const bool are_literals = other.op == Op::float_constant && second.op == Op::float_constant;
        return value == b || (are_literals && literal_of(other) == literal_of(second));
    };
    if (is_literal && equals_second(a)) return float_constant(Type::V256, literal_of(first));
    const bool has_that_upper =
        (second.op == Op::vupper && second.args[0] == a) || (first.op == Op::vjoin && equals_second(first.args[1]));
    return has_that_upper ? a : no_value;
}

}  // namespace transom::ir
