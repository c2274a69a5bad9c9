// Floating point. A lane that is not active must raise no flags, so it computes on ones.
#include "guest/riscv64/floats.h"
#include "guest/riscv64/vector/inline_lifter.h"
#include "ir/masked.h"

namespace transom::guest::riscv64 {

using ir::Value;
using enum Operation;

namespace {

unsigned orders_for(Operation operation) {
    using namespace ir::float_order;
    switch (operation) {
        case IsEqual: return equal;
        case IsUnequal: return all & ~equal;
        case IsLess: return less;
        case IsAtMost: return less | equal;
        case IsGreater: return greater;
        default: return greater | equal;
    }
}

// Whether the IR has that conversion for whole vectors, if need be from an integer that is extended first.
bool converts_in_lanes(const VectorInstruction& vector, unsigned from, unsigned to) {
    if (vector.operation == FromInteger) return from < 4 || (from == 4 && vector.first_is_signed());
    return to == 4 && vector.first_is_signed();
}

}  // namespace

bool InlineLifter::has_float_code() const {
    if (is_one_of(operation_, {EstimateReciprocal, EstimateRoot, Classify, RoundToOdd})) return false;
    if (!is_one_of(operation_, {ToInteger, Truncate, FromInteger})) return true;
    const unsigned from = first_.element_size;
    const unsigned to = destination_.element_size;
    const bool has_short_side = operation_ == FromInteger ? to < 4 : from < 4 || to < 4;
    return !has_short_side && (converts_in_lanes(vector_, from, to) || count_ <= most_by_elements);
}

// At the widest size that the instruction has.
Value InlineLifter::float_operand(const Group& group, Slice slice, Value value) {
    const unsigned size = group.count ? group.element_size : operands_.scalar_size;
    const Lanes lanes = lanes_of(size, slice);
    const bool fills_vector = is_one_of(slice.count * widest_size_, {chunk_size, widest_vector});
    if (const Value active = fills_vector ? active_lanes(lanes, slice) : active_lanes_to_end(lanes, slice)) {
        value = lanes.choose(active, value, lanes.each(operation_ == FromInteger ? 0 : one_of(size)));
    }
    return vector_.numbers == Numbers::Float ? resized_floats(value, size, widest_size_, slice) : value;
}

Value InlineLifter::resized_floats(Value value, unsigned from, unsigned to, Slice slice) {
    if (from == to) return value;
    const Type type = type_for(slice.count * std::max(from, to));
    const Op op = from == 2 ? Op::vhalf_to_float : to == 2 ? Op::vfloat_to_half : Op::fconvert;
    return ir_.floating(op, type, ir::FloatOptions{.lane = float_lane(to == 2 ? from : to)}, {value});
}

Value InlineLifter::signs_result(const Lanes& lanes, Value a, Value b) {
    const Value sign = lanes.each(lanes.sign_bit());
    const bool has_one_source = vector_.source == Source::Vector && vector_.first == vector_.second;
    if (operation_ == MultiplySigns)
        return has_one_source ? lanes(Op::fand_not, a, sign) : lanes(Op::fxor, a, lanes(Op::fand, b, sign));
    const Value copied = has_one_source ? a : lanes(Op::vselect_bits, a, b, sign);
    return operation_ == CopySign ? copied : lanes(Op::fxor, copied, sign);
}

Value InlineLifter::float_slice(Slice slice) {
    if (is_one_of(operation_, {ToInteger, Truncate, FromInteger})) return converted(slice);
    const Lanes lanes = lanes_of(widest_size_, slice);
    Value a = read(first_, slice);
    Value b = ir::no_value;
    if (vector_.source == Source::Vector) b = read(operands_.second, slice);
    if (vector_.source == Source::FloatRegister) b = repeated_scalar(lanes_of(operands_.scalar_size, slice));
    if (is_one_of(operation_, {CopySign, CopyOppositeSign, MultiplySigns})) return signs_result(lanes, a, b);

    a = float_operand(first_, slice, a);
    if (operation_ == Copy) return resized_floats(a, widest_size_, destination_.element_size, slice);
    if (b) b = float_operand(operands_.second, slice, b);
    ir::FloatOptions options{.lane = float_lane(widest_size_)};
    if (vector_.shape == Shape::Comparing) {
        options.signaling = operation_ != IsEqual && operation_ != IsUnequal;
        return ir_.floating(Op::vfcompare, lanes.type, options, {a, b}, orders_for(operation_));
    }
    if (const std::optional<Fusion> fusion = fusion_of(operation_)) {
        Value old = float_operand(destination_, slice, read(destination_, slice));
        if (fusion->multiplies_destination) std::swap(a, old);
        return ir_.floating(Op::fma, lanes.type, options, {a, b, old}, negations_of(*fusion));
    }
    if (is_reversed(operation_)) std::swap(a, b);
    return ir_.floating(float_op_of(operation_), lanes.type, options, {a, b});
}

Value InlineLifter::converted(Slice slice) {
    const unsigned from = first_.element_size;
    const unsigned to = destination_.element_size;
    const Value source = float_operand(first_, slice, read(first_, slice));
    if (!converts_in_lanes(vector_, from, to)) return converted_by_elements(slice, source);
    const Type type = type_for(slice.count * widest_size_);
    if (operation_ == FromInteger) {
        const Value words = lanes_of(4, slice).extended(source, from, vector_.first_is_signed());
        return ir_.floating(Op::vint_to_float, type, ir::FloatOptions{.lane = float_lane(to)}, {words});
    }
    const Rounding rounding = operation_ == Truncate ? Rounding::TowardZero : Rounding::Current;
    return ir_.floating(Op::vfloat_to_int, type, ir::FloatOptions{.rounding = rounding, .lane = float_lane(from)},
                        {source});
}

Value InlineLifter::converted_by_elements(Slice slice, Value source) {
    using enum ir::IntegerKind;
    const Lanes from = lanes_of(first_.element_size, slice);
    const Lanes to = lanes_of(destination_.element_size, slice);
    const bool gives_floats = operation_ == FromInteger;
    const bool is_wide = (gives_floats ? from : to).size() == 8;
    const ir::FloatOptions options{
        .rounding = operation_ == Truncate ? Rounding::TowardZero : Rounding::Current,
        .integer = vector_.first_is_signed() ? (is_wide ? Signed64 : Signed32) : (is_wide ? Unsigned64 : Unsigned32)};
    const Type type = scalar_type((gives_floats ? to : from).lane);
    std::vector<Value> results;
    for (unsigned n = 0; n < slice.count; ++n) {
        const Value element = from.extract(source, n);
        results.push_back(
            gives_floats ? ir_.emit(Op::bits_of, type, {ir_.floating(Op::int_to_float, type, options, {element})})
                         : ir_.floating(Op::float_to_int, type, options, {ir_.emit(Op::from_bits, type, {element})}));
    }
    return to.assembled(results);
}

// In order, as the helper does it. All elements are active.
void InlineLifter::reduce_floats() {
    const unsigned size = first_.element_size;
    const Type type = scalar_type(float_lane(destination_.element_size));
    Value total = read(operands_.second, {0, 1});
    for (unsigned n = 0; n < count_; ++n) {
        Value element = read(first_, {n, 1});
        if (size != size_of(type)) element = ir_.floating(Op::fconvert, type, ir::FloatOptions{}, {element});
        total = ir_.floating(float_op_of(operation_), type, ir::FloatOptions{}, {total, element});
    }
    file_.write(destination_.start, size_of(type), total);
}

}  // namespace transom::guest::riscv64
