// Conversions between binary16 and binary32, for four lanes at once in a general register.
//
// For zeros and for numbers that are normal in both formats, a conversion only moves bits, adjusts the exponent and
// rounds. Anything else takes a conditional call of evaluate(), which also raises its flags.
#include "codegen/lowering/lowerer.h"

namespace transom::codegen {
namespace {

using ir::Builder;
using ir::Value;

constexpr u64 each(u16 field) { return field * u64{0x0001'0001'0001'0001}; }
constexpr u16 top = 0x8000;
// The fraction of a binary32 has so many bits more.
constexpr unsigned extra_bits = 13;

// The top bit of each field that is at least `limit`. The fields' own top bits must be clear.
Value at_least(Builder& ir, Value fields, u16 limit) {
    return ir.bit_and(ir.add(fields, each(top - limit)), each(top));
}

// In the fields whose top bits are given, the difference of the two biases, as the upper 16 bits of a binary32 have it.
Value bias_difference(Builder& ir, Value tops) {
    const Value larger = ir.shr(tops, 1);
    return ir.sub(larger, ir.shr(tops, 4));
}

// A helper that evaluates an operation on the spare vector, and gives the 16-bit lanes that `pattern` picks of the
// result.
u64 convert_spare(void* state, u64, u64 operation, u64 pattern, u64) {
    ControlBlock& control = ControlBlock::of(state);
    const ir::Inst inst{static_cast<ir::Op>(operation >> 16), ir::Type::V128, static_cast<u16>(operation)};
    const u128 result = evaluate(inst, {control.spare[0]}, control.soft_floats);
    return ir::vector_of(ir::Lane::I16,
                         [&](unsigned n) { return lane_at(result, ir::Lane::I16, ir::picked_lane(pattern, n)); });
}

constexpr ir::Helper convert_helper{"convert_binary16", convert_spare, ir::Helper::Reach::PlainState};

}  // namespace

Value Lowerer::convert_if(Value condition, const Inst& inst, Value usual, u16 pattern) {
    store_control(Type::V128, sizeof(u128), spare, inst.args[0]);
    const u64 operation = static_cast<u64>(inst.op) << 16 | inst.options;
    const Value result = ir_.call_helper_if(condition, convert_helper, usual, operation, pattern);
    // The flags are wanted even if the result is not.
    store_control(Type::I64, sizeof(u64), spare + i32{sizeof(u128)}, result);
    return result;
}

Value Lowerer::widen_binary16(const Inst& inst) {
    constexpr u16 least_normal = 0x0400;
    constexpr u16 infinity = 0x7c00;
    const Value halves = vector(Op::vextract, Lane::I64, {inst.args[0]});
    const Value magnitudes = ir_.bit_and(halves, each(top - 1));
    const Value normal = at_least(ir_, magnitudes, least_normal);
    const Value denormal = ir_.bit_xor(normal, at_least(ir_, magnitudes, 1));
    const Value is_unusual = ir_.bit_or(denormal, at_least(ir_, magnitudes, infinity));

    const Value lowered = ir_.bit_and(ir_.shr(halves, 16 - extra_bits), each(0x0fff));
    const Value rebiased = ir_.add(lowered, bias_difference(ir_, normal));
    const Value uppers = ir_.bit_or(rebiased, ir_.bit_xor(halves, magnitudes));
    const Value lowers = ir_.bit_and(ir_.shl(halves, extra_bits), each(0xe000));
    const Value low = ir_.emit(Op::from_bits, Type::F64, {convert_if(is_unusual, inst, lowers, 0x6420)});
    const Value high = ir_.emit(Op::from_bits, Type::F64, {convert_if(is_unusual, inst, uppers, 0x7531)});
    return vector(Op::vinterleave_low, Lane::I16, {low, high});
}

Value Lowerer::narrow_to_binary16(const Inst& inst) {
    // The upper 16 bits of 2^-14, and of the numbers that rounding may take beyond 65504.
    constexpr u16 least_normal = 0x3880;
    constexpr u16 near_overflow = 0x477f;
    const auto [lowers, uppers] = words_of(vector(Op::vshuffle, Lane::I16, {inst.args[0]}, 0x7531'6420));
    const Value magnitudes = ir_.bit_and(uppers, each(top - 1));
    const Value signs = ir_.bit_xor(uppers, magnitudes);
    const Value normal = at_least(ir_, magnitudes, least_normal);
    const Value any_bits = ir_.add(ir_.bit_and(ir_.bit_or(uppers, lowers), each(top - 1)), each(top - 1));
    const Value tiny = ir_.bit_xor(normal, ir_.bit_and(ir_.bit_or(any_bits, lowers), each(top)));
    Value is_unusual = ir_.bit_or(tiny, at_least(ir_, magnitudes, near_overflow));

    const Value raised = ir_.shl(ir_.sub(magnitudes, bias_difference(ir_, normal)), 16 - extra_bits);
    const Value truncated = ir_.bit_or(raised, ir_.bit_and(ir_.shr(lowers, extra_bits), each(7)));
    const Value dropped = ir_.bit_and(lowers, each(low_mask(extra_bits)));
    const auto carry_with = [&](ir::Operand addend, ir::Operand lanes) {
        return ir_.bit_and(ir_.shr(ir_.add(dropped, addend), extra_bits), lanes);
    };
    constexpr u16 half = 1 << (extra_bits - 1);
    const Rounding rounding = inst.float_options().rounding;
    Value increment = ir_.constant(0);
    if (rounding == Rounding::NearestEven || rounding == Rounding::Current) {
        increment = carry_with(ir_.add(ir_.bit_and(truncated, each(1)), each(half - 1)), each(1));
    } else if (rounding == Rounding::NearestAway) {
        increment = carry_with(each(half), each(1));
    } else if (rounding != Rounding::TowardZero) {
        const Value negative = ir_.shr(signs, 15);
        increment =
            carry_with(each(2 * half - 1), rounding == Rounding::Down ? negative : ir_.bit_xor(negative, each(1)));
    }
    if (rounding == Rounding::Current) {
        static_assert(static_cast<u8>(Rounding::NearestEven) == 0);
        const Value control = load_control(Type::I64, 1, CONTROL_OFFSET(soft_floats.control));
        is_unusual = ir_.bit_or(is_unusual, ir_.bit_and(control, float_control::rounding_mask));
    }

    constexpr i32 flags = CONTROL_OFFSET(soft_floats.flags);
    const Value is_inexact = ir_.compare(ir::Condition::NotEqual, ir_.select(is_unusual, 0, dropped), 0);
    const Value raised_flag = ir_.mul(is_inexact, float_flag::inexact);
    store_control(Type::I64, 1, flags, ir_.bit_or(raised_flag, load_control(Type::I64, 1, flags)));
    const Value rounded = ir_.bit_or(ir_.add(truncated, increment), signs);
    const Value halves = ir_.emit(Op::from_bits, Type::F64, {convert_if(is_unusual, inst, rounded, 0x3210)});
    return vector(Op::vkeep_low, Lane::I64, {halves});
}

}  // namespace transom::codegen
