// Floating-point arithmetic and conversions. A scalar instruction is a scalar operation, which reads the low lanes of
// its vectors, and then the insertion of its result into the first source.
#include "guest/x86/vector/mxcsr.h"
#include "guest/x86/vector/vector_lifter.h"

namespace transom::guest::x86 {
namespace {

using ir::FloatOptions;

constexpr ir::IntegerKind signed_integer(unsigned size) {
    return size == 8 ? ir::IntegerKind::Signed64 : ir::IntegerKind::Signed32;
}

}  // namespace

ir::Value VectorLifter::floating(Op op, Lane lane, Shape shape, std::array<ir::Operand, 4> operands,
                                 FloatOptions options, i64 detail) {
    options.traps = has_unmasked_exceptions();
    if (options.traps && is_mmx_) enter_mmx_state(0xff);
    options.lane = lane;
    return ir_.floating(op, shape == Shape::Packed ? type_ : scalar_type(lane), options, operands, detail);
}

// The scalar form keeps the other lanes of `upper`.
ir::Value VectorLifter::in_shape(Op op, Lane lane, Shape shape, Value upper, std::array<Value, 3> operands,
                                 FloatOptions options, i64 detail) {
    const auto [a, b, c] = operands;
    if (shape == Shape::Packed) return floating(op, lane, shape, {a, b, c}, options, detail);
    const Op form = low_lane_form_of(op);
    if (computes_on_first(form)) return floating(form, lane, Shape::Packed, {a, b}, options, detail);
    return floating(form, lane, Shape::Packed, {upper, a, b, c}, options, detail);
}

void VectorLifter::arithmetic(Op op, Lane lane, Shape shape, FloatOptions options, i64 detail) {
    map_sources([&](Value a, Value b) { return in_shape(op, lane, shape, a, {a, b}, options, detail); });
}

void VectorLifter::function(Op op, Lane lane, Shape shape, FloatOptions options) {
    const auto apply = [&](Value upper, Value a) { return in_shape(op, lane, shape, upper, {a}, options, 0); };
    if (shape == Shape::Scalar) return map_sources(apply);
    map_source([&](Value a) { return apply(a, a); });
}

// Bit 2 of a predicate negates it, bit 3 only its answer for NaNs, and bit 4 whether it signals.
void VectorLifter::compare_lanes(Op op, Lane lane, Shape shape) {
    using namespace ir::float_order;
    constexpr std::array<u8, 4> basic{equal, less, less | equal, unordered};
    const unsigned predicate = immediate() & (is_vex_ ? 31 : 7);
    const unsigned orders = basic[predicate & 3] ^ (predicate & 4 ? all : 0) ^ (predicate & 8 ? unordered : 0);
    const bool signaling = ((basic[predicate & 3] & less) != 0) != ((predicate & 16) != 0);
    arithmetic(op, lane, shape, FloatOptions{.signaling = signaling}, orders);
}

void VectorLifter::compare_to_flags(Lane lane, bool signaling) {
    static_assert(ir::float_relation::unordered == (rflag::zero | rflag::parity | rflag::carry) &&
                  ir::float_relation::less == rflag::carry && ir::float_relation::equal == rflag::zero);
    const Value b = read(operand(1));
    const Value a = read(operand(0));
    floating(Op::fsignal, lane, Shape::Scalar, {a, b}, FloatOptions{.signaling = signaling});
    lifter_.flags.set_raw(ir_.floating(Op::frelation, scalar_type(lane), FloatOptions{}, {a, b}));
}

Rounding VectorLifter::immediate_rounding() const {
    return immediate() & 4 ? Rounding::Current : rounding_of(immediate());
}

void VectorLifter::round(Op op, Lane lane, Shape shape) {
    function(op, lane, shape, FloatOptions{.rounding = immediate_rounding(), .signaling = !(immediate() & 8)});
}

void VectorLifter::horizontal_float(Op op, Lane lane) {
    map_sources([&](Value a, Value b) {
        return floating(op, lane, Shape::Packed, {alternate_lanes(lane, a, b, 0), alternate_lanes(lane, a, b, 1)});
    });
}

void VectorLifter::dot_product(Lane lane) {
    const Value b = read(second());
    const Value a = read(first());
    const unsigned used = immediate() >> 4;
    Value sums = floating(Op::fmul, lane, Shape::Packed, {keep_lanes(lane, a, used), keep_lanes(lane, b, used)});
    for (unsigned terms = count_of(lane); terms > 1; terms /= 2) {
        sums = floating(Op::fadd, lane, Shape::Packed,
                        {alternate_lanes(lane, sums, sums, 0), alternate_lanes(lane, sums, sums, 1)});
    }
    finish(keep_lanes(lane, sums, immediate()));
}

// The digits of `order` number the operands that are the two factors and the addend.
void VectorLifter::fused(Op op, Lane lane, Shape shape, unsigned order, unsigned negations) {
    const std::array sources{read(operand(0)), read(operand(1)), read(operand(2))};
    const auto source = [&](unsigned place) { return sources[order / place % 10 - 1]; };
    finish(in_shape(op, lane, shape, sources[0], {source(100), source(10), source(1)}, FloatOptions{}, negations));
}

void VectorLifter::convert(Op op, Lane lane, Rounding rounding) {
    function(op, lane, Shape::Packed, FloatOptions{.rounding = rounding});
}

// A store that faults leaves the flags as they were.
void VectorLifter::convert_to_halves() {
    if (operand(0).is_memory()) {
        try_store(lifter_.address());
        try_store({ir_.bit_and(ir_.address_of(lifter_.address(operand(0).size - 1)), -operand(0).size)});
    }
    convert(Op::vfloat_to_half, Lane::F32, immediate_rounding());
}

// In these two, lanes beyond the MMX register's are cleared so that they raise nothing.
void VectorLifter::convert_from_mmx() {
    map_sources([&](Value a, Value b) {
        const Value pair = ir_.vector(Op::vkeep_low, Lane::I64, {b});
        return ir_.vector(Op::vinsert_low, Lane::I64,
                          {a, floating(Op::vint_to_float, Lane::F32, Shape::Packed, {pair})});
    });
}

void VectorLifter::convert_to_mmx(Rounding rounding) {
    const Value pair = ir_.vector(Op::vkeep_low, Lane::I64, {read(operand(1))});
    finish(floating(Op::vfloat_to_int, Lane::F32, Shape::Packed, {pair}, FloatOptions{.rounding = rounding}));
}

void VectorLifter::convert_from_integer(Lane lane) {
    const Value integer = lifter_.read(second());
    const Value result = floating(Op::int_to_float, lane, Shape::Scalar, {integer},
                                  FloatOptions{.integer = signed_integer(second().size)});
    finish(ir_.vector(Op::vinsert_low, lane, {read(first()), result}));
}

void VectorLifter::convert_to_integer(Lane lane, Rounding rounding) {
    const Value result = floating(Op::float_to_int, lane, Shape::Scalar, {read(operand(1))},
                                  FloatOptions{.rounding = rounding, .integer = signed_integer(operand(0).size)});
    lifter_.write_gpr(operand(0).number, 8, result);
}

}  // namespace transom::guest::x86
