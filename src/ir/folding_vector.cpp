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
        case Op::vtest:
            if (a == b && first.op == Op::fand) inst.args = first.args;
            return no_value;
        case Op::vshuffle: {
            if (a == b) {
                const u64 pattern = inst.immediate;
                inst.immediate =
                    shuffle_pattern(lane, [&](unsigned n) { return picked_lane(pattern, n) % count_of(lane); });
                b = no_value;
            }
            const u64 identity = shuffle_pattern(lane, [](unsigned n) { return n; });
            return static_cast<u64>(inst.immediate) == identity && first.type == Type::V128 ? a : no_value;
        }
        case Op::vinsert_low:
            if (is_zero(a)) return vector(Op::vkeep_low, lane, {b});
            return a == b ? a : no_value;
        default: return no_value;
    }
}

}  // namespace transom::ir
