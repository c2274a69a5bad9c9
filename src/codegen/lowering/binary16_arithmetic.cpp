// Arithmetic in binary16, by way of binary32.
//
// That has more than twice the digits, so rounding a sum, product, quotient or root twice gives what rounding it once
// would. A fused multiply-add has no such bound, and fmin and fmax would not see that a NaN was signaling; those three
// are left to evaluate().
#include "codegen/lowering/lowerer.h"

namespace transom::codegen {

using ir::Value;

std::optional<Value> Lowerer::expand_binary16(const Inst& inst) {
    if (inst.type == Type::F16) return expand_scalar_binary16(inst);
    return compute_in_singles(inst, true);
}

// No back end sees the type: a value is the low end of a wider one.
Value Lowerer::expand_scalar_binary16(Inst inst) {
    if (!has(inst.op, ir::RaisesFlags)) {
        inst.type = Type::F32;
        const Value wider = lower(inst);
        return inst.gives_float() ? wider : ir_.zero_extend(wider, 16);
    }
    // Other lanes then raise no flags of their own.
    for (Value& operand : inst.args) {
        if (operand) operand = repeat_lane(Lane::I16, operand, 0);
    }
    ir::FloatOptions options = inst.float_options();
    options.lane = Lane::F16;
    inst.type = Type::V128;
    inst.options = std::bit_cast<u16>(options);
    const std::optional<Value> result = compute_in_singles(inst, false);
    return result ? *result : rewriter_.append(inst);
}

std::optional<Value> Lowerer::compute_in_singles(Inst inst, bool wants_all_lanes) {
    const bool is_exact = has(inst.op, ir::Basic) || inst.op == Op::fround || inst.op == Op::vfcompare;
    if (!is_exact || (inst.may_trap() && !function_.traps_in_doubt)) return std::nullopt;
    auto& [a, b, c, d] = inst.args;
    if (b && inst.op != Op::vfcompare && function_.layout->floats.nan_choice == FloatRules::NanChoice::SignalingFirst) {
        // Widening makes both quiet, so the NaN that is to win must come first.
        const Value second_signals = signaling_nans(b);
        a = vector(Op::vselect_bits, Lane::I16, {a, b, bitwise(Op::fand_not, second_signals, signaling_nans(a))});
    }
    ir::FloatOptions options = inst.float_options();
    options.lane = Lane::F32;
    const auto step = [&](Op op, Value first, Value second = ir::no_value, i64 immediate = 0) {
        return lower({op, Type::V128, std::bit_cast<u16>(options), 0, {first, second}, immediate});
    };
    const auto four_lanes_from = [&](unsigned byte) {
        const Value first = step(Op::vhalf_to_float, bytes_from(inst.args[0], byte));
        const Value second = inst.args[1] ? step(Op::vhalf_to_float, bytes_from(inst.args[1], byte)) : ir::no_value;
        const Value result = step(inst.op, first, second, inst.immediate);
        return inst.op == Op::vfcompare ? result : step(Op::vfloat_to_half, result);
    };
    const Value low = four_lanes_from(0);
    if (!wants_all_lanes) return low;
    const Value high = four_lanes_from(8);
    if (inst.op == Op::vfcompare) return vector(Op::vunzip_even, Lane::I16, {low, high});
    return vector(Op::vinterleave_low, Lane::I64, {low, high});
}

// Their magnitudes lie between those of infinity and the first quiet NaN.
Value Lowerer::signaling_nans(Value halves) {
    const auto each = [&](u16 bits) { return literal(ir::splat(Lane::I16, bits)); };
    const Value magnitudes = bitwise(Op::fand, halves, each(0x7fff));
    const Value nans = vector(Op::vgreater, Lane::I16, {magnitudes, each(0x7c00)});
    return bitwise(Op::fand, nans, vector(Op::vgreater, Lane::I16, {each(0x7e00), magnitudes}));
}

}  // namespace transom::codegen
