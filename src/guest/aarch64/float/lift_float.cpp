// Floating-point instructions, scalar and vector, as steps for calculate().
#include "guest/aarch64/lifter.h"

namespace transom::guest::aarch64 {

using ir::no_value;
using ir::Value;
using enum FloatOperation;

// The IR has no scalar type for halves.
ir::Type Lifter::float_type() const {
    return instruction_.is_scalar && size() >= 2 ? ir::scalar_type(lane()) : Type::V128;
}

Value Lifter::float_splat(u64 bits) {
    return float_type() == Type::V128 ? splat(bits) : ir_.float_constant(float_type(), bits);
}

FloatStep Lifter::step_for(FloatOperation operation, Rounding rounding) const {
    return {operation, instruction_.size, instruction_.size, static_cast<u8>(lane_count()), rounding};
}

// Arm negates the operands, NaNs too, before it looks at them.
Value Lifter::fused(Value a, Value b, Value addend, unsigned negations) {
    if (suits_host(step_for(MultiplyAdd))) return calculate_on_host(step_for(MultiplyAdd), {a, b, addend}, negations);
    return floating(MultiplyAdd, {negations & ir::fma_negate::product ? negated(a) : a, b,
                                  negations & ir::fma_negate::addend ? negated(addend) : addend});
}

void Lifter::float_pairwise(FloatOperation operation) {
    set_vd(floating(operation, {pairwise(Op::vunzip_even), pairwise(Op::vunzip_odd)}));
}

// Neighbours go first, then neighbouring results.
void Lifter::reduce_floats(FloatOperation operation, unsigned count) {
    Value values = whole_vn();
    for (FloatStep step = step_for(operation); count > 1; count /= 2) {
        step.lanes = count / 2;
        values = calculate(step, {lanes(Op::vunzip_even, values, values), lanes(Op::vunzip_odd, values, values)});
    }
    set_vector(instruction_.d, values, 1 << size());
}

// Zeros stand in for operands that must raise nothing.
void Lifter::compare_floats_if(FloatOperation operation) {
    const Value holds = condition();
    const Value mask = from_integer(ir_.neg(holds));
    const auto masked = [&](Value a) { return ir_.emit(Op::fand, float_type(), {a, mask}); };
    flags_.set_relation(relation(operation, masked(fn()), masked(fm())));
    flags_.otherwise(holds, amount());
}

void Lifter::select_float() {
    const Type type = size() == 3 ? Type::F64 : Type::F32;
    const Value mask = ir_.emit(Op::from_bits, type, {ir_.neg(condition())});
    set_vd(
        ir_.emit(Op::fior, type, {ir_.emit(Op::fand, type, {fn(), mask}), ir_.emit(Op::fand_not, type, {fm(), mask})}));
}

// Multiplies each complex number by a power of i. Real parts are in the even lanes.
Value Lifter::rotated_pairs(Value a, unsigned quarter_turns) {
    if (quarter_turns % 2 == 1) a = shuffled(lane(), a, no_value, [](unsigned n) { return n ^ 1; });
    const auto is_negated = [&](unsigned n) {
        return n % 2 == 0 ? quarter_turns == 1 || quarter_turns == 2 : quarter_turns >= 2;
    };
    return bitwise(Op::fxor, a,
                   literal(ir::vector_of(lane(), [&](unsigned n) { return is_negated(n) ? sign_bit() : 0; })));
}

void Lifter::complex_add() { set_vd(floating(Add, {vn(), rotated_pairs(vm(), amount())})); }

void Lifter::complex_multiply_add() {
    const Value part = shuffled(lane(), vn(), no_value, [&](unsigned n) { return (n & ~1U) + amount() % 2; });
    Value other = whole(instruction_.m);
    if (instruction_.has_element) other = shuffled(wide_lane(), other, no_value, [&](unsigned) { return index(); });
    set_vd(floating(MultiplyAdd, {part, rotated_pairs(other, amount()), vd()}));
}

void Lifter::convert_precision() {
    set_vector(instruction_.d, calculate({Convert, instruction_.size, instruction_.option, 1}, {fn()}),
               1 << instruction_.option);
}

void Lifter::narrow_floats(FloatOperation operation) {
    const u8 count = instruction_.is_scalar ? 1 : 8 >> size();
    const Rounding rounding = operation == ConvertToOdd ? Rounding::TowardZero : Rounding::Current;
    set_narrow(calculate({operation, static_cast<u8>(size() + 1), instruction_.size, count, rounding}, {whole_vn()}));
}

void Lifter::widen_floats() {
    set_long(calculate({Convert, instruction_.size, static_cast<u8>(size() + 1), static_cast<u8>(8 >> size())},
                       {chosen_half(vn())}));
}

Value Lifter::to_integers(Rounding rounding) {
    FloatStep step = step_for(sign() == Signed ? ToSigned : ToUnsigned, rounding);
    step.fraction_bits = amount();
    return calculate(step, {vn()});
}

Value Lifter::from_integers() {
    FloatStep step = step_for(sign() == Signed ? FromSigned : FromUnsigned);
    step.fraction_bits = amount();
    return calculate(step, {vn()});
}

void Lifter::float_to_general(Rounding rounding) {
    const u8 result_size = instruction_.is_wide ? 3 : 2;
    set_rd(to_integer(
        {sign() == Signed ? ToSigned : ToUnsigned, instruction_.size, result_size, 1, rounding, instruction_.amount},
        fn()));
}

void Lifter::general_to_float() {
    const u8 operand_size = instruction_.is_wide ? 3 : 2;
    set_vd(to_float({sign() == Signed ? FromSigned : FromUnsigned, operand_size, instruction_.size, 1,
                     Rounding::Current, instruction_.amount},
                    rn()));
}

void Lifter::convert_for_javascript() {
    const Value both = lane_of(calculate_exactly(step_for(ToJavaScript), {fn()}), 0);
    set_rd(ir_.zero_extend(both, 32));
    flags_.set_bits(ir_.mul(ir_.shr(both, 32), nzcv::zero));
}

}  // namespace transom::guest::aarch64
