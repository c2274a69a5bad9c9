// Chooses how a floating-point step is done: by the IR, and so by the host, or else by exact_float.h.
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {
namespace {

constexpr ir::Helper exact_helper{"exact_float",
                                  [](void* state, u64 step, u64, u64, u64) -> u64 {
                                      carry_out(*static_cast<State*>(state), std::bit_cast<FloatStep>(step));
                                      return 0;
                                  },
                                  ir::Helper::Reach::PlainState};

using enum FloatOperation;

bool is_to_integer(FloatOperation operation) { return operation == ToSigned || operation == ToUnsigned; }
bool is_from_integer(FloatOperation operation) { return operation == FromSigned || operation == FromUnsigned; }
bool is_newton_step(FloatOperation operation) { return operation == ReciprocalStep || operation == RootStep; }
bool has_halves(const FloatStep& step) { return step.size == 1 || step.result_size == 1; }
ir::Lane float_lane(unsigned size) { return size == 1 ? ir::Lane::F16 : size == 2 ? ir::Lane::F32 : ir::Lane::F64; }
ir::Type scalar_of(unsigned size) { return ir::scalar_type(float_lane(size)); }

ir::FloatOptions options_for(const FloatStep& step) {
    using enum ir::IntegerKind;
    const bool to_integer = is_to_integer(step.operation);
    const bool is_long = (to_integer ? step.result_size : step.size) == 3;
    const bool is_signed = step.operation == ToSigned || step.operation == FromSigned;
    ir::FloatOptions options{.rounding = step.rounding, .lane = float_lane(to_integer ? step.size : step.result_size)};
    if (to_integer || is_from_integer(step.operation)) {
        options.integer = is_long ? (is_signed ? Signed64 : Unsigned64) : (is_signed ? Signed32 : Unsigned32);
    }
    constexpr std::array signaling{RoundExact, IsAtLeast, IsGreater, SignalingRelation};
    options.signaling = std::ranges::find(signaling, step.operation) != signaling.end();
    return options;
}

// nop if the IR has none.
ir::Op operation_for(FloatOperation operation) {
    using ir::Op;
    switch (operation) {
        case Add: return Op::fadd;
        case Subtract: return Op::fsub;
        case Multiply: return Op::fmul;
        case Divide: return Op::fdiv;
        case Sqrt: return Op::fsqrt;
        case MultiplyAdd:
        case ReciprocalStep:
        case RootStep: return Op::fma;
        case Max:
        case MaxNumber: return Op::fmax;
        case Min:
        case MinNumber: return Op::fmin;
        case Round:
        case RoundExact: return Op::fround;
        case IsEqual:
        case IsAtLeast:
        case IsGreater: return Op::vfcompare;
        case Relation:
        case SignalingRelation: return Op::frelation;
        case Convert: return Op::fconvert;
        case ToSigned:
        case ToUnsigned: return Op::float_to_int;
        case FromSigned:
        case FromUnsigned: return Op::int_to_float;
        default: return Op::nop;
    }
}

// The IR does these by way of singles, which for the others would round twice or hide a signaling NaN.
bool is_quick_on_halves(const FloatStep& step) {
    using ir::Op;
    if (step.operation == Convert) return step.size != 3;
    const Op op = operation_for(step.operation);
    return has(op, ir::Basic) || is_among(op, {Op::fround, Op::vfcompare, Op::frelation});
}

// The lanes that the operands have beyond those in use must raise nothing new.
bool is_half_used(const FloatStep& step) { return step.lanes > 1 && step.lanes << step.size == 8; }

i64 orders_for(FloatOperation comparison) {
    using namespace ir::float_order;
    return comparison == IsEqual ? equal : comparison == IsGreater ? greater : greater | equal;
}

}  // namespace

using ir::Value;

Value Lifter::calculate_exactly(const FloatStep& step, const Operands& operands) {
    constexpr size_t place = offsetof(State, float_operands);
    for (size_t i = 0; i < operands.size() && operands[i]; ++i) {
        const Type type = ir_[operands[i]].type;
        ir_.store_state(type, size_of(type), place + i * sizeof(u128), operands[i]);
    }
    ir_.call_helper(exact_helper, {std::bit_cast<u64>(step)});
    return ir_.load_state(Type::V128, sizeof(u128), place);
}

bool Lifter::suits_host(const FloatStep& step) const {
    if (has_halves(step)) return has_usual_formats(float_mode()) && is_quick_on_halves(step);
    if (is_newton_step(step.operation)) return has_usual_formats(float_mode());
    return operation_for(step.operation) != Op::nop;
}

Value Lifter::calculate(const FloatStep& step, Operands operands) {
    return suits_host(step) ? calculate_on_host(step, operands) : calculate_exactly(step, operands);
}

Value Lifter::calculate_on_host(const FloatStep& step, Operands operands, i64 negations) {
    const Value result = has_halves(step)                 ? on_halves(step, operands)
                         : is_newton_step(step.operation) ? newton_step(step, operands[0], operands[1])
                                                          : on_singles_or_doubles(step, operands, negations);
    const bool passes_nans_on = is_in(operation_for(step.operation), ir::Family::FloatArithmetic);
    return passes_nans_on && float_mode() == FloatMode::DefaultNan ? with_default_nans(step, result) : result;
}

Value Lifter::with_default_nans(const FloatStep& step, Value result) {
    constexpr std::array<u64, 4> default_nans{0, 0x7e00, ir::canonical_nan_32, ir::canonical_nan_64};
    const Lane of = float_lane(step.result_size);
    const Value all = with_zeros_above(result, step.lanes << step.result_size);
    const Value is_nan =
        ir_.floating(Op::vfcompare, Type::V128, ir::FloatOptions{.lane = of}, {all, all}, ir::float_order::unordered);
    return blend(is_nan, literal(ir::splat(of, default_nans[step.result_size])), all);
}

// The first halves, as singles. Zeros take the place of the others.
Value Lifter::widened_halves(Value a, unsigned count) {
    return ir_.floating(Op::vhalf_to_float, Type::V128, ir::FloatOptions{}, {count == 1 ? with_zeros_above(a, 2) : a});
}

Value Lifter::on_halves(const FloatStep& step, Operands operands) {
    if (step.operation == Convert && step.result_size == 1) {
        const Value singles = with_zeros_above(operands[0], step.lanes << step.size);
        return ir_.floating(Op::vfloat_to_half, Type::V128, ir::FloatOptions{}, {singles});
    }
    if (step.operation == Convert) {
        const Value singles = widened_halves(operands[0], step.lanes);
        return step.result_size == 2 ? singles : ir_.floating(Op::fconvert, Type::F64, ir::FloatOptions{}, {singles});
    }
    for (Value& operand : operands) {
        if (!operand || step.lanes == 8) continue;
        operand = shuffled(Lane::I16, operand, ir::no_value, [&](unsigned n) { return n % step.lanes; });
    }
    const Op op = operation_for(step.operation);
    const i64 orders = op == Op::vfcompare ? orders_for(step.operation) : 0;
    return ir_.floating(op, Type::V128, options_for(step), {operands[0], operands[1]}, orders);
}

// 2 - a * b, or (3 - a * b) / 2, with one rounding. Zero times infinity counts as zero.
Value Lifter::newton_step(const FloatStep& step, Value a, Value b) {
    const Type scalar = scalar_of(step.size);
    const int bias = scalar == Type::F32 ? 127 : 1023;
    const u64 least_normal = ir::power_of_two(scalar, 1 - bias), one = ir::power_of_two(scalar, 0);
    const Value infinity = splat(ir::power_of_two(scalar, bias + 1));
    if (step.lanes == 1) {
        a = with_zeros_above(a, 1 << step.size);
        b = with_zeros_above(b, 1 << step.size);
    }
    const Value size_of_a = bitwise(Op::fand, a, splat(sign_bit() - 1));
    const Value size_of_b = bitwise(Op::fand, b, splat(sign_bit() - 1));
    const Value has_zero =
        bitwise(Op::fior, lanes(Op::vequal, size_of_a, splat(0)), lanes(Op::vequal, size_of_b, splat(0)));
    const Value counts_as_zero =
        bitwise(Op::fand, has_zero, lanes(Op::vequal, bitwise(Op::fior, size_of_a, size_of_b), infinity));
    a = bitwise(Op::fand_not, a, counts_as_zero);
    b = bitwise(Op::fand_not, b, counts_as_zero);
    if (step.operation == RootStep) {
        // One factor is halved, by its exponent. If neither can be, the product is too small or too large to matter.
        const auto unit_if_halvable = [&](Value size) {
            const Value is_large = lanes(Op::vgreater, size, splat(2 * least_normal - 1));
            const Value can_be_halved = bitwise(Op::fand, is_large, lanes(Op::vgreater, infinity, size));
            return bitwise(Op::fand, can_be_halved, splat(least_normal));
        };
        const Value from_a = unit_if_halvable(size_of_a);
        a = lanes(Op::vsub, a, from_a);
        b = lanes(Op::vsub, b, bitwise(Op::fand_not, unit_if_halvable(size_of_b), from_a));
    }
    const Value constant = splat(step.operation == RootStep ? one + least_normal / 2 : one + least_normal);
    return on_singles_or_doubles(step, {a, b, constant}, ir::fma_negate::product);
}

Value Lifter::on_singles_or_doubles(const FloatStep& step, Operands operands, i64 negations) {
    for (Value& operand : operands) {
        if (operand && is_half_used(step) && step.operation != Convert) operand = low_halves(operand, operand);
    }
    const Value a = operands[0], b = operands[1];
    if (is_to_integer(step.operation) || is_from_integer(step.operation)) return convert_lanes(step, a);
    if (step.operation == Round && step.rounding == Rounding::NearestAway) return rounded_away(step, a);

    const Op op = operation_for(step.operation);
    const Type type = step.lanes == 1 ? scalar_of(step.result_size) : Type::V128;
    const ir::FloatOptions options = options_for(step);
    const i64 immediate = op == Op::vfcompare ? orders_for(step.operation) : negations;
    const Value result = ir_.floating(op, type, options, {a, b, operands[2]}, immediate);
    if (step.operation != Max && step.operation != Min) return result;

    // These pass a NaN on, as a sum does.
    const Value has_nan = ir_.floating(Op::vfcompare, type, options, {a, b}, ir::float_order::unordered);
    const auto where_nan = [&](Value value) { return ir_.emit(Op::fand, type, {value, has_nan}); };
    const Value nan = ir_.floating(Op::fadd, type, options, {where_nan(a), where_nan(b)});
    return ir_.emit(Op::fior, type, {nan, ir_.emit(Op::fand_not, type, {result, has_nan})});
}

// Few hosts can name this mode. Twice the fraction, cut off, is the step away from zero; all of that is exact.
Value Lifter::rounded_away(const FloatStep& step, Value a) {
    const Type scalar = scalar_of(step.size);
    const Type type = step.lanes == 1 ? scalar : Type::V128;
    const ir::FloatOptions exactly{.lane = float_lane(step.size)};
    const auto truncate = [&](Value value) {
        return ir_.floating(Op::fround, type, ir::FloatOptions{.rounding = Rounding::TowardZero, .lane = exactly.lane},
                            {value});
    };
    const auto only = [&](Value value, Value mask) { return ir_.emit(Op::fand, type, {value, mask}); };
    const Value whole = truncate(a);
    // Infinities must not be subtracted.
    const Value has_fraction =
        ir_.floating(Op::vfcompare, type, exactly, {a, whole}, ir::float_order::less | ir::float_order::greater);
    const Value fraction = ir_.floating(Op::fsub, type, exactly, {only(a, has_fraction), only(whole, has_fraction)});
    const Value away = truncate(ir_.floating(Op::fadd, type, exactly, {fraction, fraction}));
    const Value sign = only(a, float_splat(sign_bit()));
    return ir_.emit(Op::fior, type, {magnitude(ir_.floating(Op::fadd, type, exactly, {whole, away})), sign});
}

Value Lifter::convert_lanes(const FloatStep& step, Value a) {
    const bool gives_integers = is_to_integer(step.operation);
    const bool is_signed = step.operation == ToSigned || step.operation == FromSigned;
    const bool scales_first = gives_integers && step.fraction_bits != 0;
    if (step.lanes > 1 && step.size == 2 && is_signed && !scales_first) {
        const ir::FloatOptions options = options_for(step);
        const Value converted =
            ir_.floating(gives_integers ? Op::vfloat_to_int : Op::vint_to_float, Type::V128, options, {a});
        if (step.fraction_bits == 0) return converted;
        const Value scale = splat(ir::power_of_two(Type::F32, -step.fraction_bits));
        return ir_.floating(Op::fmul, Type::V128, options, {converted, scale});
    }
    Value result = ir::no_value;
    for (unsigned i = 0; i < step.lanes; ++i) {
        const Value bits = gives_integers
                               ? to_integer(step, i == 0 ? a : broadcast(a, i))
                               : ir_.emit(Op::bits_of, scalar_of(step.size), {to_float(step, lane_of(a, i))});
        result = i == 0 ? from_integer(bits) : with_lane(result, i, bits);
    }
    return result;
}

Value Lifter::relation(FloatOperation operation, Value a, Value b) {
    FloatStep step = step_for(operation);
    if (!suits_host(step)) return ir_.emit(Op::bits_of, Type::F32, {calculate_exactly(step, {a, b})});
    if (has_halves(step)) {
        a = widened_halves(a, 1);
        b = widened_halves(b, 1);
        step.size = step.result_size = 2;
    }
    ir_.floating(Op::fsignal, scalar_of(step.size), options_for(step), {a, b});
    return ir_.floating(Op::frelation, scalar_of(step.size), options_for(step), {a, b});
}

Value Lifter::to_integer(const FloatStep& step, Value a) {
    if (!suits_host(step)) return ir_.emit(Op::bits_of, Type::F64, {calculate_exactly(step, {a})});
    if (step.fraction_bits != 0) a = scaled_up(step, a);
    return ir_.floating(Op::float_to_int, scalar_of(step.size), options_for(step), {a});
}

// This is exact. A number that might overflow is too large for any integer as it is, and is multiplied by one.
Value Lifter::scaled_up(const FloatStep& step, Value a) {
    const Type type = scalar_of(step.size);
    const auto power_of_two = [&](int exponent) { return ir_.constant(ir::power_of_two(type, exponent)); };
    const Value size = ir_.bit_and(ir_.emit(Op::bits_of, type, {a}), low_mask((8U << step.size) - 1));
    const Value is_small = ir_.compare(ir::Condition::Less, size, power_of_two(64));
    const Value scale = ir_.select(is_small, power_of_two(step.fraction_bits), power_of_two(0));
    return ir_.floating(Op::fmul, type, ir::FloatOptions{}, {a, ir_.emit(Op::from_bits, type, {scale})});
}

// Scaling an integer down is exact, as it comes nowhere near the smallest float.
Value Lifter::to_float(const FloatStep& step, Value integer) {
    if (!suits_host(step)) return calculate_exactly(step, {ir_.emit(Op::from_bits, Type::F64, {integer})});
    const Type type = scalar_of(step.result_size);
    const Value converted = ir_.floating(Op::int_to_float, type, options_for(step), {integer});
    if (step.fraction_bits == 0) return converted;
    const Value scale = ir_.float_constant(type, ir::power_of_two(type, -step.fraction_bits));
    return ir_.floating(Op::fmul, type, ir::FloatOptions{}, {converted, scale});
}

}  // namespace transom::guest::aarch64
