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
ir::Lane float_lane(unsigned size) { return size == 2 ? ir::Lane::F32 : ir::Lane::F64; }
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
        case MultiplyAdd: return Op::fma;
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

// Programs hardly ever ask for the default NaN.
bool Lifter::suits_host(const FloatStep& step) const {
    const bool scales_first = is_to_integer(step.operation) && step.fraction_bits != 0;
    return operation_for(step.operation) != Op::nop && step.size >= 2 && step.result_size >= 2 && !scales_first &&
           !(mode_ & mode::has_default_nan);
}

Value Lifter::calculate(const FloatStep& step, Operands operands) {
    return suits_host(step) ? calculate_on_host(step, operands) : calculate_exactly(step, operands);
}

Value Lifter::calculate_on_host(const FloatStep& step, Operands operands, i64 negations) {
    // Lanes that are not in use must raise nothing new.
    const bool is_half_used = step.lanes > 1 && step.lanes << step.size == 8 && step.operation != Convert;
    for (Value& operand : operands) operand = operand && is_half_used ? low_halves(operand, operand) : operand;
    const Value a = operands[0], b = operands[1];
    if (is_to_integer(step.operation) || is_from_integer(step.operation)) return convert_lanes(step, a);

    using namespace ir::float_order;
    const Op op = operation_for(step.operation);
    const Type type = step.lanes == 1 ? scalar_of(step.result_size) : Type::V128;
    const ir::FloatOptions options = options_for(step);
    const i64 orders = step.operation == IsEqual ? equal : step.operation == IsGreater ? greater : greater | equal;
    const Value result = ir_.floating(op, type, options, {a, b, operands[2]}, op == Op::vfcompare ? orders : negations);
    if (step.operation != Max && step.operation != Min) return result;

    // These pass a NaN on, as a sum does.
    const Value has_nan = ir_.floating(Op::vfcompare, type, options, {a, b}, unordered);
    const auto where_nan = [&](Value value) { return ir_.emit(Op::fand, type, {value, has_nan}); };
    const Value nan = ir_.floating(Op::fadd, type, options, {where_nan(a), where_nan(b)});
    return ir_.emit(Op::fior, type, {nan, ir_.emit(Op::fand_not, type, {result, has_nan})});
}

Value Lifter::convert_lanes(const FloatStep& step, Value a) {
    const bool gives_integers = is_to_integer(step.operation);
    const bool is_signed = step.operation == ToSigned || step.operation == FromSigned;
    if (step.lanes > 1 && step.size == 2 && is_signed) {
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
    const FloatStep step = step_for(operation);
    if (!suits_host(step)) return ir_.emit(Op::bits_of, Type::F32, {calculate_exactly(step, {a, b})});
    ir_.floating(Op::fsignal, float_type(), options_for(step), {a, b});
    return ir_.floating(Op::frelation, float_type(), options_for(step), {a, b});
}

Value Lifter::to_integer(const FloatStep& step, Value a) {
    if (!suits_host(step)) return ir_.emit(Op::bits_of, Type::F64, {calculate_exactly(step, {a})});
    return ir_.floating(Op::float_to_int, scalar_of(step.size), options_for(step), {a});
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
