// F, D, Zfh and Zfa. A register holds a double, or a narrower number boxed below one bits. Whatever computes on that
// checks the box; stores and moves to integer registers do not.
#include "guest/riscv64/floats.h"
#include "guest/riscv64/lifter.h"

namespace transom::guest::riscv64 {

using ir::FloatOptions;

namespace {

constexpr u64 half_box = ~low_mask(16);

u64 truncate_modulo_32_bits(void* state, u64 bits, u64, u64, u64) {
    soft_float::Context context{.rounding = Rounding::TowardZero};
    const soft_float::Number number = unpack(bits, soft_float::binary64);
    const i128 integer = soft_float::to_integer(number, context);
    const bool fits = number.kind != soft_float::Kind::Nan && integer == static_cast<i32>(integer);
    static_cast<State*>(state)->fflags |= fits ? context.flags : float_flag::invalid;
    return sign_extend(integer, 32);
}

u64 double_to_half(void* opaque, u64 bits, u64 mode, u64, u64) {
    State& state = *static_cast<State*>(opaque);
    SoftFloats floats(static_cast<Rounding>(static_cast<Rounding>(mode) == Rounding::Current ? state.frm : mode));
    const u64 half = floats.convert(bits, sizeof(double), 2);
    state.fflags |= floats.flags();
    return half;
}

constexpr ir::Helper half_helper{"fcvt_h_d", double_to_half, ir::Helper::Reach::PlainState};
constexpr ir::Helper modular_helper{"fcvtmod", truncate_modulo_32_bits, ir::Helper::Reach::PlainState};

}  // namespace

ir::Value LifterBase::float_register(u8 number, Type type) {
    if (type == Type::F32) return ir_.get_unboxed(float_slot(number));
    if (type == Type::F64) return ir_.get(float_slot(number));
    const Value bits = ir_.emit(Op::bits_of, Type::F64, {ir_.get(float_slot(number))});
    const Value is_boxed = ir_.compare(Condition::AboveEqual, bits, half_box);
    return ir_.emit(Op::from_bits, type, {ir_.select(is_boxed, bits, canonical_nan(size_of(type)))});
}

void LifterBase::set_fd(Value value, Type type) {
    if (type == Type::F16) value = ir_.emit(Op::fior, Type::F64, {value, ir_.float_constant(Type::F64, half_box)});
    ir_.set(float_slot(instruction_.rd), type == Type::F32 ? ir_.emit(Op::nan_box, Type::F64, {value}) : value);
}

bool Lifter::needs_reserved_rounding() const {
    return request_.modes.rounding == RoundingMode::Reserved && rounding() == Rounding::Current;
}

Rounding Lifter::rounding() const {
    const auto named = static_cast<Rounding>(instruction_.rm);
    return named == Rounding::Current && request_.modes.rounding == RoundingMode::NearestAway ? Rounding::NearestAway
                                                                                              : named;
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

void Lifter::extremum(Op op, Type type, i64 treatment_of_nans) {
    set_fd(ir_.floating(op, type, FloatOptions{}, {fs1(type), fs2(type)}, treatment_of_nans), type);
}

void Lifter::fround(Type type, Raises raises) {
    const FloatOptions options{.rounding = rounding(), .signaling = raises == Raises::All};
    set_fd(ir_.floating(Op::fround, type, options, {fs1(type)}), type);
}

void Lifter::load_constant(Type type) {
    SoftFloats floats(Rounding::NearestEven);
    const unsigned size = size_of(type);
    const u64 bits =
        imm() == least_normal_constant ? least_normal(size) : floats.convert(float_constant(imm()), 4, size);
    set_fd(ir_.float_constant(type, bits), type);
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

// Widening keeps the order, and raises what the comparison itself would.
void Lifter::fcompare(ir::FloatCondition condition, Type type, Raises raises) {
    const FloatOptions options{.signaling = condition != ir::FloatCondition::Equal && raises == Raises::All};
    const Type wide = type == Type::F16 ? Type::F32 : type;
    const std::array<Operand, 4> operands{converted(fs1(type), type, wide), converted(fs2(type), type, wide)};
    set_rd(ir_.floating(Op::fcompare, wide, options, operands, static_cast<i64>(condition)));
}

// Bits 4 to 7 of the result stand for +0, subnormal, normal and infinity, bits 3 to 0 for their negatives, and bits 8
// and 9 for signaling and quiet NaNs.
void Lifter::fclass(Type type) {
    const unsigned width = bits_in(type);
    const u64 quiet_nan = canonical_nan(size_of(type));
    const u64 infinity = infinity_of(size_of(type));
    const u64 smallest_normal = least_normal(size_of(type));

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
    const Type wide = type == Type::F16 ? Type::F32 : type;
    const FloatOptions options{.rounding = rounding(), .integer = kind};
    const Value result = ir_.floating(Op::float_to_int, wide, options, {converted(fs1(type), type, wide)});
    set_rd(ir_.sign_extend(result, is_wide(kind) ? 64 : 32));
}

// An integer that a single cannot hold is far too large for a half, so rounding twice does no harm.
void Lifter::from_integer(ir::IntegerKind kind, Type type) {
    const Type wide = type == Type::F16 ? Type::F32 : type;
    const bool is_exact = type == Type::F64 && !is_wide(kind);
    const FloatOptions options{.rounding = is_exact ? Rounding::Current : rounding(), .integer = kind};
    set_fd(converted(ir_.floating(Op::int_to_float, wide, options, {rs1()}), wide, type), type);
}

ir::Value Lifter::converted(Value value, Type from, Type to) {
    if (from == to) return value;
    const FloatOptions options{.rounding = size_of(to) > size_of(from) ? Rounding::Current : rounding()};
    if (from != Type::F16 && to != Type::F16) return ir_.floating(Op::fconvert, to, options, {value});
    if (from == Type::F16 && to == Type::F64) return converted(converted(value, from, Type::F32), Type::F32, to);
    if (from == Type::F64) {
        const Value bits = ir_.emit(Op::bits_of, from, {value});
        return ir_.emit(Op::from_bits, to, {ir_.call_helper(half_helper, {bits, static_cast<u8>(rounding())})});
    }

    // The IR converts halves only in vectors, whose other lanes must raise nothing.
    const Value alone = ir_.vector(Op::vkeep_low, ir::integer_lane(size_of(from)), {value});
    return ir_.floating(from == Type::F16 ? Op::vhalf_to_float : Op::vfloat_to_half, Type::V128, options, {alone});
}

void Lifter::convert(Type from, Type to) { set_fd(converted(fs1(from), from, to), to); }

void Lifter::fcvtmod() {
    set_rd(ir_.call_helper(modular_helper, {ir_.emit(Op::bits_of, Type::F64, {fs1(Type::F64)})}));
}

void Lifter::move_to_integer(Type type) {
    set_rd(ir_.sign_extend(ir_.emit(Op::bits_of, type, {ir_.get(float_slot(instruction_.rs1))}), bits_in(type)));
}

void Lifter::move_to_float(Type type) { set_fd(ir_.emit(Op::from_bits, type, {rs1()}), type); }

}  // namespace transom::guest::riscv64
