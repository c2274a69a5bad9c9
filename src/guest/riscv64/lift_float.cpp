// F and D. A register holds a double, or a single boxed below 32 one bits. Whatever computes on a single checks the
// box; stores and moves to integer registers do not.
#include "guest/riscv64/lifter.h"
#include "support/bits.h"

namespace transom::guest::riscv64 {

using ir::FloatOptions;

ir::Value Lifter::float_register(u8 number, Type type) {
    return type == Type::F32 ? ir_.get_unboxed(float_slot(number)) : ir_.get(float_slot(number));
}

void Lifter::set_fd(Value value, Type type) {
    ir_.set(float_slot(instruction_.rd), type == Type::F32 ? ir_.emit(Op::nan_box, Type::F64, {value}) : value);
}

bool Lifter::needs_reserved_rounding() const {
    return mode_ == reserved_rounding_mode && rounding() == Rounding::Current;
}

Rounding Lifter::rounding() const {
    const auto named = static_cast<Rounding>(instruction_.rm);
    return named == Rounding::Current && mode_ == nearest_away_mode ? Rounding::NearestAway : named;
}

void Lifter::arithmetic(Op op, Type type) {
    set_fd(ir_.floating(op, type, FloatOptions{.rounding = rounding()}, {fs1(type), fs2(type)}), type);
}

void Lifter::fsqrt(Type type) {
    set_fd(ir_.floating(Op::fsqrt, type, FloatOptions{.rounding = rounding()}, {fs1(type)}), type);
}

void Lifter::fused(Type type, unsigned negations) {
    const std::array<Operand, 4> operands{fs1(type), fs2(type), float_register(instruction_.rs3, type)};
    set_fd(ir_.floating(Op::fma, type, FloatOptions{.rounding = rounding()}, operands, negations), type);
}

void Lifter::extremum(Op op, Type type) {
    set_fd(ir_.floating(op, type, FloatOptions{}, {fs1(type), fs2(type)}), type);
}

ir::Value Lifter::sign_bit(Type type) { return ir_.float_constant(type, u64{1} << (bits_in(type) - 1)); }

ir::Value Lifter::magnitude(Type type) {
    return ir_.emit(Op::fand, type, {fs1(type), ir_.float_constant(type, low_mask(bits_in(type) - 1))});
}

// With one register as both sources, the three sign injections are fmv, fneg and fabs.
void Lifter::fsgnj(Type type) {
    if (instruction_.rs1 == instruction_.rs2) return set_fd(fs1(type), type);
    const Value sign = ir_.emit(Op::fand, type, {fs2(type), sign_bit(type)});
    set_fd(ir_.emit(Op::fior, type, {magnitude(type), sign}), type);
}

void Lifter::fsgnjn(Type type) {
    if (instruction_.rs1 == instruction_.rs2)
        return set_fd(ir_.emit(Op::fxor, type, {fs1(type), sign_bit(type)}), type);
    const Value sign = ir_.emit(Op::fand_not, type, {sign_bit(type), fs2(type)});
    set_fd(ir_.emit(Op::fior, type, {magnitude(type), sign}), type);
}

void Lifter::fsgnjx(Type type) {
    if (instruction_.rs1 == instruction_.rs2) return set_fd(magnitude(type), type);
    const Value sign = ir_.emit(Op::fand, type, {fs2(type), sign_bit(type)});
    set_fd(ir_.emit(Op::fxor, type, {fs1(type), sign}), type);
}

void Lifter::fcompare(ir::FloatCondition condition, Type type) {
    const FloatOptions options{.signaling = condition != ir::FloatCondition::Equal};
    set_rd(ir_.floating(Op::fcompare, type, options, {fs1(type), fs2(type)}, static_cast<i64>(condition)));
}

// Bits 4 to 7 of the result stand for +0, subnormal, normal and infinity, bits 3 to 0 for their negatives, and bits 8
// and 9 for signaling and quiet NaNs.
void Lifter::fclass(Type type) {
    const unsigned width = bits_in(type);
    const u64 quiet_nan = type == Type::F32 ? ir::canonical_nan_32 : ir::canonical_nan_64;
    const u64 infinity = quiet_nan & (quiet_nan - 1);
    const u64 smallest_normal = infinity & -infinity;

    const Value bits = ir_.emit(Op::bits_of, type, {fs1(type)});
    const Value size = ir_.bit_and(bits, low_mask(width - 1));
    const auto reaches = [&](u64 bound) { return ir_.compare(Condition::AboveEqual, size, bound); };
    Value positive = ir_.constant(4);
    for (const u64 bound : {u64{1}, smallest_normal, infinity}) positive = ir_.add(positive, reaches(bound));
    const Value number = ir_.bit_xor(positive, ir_.bit_and(ir_.neg(ir_.shr(bits, width - 1)), 7));
    const Value nan = ir_.add(reaches(quiet_nan), 8);
    set_rd(ir_.shl(1, ir_.select(reaches(infinity + 1), nan, number)));
}

void Lifter::to_integer(ir::IntegerKind kind, Type type) {
    const Value result =
        ir_.floating(Op::float_to_int, type, FloatOptions{.rounding = rounding(), .integer = kind}, {fs1(type)});
    set_rd(ir_.sign_extend(result, kind <= ir::IntegerKind::Unsigned32 ? 32 : 64));
}

void Lifter::from_integer(ir::IntegerKind kind, Type type) {
    const bool is_exact = type == Type::F64 && kind <= ir::IntegerKind::Unsigned32;
    const FloatOptions options{.rounding = is_exact ? Rounding::Current : rounding(), .integer = kind};
    set_fd(ir_.floating(Op::int_to_float, type, options, {rs1()}), type);
}

void Lifter::convert_to(Type type) {
    const bool widens = type == Type::F64;
    const FloatOptions options{.rounding = widens ? Rounding::Current : rounding()};
    set_fd(ir_.floating(Op::fconvert, type, options, {fs1(widens ? Type::F32 : Type::F64)}), type);
}

void Lifter::move_to_integer(Type type) {
    set_rd(ir_.sign_extend(ir_.emit(Op::bits_of, type, {ir_.get(float_slot(instruction_.rs1))}), bits_in(type)));
}

void Lifter::move_to_float(Type type) { set_fd(ir_.emit(Op::from_bits, type, {rs1()}), type); }

}  // namespace transom::guest::riscv64
