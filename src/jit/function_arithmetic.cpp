// The members of Function that count bits, multiply to double width, check for overflow and round.
#include "jit/recorder.h"

namespace transom::jit {
namespace {

unsigned width_of(Type type) { return bits_in(ir_type(type)); }

std::array<Value, 2> integers(Function& f, const char* operation, const Operand& a, const Operand& b) {
    const Recorder recorder(f, operation);
    const auto operands = recorder.alike(a, b);
    recorder.integer_type(operands[0]);
    return operands;
}

Value high_product(Function& f, const char* operation, const Operand& left, const Operand& right, bool is_signed) {
    const auto [a, b] = integers(f, operation, left, right);
    Recorder recorder(f, operation);
    if (f.type(a) == Type::I64) return recorder.binary(a, b, is_signed ? Op::mul_high_signed : Op::mul_high_unsigned);
    const Value wide_a = recorder.convert(Type::I64, a, is_signed), wide_b = recorder.convert(Type::I64, b, is_signed);
    return f.convert(Type::I32, f.shift_right_unsigned(f.mul(wide_a, wide_b), 32));
}

// Whether a differs in sign from both of the others.
Value has_lone_sign(Function& f, Value a, Value b, Value c) {
    const Value from_b = f.bit_xor(a, b), from_c = f.bit_xor(a, c);
    return f.compare(Condition::Less, f.bit_and(from_b, from_c), 0);
}

}  // namespace

#define ON_BITS(name, op)                           \
    Value Function::name(Value a) {                 \
        Recorder recorder(*this, #name);            \
        const Type type = recorder.integer_type(a); \
        return recorder.unary(type, op, type, a);   \
    }
ON_BITS(leading_zeros, Op::leading_zeros)
ON_BITS(trailing_zeros, Op::trailing_zeros)
ON_BITS(count_ones, Op::popcount)
ON_BITS(swap_bytes, Op::byte_swap)
#undef ON_BITS

Value Function::mul_high(Operand a, Operand b) { return high_product(*this, __func__, a, b, true); }
Value Function::mul_high_unsigned(Operand a, Operand b) { return high_product(*this, __func__, a, b, false); }

Function::Checked Function::add_checked(Operand a, Operand b) {
    const auto [x, y] = integers(*this, __func__, a, b);
    const Value sum = add(x, y);
    return {sum, has_lone_sign(*this, sum, x, y)};
}

Function::Checked Function::sub_checked(Operand a, Operand b) {
    const auto [x, y] = integers(*this, __func__, a, b);
    const Value difference = sub(x, y);
    return {difference, has_lone_sign(*this, x, y, difference)};
}

Function::Checked Function::mul_checked(Operand a, Operand b) {
    const Value high = high_product(*this, __func__, a, b, true), low = mul(a, b);
    return {low, compare(Condition::NotEqual, high, shift_right(low, width_of(type(low)) - 1))};
}

Function::Checked Function::add_checked_unsigned(Operand a, Operand b) {
    const auto [x, y] = integers(*this, __func__, a, b);
    const Value sum = add(x, y);
    return {sum, compare(Condition::Below, sum, x)};
}

Function::Checked Function::sub_checked_unsigned(Operand a, Operand b) {
    const auto [x, y] = integers(*this, __func__, a, b);
    return {sub(x, y), compare(Condition::Below, x, y)};
}

Function::Checked Function::mul_checked_unsigned(Operand a, Operand b) {
    const Value high = high_product(*this, __func__, a, b, false);
    return {mul(a, b), compare(Condition::NotEqual, high, 0)};
}

#define ROUNDING(name, mode)                                                                                 \
    Value Function::name(Value a) {                                                                          \
        Recorder recorder(*this, #name);                                                                     \
        const Type type = recorder.float_type(a);                                                            \
        return recorder.unary(type, Op::fround, type, a, float_options(ir::FloatOptions{.rounding = mode})); \
    }
ROUNDING(floor, Rounding::Down)
ROUNDING(ceil, Rounding::Up)
ROUNDING(trunc, Rounding::TowardZero)
ROUNDING(round_even, Rounding::NearestEven)
#undef ROUNDING

Value Function::fma(Operand a, Operand b, Operand c) {
    Recorder recorder(*this, __func__);
    const auto [x, y, z] = recorder.alike(a, b, c);
    const Type type = recorder.float_type(x);
    const std::array<Local, 4> args{recorder.local(x, type), recorder.local(y, type), recorder.local(z, type)};
    return recorder.compute(type, {Op::fma, ir_type(type), float_options(), 0, args});
}

}  // namespace transom::jit
