// Builds a floating-point operation in the steps that the host needs. From the outside in: a switch to its rounding
// mode, a look at the flags that may trap, the operation, and making its NaN canonical.
#include "ir/builder.h"
#include "ir/ties_away.h"

namespace transom::ir {
namespace {

// Every host can name a mode for the others, or their results are exact.
bool rounds_by_control_word(Op op, Type type, FloatOptions options) {
    const bool gives_double = type == Type::F64 || (type != Type::F32 && options.lane == Lane::F64);
    switch (op) {
        case Op::fconvert:
        case Op::vint_to_float: return !gives_double;
        case Op::int_to_float: return !gives_double || is_wide(options.integer);
        default: return has(op, Basic) || op == Op::fma;
    }
}

// An integer that has just been a float converts back exactly, as in floor(). A back end checks for that by itself.
bool converts_back(const Function& function, Op op, Type type, Value operand) {
    const Inst& source = function[operand];
    return op == Op::int_to_float && source.op == Op::float_to_int && source.type == type;
}

}  // namespace

Value Builder::floating(Op op, Type type, FloatOptions options, std::array<Operand, 4> operands, i64 immediate) {
    if (!has(op, RaisesFlags)) return emit(op, type, operands, std::bit_cast<u16>(options), immediate);
    const bool needs_mode = options.rounding != Rounding::Current && !host_.static_rounding &&
                            rounds_by_control_word(op, type, options) &&
                            !converts_back(function_, op, type, operands[0].value);
    if (!needs_mode) return with_checks(op, type, options, operands, immediate);
    if (options.rounding != Rounding::NearestAway) return in_own_mode(op, type, options, operands, immediate);

    // A back end converts the integers that need no rounding by itself.
    const bool can_break_ties = is_scalar(type) && op != Op::int_to_float && function_.layout->floats.keeps_denormals();
    if (!can_break_ties) return with_checks(op, type, options, operands, immediate);
    options.rounding = Rounding::NearestEven;
    const Value result = in_own_mode(op, type, options, operands, immediate);
    if (op == Op::fsqrt) return result;  // No square root lies halfway between two floats.
    const auto [a, b, c, d] = operands;
    return break_tie_away(*this, {op, type, 0, 0, {a.value, b.value, c.value}, immediate}, result);
}

Value Builder::in_own_mode(Op op, Type type, FloatOptions options, std::array<Operand, 4> operands, i64 immediate) {
    // Mostly the mode is the current one anyway, and then setting it costs a comparison.
    const auto mode = static_cast<u8>(options.rounding);
    options.rounding = Rounding::Current;
    const Value control = emit(Op::float_control, Type::I64);
    emit(Op::set_float_control, Type::I64, {bit_or(bit_and(control, ~i64{float_control::rounding_mask}), mode)});
    const Value result = with_checks(op, type, options, operands, immediate);
    emit(Op::set_float_control, Type::I64, {control});
    return result;
}

Value Builder::with_checks(Op op, Type type, FloatOptions options, std::array<Operand, 4> operands, i64 immediate) {
    if (function_.traps_in_doubt && op != Op::int_to_float && op != Op::vint_to_float) options.traps = true;
    const bool watches_flags = options.traps && !host_.float_traps;
    const Value flags_before = watches_flags ? emit(Op::float_flags, Type::I64) : no_value;
    if (watches_flags) options.traps = false;

    // As a step of its own, making a NaN canonical can be left out wherever the result only feeds more arithmetic.
    // That step compares the result, which a host would report as an operand if it is denormal.
    const FloatRules& rules = function_.layout->floats;
    const bool in_two_steps =
        rules.has_canonical_nans() && rules.denormals != FloatRules::Denormals::Reported && !options.any_nan &&
        (is_scalar(type) || (is_vector(type) && host_.canonicalizes_lanes)) &&
        (has(op, Basic) || is_among(op, {Op::fconvert, Op::fround, Op::vhalf_to_float, Op::vfloat_to_half}));
    if (in_two_steps) options.any_nan = true;
    const Value result = emit(op, type, operands, std::bit_cast<u16>(options), immediate);

    if (watches_flags) stop_if_trapped(flags_before);
    if (!in_two_steps) return result;
    if (is_scalar(type)) return emit(Op::canonicalize, type, {result});
    return floating(Op::canonicalize, type, FloatOptions{.lane = op == Op::vfloat_to_half ? Lane::F16 : options.lane},
                    {result});
}

// A flag that traps is never left raised, so any that is there now is this operation's.
void Builder::stop_if_trapped(Value flags_before) {
    const Value traps = shr(emit(Op::float_control, Type::I64), float_control::traps_shift);
    const Value flags = emit(Op::float_flags, Type::I64);
    const Value trapped = bit_and(flags, traps);
    const Value early_flags = bit_or(flags_before, bit_and(flags, float_flag::of_operands));
    const Value has_no_result = compare(Condition::AnyBits, trapped, float_flag::of_operands);
    emit(Op::set_float_flags, Type::I64, {select(has_no_result, early_flags, flags)});
    stop_if(trapped, StopReason::FloatTrap);
}

}  // namespace transom::ir
