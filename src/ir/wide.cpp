#include "ir/wide.h"

namespace transom::ir {
namespace {

template <typename Make>
Wide wide_of(Lane lane, Make make) {
    Wide wide;
    for (unsigned n = 0; n < count_of(lane, Type::V256); ++n) wide.put(lane, n, make(n));
    return wide;
}

Wide move_across_halves(const Inst& inst, const Wide& a, const Wide& b) {
    const Lane lane = lane_of(inst);
    const unsigned count = count_of(lane, Type::V256);
    switch (inst.op) {
        case Op::vjoin: return {a.low, b.low};
        case Op::vupper: return {a.upper};
        case Op::vbroadcast: return wide_of(lane, [&](unsigned) { return a.at(lane, 0); });
        case Op::vpermute_whole: return wide_of(lane, [&](unsigned n) { return a.at(lane, b.at(lane, n) % count); });
        default:
            return wide_of(lane, [&](unsigned n) {
                const unsigned pick = picked_lane(inst.immediate, n);
                return (pick < count ? a : b).at(lane, pick % count);
            });
    }
}

}  // namespace

Resizing resizing_of(const Inst& inst) {
    const unsigned size = size_of(lane_of(inst));
    if (is_in(inst.op, Family::VectorLong)) return {size, 2 * size};
    switch (inst.op) {
        case Op::vextend_signed:
        case Op::vextend_unsigned: return {size, size_of(static_cast<Lane>(inst.immediate))};
        case Op::fconvert: return {size == 4 ? 8U : 4U, size};
        case Op::vfloat_to_int: return {size, 4};
        case Op::vint_to_float: return {4, size};
        case Op::vfloat_to_half: return {size, 2};
        case Op::vhalf_to_float: return {2, size};
        default: return {size, size};
    }
}

Inst half_of(const Inst& inst, unsigned which) {
    Inst half = inst;
    half.type = Type::V128;
    if (const unsigned bits = 4 * count_of(lane_of(inst)); inst.op == Op::vshuffle && bits < 64) {
        half.immediate = static_cast<i64>(static_cast<u64>(inst.immediate) >> (which * bits) & low_mask(bits));
    }
    if (inst.op == Op::vsum_sliding_differences) half.immediate = inst.immediate >> (3 * which) & 7;
    return half;
}

Wide evaluate_wide(const Inst& inst, const WideOperands& operands, FloatEnvironment& environment) {
    const auto& [a, b, c, d] = operands;
    if (is_in(inst.op, Family::VectorWhole)) return move_across_halves(inst, a, b);
    const Operands lows{a.low, b.low, c.low, d.low};
    if (inst.type != Type::V256) return {evaluate(inst, lows, environment)};

    const Resizing resizing = resizing_of(inst);
    Operands uppers{a.upper, b.upper, c.upper, d.upper};
    if (info(inst.op).operands[1] == 'i') uppers[1] = b.low;
    if (resizing.widens()) {
        const unsigned consumed = 128 * resizing.from / resizing.to;
        uppers = {a.low >> consumed, b.low >> consumed};
    }
    const u128 low = evaluate(half_of(inst, 0), lows, environment);
    const u128 upper = evaluate(half_of(inst, 1), uppers, environment);
    if (inst.op == Op::vsigns) return {low | upper << count_of(lane_of(inst))};
    if (inst.op == Op::vtest) return {low | upper};
    if (is_in(inst.op, Family::VectorAcross)) {
        return {evaluate({step_of(inst.op), Type::V128, inst.options}, {low, upper}, environment)};
    }
    return resizing.narrows() ? Wide{low | upper << 64} : Wide{low, upper};
}

}  // namespace transom::ir
