// Floating point, one lane at a time. The host's instructions are used where every rule agrees on the result and the
// flags. What is left goes to evaluate(): under rules unlike RISC-V's, NaNs, denormal operands and results that might
// be tiny, and under any rules, NaNs that the host does not make canonical.
#include "host/flagless/selector.h"
#include "ir/ordinary_floats.h"

namespace transom::host::flagless {

using ir::FloatCondition;
using ir::IntegerKind;
using ir::Op;
using ir::Type;
using enum Common;

namespace {

constexpr Reg float_outcome = float_scratch + 3;

unsigned fraction_bits(Type type) { return type == Type::F32 ? 23 : 52; }
unsigned exponent_bits(Type type) { return type == Type::F32 ? 8 : 11; }

Type operand_type(const ir::Inst& scalar) {
    if (scalar.op != Op::fconvert) return scalar.type;
    return scalar.type == Type::F32 ? Type::F64 : Type::F32;
}

bool is_zero_or_normal(u64 bits, Type type) {
    const u64 magnitude = bits & low_mask(bits_in(type) - 1);
    const u64 exponent = magnitude >> fraction_bits(type);
    return magnitude == 0 || (exponent != 0 && exponent != low_mask(exponent_bits(type)));
}

}  // namespace

bool Selector::select_float(const ir::Inst& inst) {
    if (is_in(inst.op, ir::Family::FloatState)) return select_float_state(inst), true;
    if (is_in(inst.op, ir::Family::Bitwise)) return select_vector(inst);
    if (is_in(inst.op, ir::Family::FloatBits)) return select_float_bits(inst), true;
    if (inst.op == Op::int_to_float) return select_int_to_float(inst), true;
    if (!can_compute(inst)) return false;
    if (inst.op == Op::fsignal) return select_signal(inst), true;
    select_scalar(inst, inst);
    return true;
}

bool Selector::select_vector_float(const ir::Inst& inst) {
    ir::Inst scalar = has(inst.op, ir::LowLane) ? scalar_part(inst) : inst;
    scalar.type = scalar_type(lane_of(inst));
    if (inst.op == Op::vfloat_to_int) scalar.op = Op::float_to_int;
    if (inst.op == Op::vint_to_float) scalar.op = Op::int_to_float;
    if (inst.op == Op::vfsub_add) scalar.op = Op::fadd;
    if (inst.op == Op::vfma_alternating) scalar.op = Op::fma;
    if (!can_compute(scalar)) return false;
    has(inst.op, ir::LowLane) || inst.type != Type::V128 ? select_scalar(inst, scalar) : select_each_lane(inst, scalar);
    return true;
}

// Whether the host must be kept from unusual operands and results.
bool Selector::is_strict() const {
    FloatRules rules = float_rules();
    rules.invalid_integer = riscv_float_rules.invalid_integer;  // The host never gets an invalid conversion.
    return rules != riscv_float_rules || as_.machine.may_misread_nans;
}

void Selector::doubt_flushing(Op op) {
    const bool may_be_tiny_and_inexact = is_among(op, {Op::fmul, Op::fdiv, Op::fma, Op::fconvert});
    const bool may_flush = float_rules().denormals == FloatRules::Denormals::FlushedTogether && function_->may_flush;
    if (!may_flush || !may_be_tiny_and_inexact) return;
    as_.access_state(lbu, link, CONTROL_OFFSET(soft_floats.control));
    as_.emit(andi, link, link, float_control::flush_to_zero);
    doubt(unless_zero(link));
}

bool Selector::can_compute(const ir::Inst& scalar) const {
    const ir::FloatOptions options = scalar.float_options();
    const bool can_round = options.rounding == Rounding::Current || as_.machine.has_static_rounding;
    switch (scalar.op) {
        case Op::fmin:
        case Op::fmax: return only_compares() || (as_.has(fmin) && (is_strict() || !scalar.immediate));
        case Op::fround:
        case Op::float_to_int: return true;
        case Op::fconvert: return can_round || scalar.type == Type::F64;
        case Op::int_to_float: return can_round || (scalar.type == Type::F64 && !is_wide(options.integer));
        case Op::fcompare:
        case Op::fsignal:
        case Op::frelation:
        case Op::vfcompare: return true;
        default: return can_round && (has(scalar.op, ir::Basic) || (scalar.op == Op::fma && as_.has(fmadd)));
    }
}

Selector::Floats Selector::use_floats(const ir::Inst& scalar) {
    const Type type = operand_type(scalar);
    Floats operands;
    for (size_t i = 0; i < operands.regs.size() && scalar.args[i]; ++i) {
        const ir::Inst& source = definition(scalar.args[i]);
        operands.regs[i] = use_float(scalar.args[i]);
        const bool is_plain = source.op == Op::float_constant
                                  ? is_zero_or_normal(static_cast<u64>(bits_of_literal(scalar.args[i])), type)
                                  : source.op == Op::int_to_float && source.type == type;
        if (!is_plain && (i == 0 || scalar.args[i] != scalar.args[0])) operands.suspects |= 1 << i;
    }
    return operands;
}

// Every value of type F32 is boxed already, in whichever way it came to its register.
void Selector::box(const ir::Inst& scalar, Floats& operands) {
    if (!as_.machine.boxes_singles || operand_type(scalar) != Type::F32) return;
    for (size_t i = 0; i < operands.regs.size() && scalar.args[i]; ++i) {
        const ir::Inst& source = definition(scalar.args[i]);
        if (source.type == Type::F32 || source.op == Op::nan_box) continue;
        as_.emit(float_to_bits_s, scratch, operands.regs[i]);
        as_.emit(float_from_bits_s, operands.regs[i] = float_scratch + i, scratch);
    }
}

void Selector::select_scalar(const ir::Inst& inst, const ir::Inst& scalar) {
    Floats operands = use_floats(scalar);
    const bool is_part = has(inst.op, ir::LowLane);
    const Reg upper = is_part ? use_float(inst.args[0]) : zero;
    const Reg to = inst.gives_float() ? float_result() : result();
    box(scalar, operands);
    const bool is_one_step = has(scalar.op, ir::Basic) || is_among(scalar.op, {Op::fma, Op::fmin, Op::fmax});
    const bool is_sure = as_.machine.has_canonical_nans && !is_strict() && is_one_step && !is_part;
    const Reg outcome = !inst.gives_float() || is_sure ? to : float_outcome;
    compute(scalar, outcome, operands);
    resolve_doubts(inst, to);
    if (is_part) return insert_low_lane(to, upper, outcome, scalar.type);
    if (inst.gives_float()) as_.copy_float(to, outcome);
}

// The lanes pass through the control block. Those that are done before a doubt raise no flag that evaluate() will not.
void Selector::select_each_lane(const ir::Inst& inst, ir::Inst scalar) {
    constexpr i32 sources = CONTROL_OFFSET(operands), results = sources + 3 * i32{sizeof(u128)};
    const auto count = static_cast<i32>(std::ranges::count_if(inst.args, std::identity()));
    use_anywhere(inst);
    const Reg to = float_result();
    for (i32 i = 0; i < count; ++i) store_in_state(sources + 16 * i, where(inst.args[i]), Type::V128);
    const Type from = scalar.op == Op::int_to_float ? Type::I32 : operand_type(scalar);
    const Type into = scalar.op == Op::float_to_int ? Type::I32 : scalar.type;
    const auto from_size = static_cast<i32>(size_of(from)), into_size = static_cast<i32>(size_of(into));
    if (from_size > into_size) store_number(results + 8, 0);
    for (i32 lane = 0; lane < 16 / std::max(from_size, into_size); ++lane) {
        if (inst.op == Op::vfsub_add) scalar.op = lane % 2 == 0 ? Op::fsub : Op::fadd;
        if (inst.op == Op::vfma_alternating) scalar.immediate ^= ir::fma_negate::addend;
        if (from == Type::I32) {
            as_.access_state(lw, scratch, sources + lane * from_size);
            as_.integer_to_float(float_outcome, scratch, into, scalar.float_options().rounding);
        } else {
            for (i32 i = 0; i < count; ++i) {
                transfer_float(as_, false, float_scratch + i, sources + 16 * i + lane * from_size, from);
            }
            compute(scalar, into == Type::I32 ? scratch : float_outcome,
                    {{float_scratch, float_scratch + 1, float_scratch + 2}, (1U << count) - 1});
        }
        as_.access_state(into == Type::I32 ? sw : sized(float_store, into), into == Type::I32 ? scratch : float_outcome,
                         results + lane * into_size);
    }
    resolve_doubts(inst, to);
    transfer_float(as_, false, to, results, Type::V128);
}

// An integer result is written after the last doubt.
void Selector::compute(const ir::Inst& scalar, Reg to, const Floats& operands) {
    if (has_ordinary_floats(scalar)) return compute_arithmetic(scalar, to, operands);
    const Machine& machine = as_.machine;
    const bool is_comparison = scalar.op == Op::fcompare || scalar.op == Op::frelation || scalar.op == Op::vfcompare;
    const bool signals_like_host =
        scalar.op == Op::fcompare && machine.has_canonical_nans &&
        scalar.float_options().signaling == (FloatCondition(scalar.immediate) != FloatCondition::Equal);
    const unsigned classes = is_strict()                           ? machine.nan_classes | machine.subnormal_classes
                             : is_comparison && !signals_like_host ? machine.nan_classes
                                                                   : 0;
    if (screen(operands, operand_type(scalar), classes)) doubt(unless_zero(link));
    const bool is_choice = (scalar.op == Op::fmin || scalar.op == Op::fmax) && only_compares();
    if (is_comparison || is_choice) return compute_order(scalar, to, operands);
    if (scalar.op == Op::float_to_int) return compute_integer(scalar, to, operands.regs[0]);
    if (scalar.op == Op::fround) return compute_rounding(scalar, to, operands.regs[0]);
    doubt_flushing(scalar.op);
    compute_arithmetic(scalar, to, operands);
    doubt_result(scalar, to);
}

bool Selector::screen(const Floats& operands, Type type, unsigned classes) {
    if (classes == 0 || operands.suspects == 0) return false;
    for (Reg into = link; const unsigned i : BitSet<u32>(operands.suspects)) {
        as_.classify(into, operands.regs[i], type);
        if (std::exchange(into, scratch) == scratch) as_.emit(or_, link, link, scratch);
    }
    as_.emit(andi, link, link, static_cast<i32>(classes));
    return true;
}

void Selector::compute_arithmetic(const ir::Inst& scalar, Reg to, const Floats& operands) {
    auto [a, b, c] = operands.regs;
    Common op = fconvert;
    if (has(scalar.op, ir::Basic))
        op = fadd + 2 * position_among(scalar.op, {Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::fsqrt});
    if (scalar.op == Op::fmin || scalar.op == Op::fmax) op = scalar.op == Op::fmin ? fmin : fmax;
    if (scalar.op == Op::fma) {
        const bool negates_addend = scalar.immediate & ir::fma_negate::addend;
        op = negates_addend ? fmsub : fmadd;
        if ((scalar.immediate & ir::fma_negate::product) && as_.has(fnmadd)) {
            op = negates_addend ? fnmadd : fnmsub;
        } else if (scalar.immediate & ir::fma_negate::product) {
            as_.emit(sized(fneg, scalar.type), float_outcome, std::exchange(a, float_outcome));
        }
    }
    as_.emit(sized(op, scalar.type), to, a, b, c, static_cast<u8>(scalar.float_options().rounding));
}

void Selector::doubt_result(const ir::Inst& scalar, Reg value) {
    const Type type = scalar.type;
    if (!is_strict()) {
        const bool takes_any_nan = scalar.float_options().any_nan && scalar.op != Op::fma;
        const bool is_right = as_.machine.has_canonical_nans || takes_any_nan;
        if (screen({{value}, 1}, type, is_right ? 0 : as_.machine.nan_classes)) {
            doubt(unless_zero(link));
        }
    } else if (scalar.op == Op::fadd || scalar.op == Op::fsub || scalar.op == Op::fsqrt) {
        screen({{value}, 1}, type, as_.machine.nan_classes | as_.machine.subnormal_classes);
        doubt(unless_zero(link));
    } else if (scalar.op != Op::fconvert || type == Type::F32) {
        // A tiny result can round up to the least normal one, so this takes the lowest exponents and the highest.
        as_.emit(sized(float_to_bits, type), scratch, value);
        as_.emit(srli, link, scratch, static_cast<i32>(fraction_bits(type)));
        as_.emit(addi, link, link, 1);
        as_.emit(andi, link, link, (1 << exponent_bits(type)) - 4);
        const u32 is_ordinary = as_.skip_if(unless_zero(link));
        as_.emit(slli, link, scratch, static_cast<i32>(65 - bits_in(type)));
        doubt(unless_zero(link));
        as_.land(is_ordinary);
    }
}

void Selector::compute_order(const ir::Inst& scalar, Reg to, const Floats& operands) {
    using namespace ir::float_order;
    const Type type = scalar.type;
    auto [a, b, c] = operands.regs;
    if (scalar.op == Op::fcompare) return as_.compare_floats(to, FloatCondition(scalar.immediate), a, b, type);
    if (scalar.op == Op::frelation) {
        as_.compare_floats(link, FloatCondition::Equal, a, b, type);
        as_.compare_floats(to, FloatCondition::Less, a, b, type);
        as_.emit(slli, link, link, std::countr_zero(ir::float_relation::equal));
        return as_.emit(or_, to, to, link);
    }
    if (scalar.op != Op::vfcompare) {
        const bool is_minimum = scalar.op == Op::fmin;
        as_.compare_floats(link, FloatCondition::Less, is_minimum ? a : b, is_minimum ? b : a, type);
        as_.copy_float(to, b);
        const u32 takes_second = as_.skip_if(if_zero(link));
        as_.copy_float(to, a);
        return as_.land(takes_second);
    }
    const bool is_negated = scalar.immediate & greater;
    const u64 orders = (is_negated ? ~scalar.immediate : scalar.immediate) & (less | equal);
    const FloatCondition condition = orders == less    ? FloatCondition::Less
                                     : orders == equal ? FloatCondition::Equal
                                                       : FloatCondition::LessEqual;
    orders == 0 ? as_.copy(link, zero) : as_.compare_floats(link, condition, a, b, type);
    is_negated ? as_.emit(addi, link, link, -1) : as_.emit(sub, link, zero, link);
    as_.emit(sized(float_from_bits, type), to, link);
}

// Doubts a magnitude of at least 2 to that power, which includes NaNs.
void Selector::doubt_large(Reg value, Type type, unsigned power, bool or_negative) {
    as_.emit(sized(float_to_bits, type), link, value);
    as_.extract(link, link, fraction_bits(type), exponent_bits(type) + or_negative);
    as_.emit(sltiu, link, link, static_cast<i32>(low_mask(exponent_bits(type) - 1) + power));
    doubt(if_zero(link));
}

bool Selector::doubles_to_round(const ir::Inst& scalar) const {
    return scalar.float_options().rounding == Rounding::NearestAway && !as_.machine.has_static_rounding;
}

// Rounding ties away is trunc(2x) - trunc(x), and these two are inexact just when it is.
void Selector::round_to_integer(const ir::Inst& scalar, Reg to, Reg value) {
    if (!doubles_to_round(scalar)) return as_.float_to_integer(to, value, scalar.type, scalar.float_options().rounding);
    as_.float_to_integer(second, value, scalar.type, Rounding::TowardZero);
    as_.emit(sized(fadd, scalar.type), float_outcome, value, value);
    as_.float_to_integer(to, float_outcome, scalar.type, Rounding::TowardZero);
    as_.emit(sub, to, to, second);
}

void Selector::compute_integer(const ir::Inst& scalar, Reg to, Reg value) {
    const ir::FloatOptions options = scalar.float_options();
    const bool may_round_up = options.rounding != Rounding::TowardZero && scalar.type == Type::F64;
    const unsigned power =
        is_wide(options.integer) ? 63 - doubles_to_round(scalar) : 31 + is_unsigned(options.integer) - may_round_up;
    doubt_large(value, scalar.type, power, is_unsigned(options.integer));
    round_to_integer(scalar, to, value);
    if (options.integer == IntegerKind::Signed32) as_.zero_extend(to, to, 32);
}

void Selector::compute_rounding(const ir::Inst& scalar, Reg to, Reg value) {
    const ir::FloatOptions options = scalar.float_options();
    doubt_large(value, scalar.type, 63 - doubles_to_round(scalar), false);
    if (!options.signaling) as_.emit(read_flags, link);
    round_to_integer(scalar, scratch, value);
    as_.integer_to_float(to, scratch, scalar.type, Rounding::Current);
    as_.emit(sized(copy_sign, scalar.type), to, to, value);
    if (!options.signaling) as_.emit(write_flags, 0, link);
}

// Only unusual operands raise flags. The call of evaluate() leaves `link` nonzero, as it found it.
void Selector::select_signal(const ir::Inst& inst) {
    Floats operands = use_floats(inst);
    box(inst, operands);
    if (!screen(operands, inst.type, as_.machine.nan_classes | as_.machine.subnormal_classes)) return;
    doubt(unless_zero(link));
    resolve_doubts(inst, zero);
    screened_ = {inst.args[0], inst.args[1], inst.type, as_.stamp(link)};
}

Test Selector::test_floats(const ir::Inst& branch) {
    using ir::FloatTest;
    const ir::Inst relation{.op = Op::frelation,
                            .type = branch.type,
                            .options = std::bit_cast<u16>(ir::FloatOptions{}),
                            .args = {branch.args[0], branch.args[1]}};
    Floats operands = use_floats(relation);
    box(relation, operands);
    std::optional<codegen::Site> is_unusual;
    if (screened_ == Screened{branch.args[0], branch.args[1], branch.type, as_.stamp(link)} ||
        screen(operands, branch.type, as_.machine.nan_classes | as_.machine.subnormal_classes)) {
        is_unusual = as_.jump_later(unless_zero(link));
    }
    const bool is_negated = !holds_if_unordered(branch.float_test());
    const FloatTest test = is_negated ? negate(branch.float_test()) : branch.float_test();
    const FloatCondition ordered = test == FloatTest::EqualOrUnordered  ? FloatCondition::Equal
                                   : test == FloatTest::LessOrUnordered ? FloatCondition::Less
                                                                        : FloatCondition::LessEqual;
    if (test == FloatTest::Unordered) {
        as_.copy(link, zero);
    } else {
        as_.compare_floats(link, ordered, operands.regs[0], operands.regs[1], branch.type);
    }
    const Test outcome = is_negated ? if_zero(link) : unless_zero(link);
    if (!is_unusual) return outcome;
    const auto bits = static_cast<i32>(ir::float_relation::bits_for(test));
    add_slow_path(*is_unusual, [this, bits, evaluate = evaluation(relation, link), resume = offset()] {
        evaluate();
        as_.emit(andi, link, link, bits);
        as_.jump_back(always, resume);
    });
    as_.note_join();
    forget_vectors();
    return outcome;
}

void Selector::select_int_to_float(const ir::Inst& inst) {
    const IntegerKind kind = inst.float_options().integer;
    Reg value = use(inst.args[0]);
    const Reg to = float_result();
    if (kind == IntegerKind::Unsigned64) doubt({blt, value, zero});
    if (!can_compute(inst)) {
        // The host cannot name the mode, but a number with no more bits than the significand needs no rounding.
        as_.copy(link, value);
        if (!is_wide(kind)) is_unsigned(kind) ? as_.zero_extend(link, link, 32) : as_.sign_extend(link, link, 32);
        as_.emit(srai, link, link, static_cast<i32>(fraction_bits(inst.type) + 1));
        as_.emit(addi, link, link, 1);
        as_.emit(sltiu, link, link, 2);
        doubt(if_zero(link));
    }
    resolve_doubts(inst, to);
    if (kind == IntegerKind::Signed32) as_.sign_extend(scratch, std::exchange(value, scratch), 32);
    if (kind == IntegerKind::Unsigned32) as_.zero_extend(scratch, std::exchange(value, scratch), 32);
    as_.integer_to_float(to, value, inst.type, inst.float_options().rounding);
}

void Selector::select_float_bits(const ir::Inst& inst) {
    if (inst.op == Op::from_bits) {
        const Reg bits = use(inst.args[0]);
        return as_.emit(sized(float_from_bits, inst.type), float_result(), bits);
    }
    Floats operand{{use_float(inst.args[0])}, 1};
    Reg& value = operand.regs[0];
    if (inst.op == Op::bits_of) {
        const Reg to = result();
        as_.emit(sized(float_to_bits, inst.type), to, value);
        return as_.zero_extend(to, to, bits_in(inst.type));
    }
    const Reg to = float_result();
    const ir::Inst& source = definition(inst.args[0]);
    if (inst.op == Op::canonicalize) {
        const bool is_canonical = as_.machine.has_canonical_nans && is_in(source.op, ir::Family::FloatArithmetic) &&
                                  source.type == inst.type && !is_strict();
        box(inst, operand);
        if (screen(operand, inst.type, is_canonical ? 0 : as_.machine.nan_classes)) {
            on_rare(unless_zero(link), [this, to, type = inst.type] {
                as_.load_number(scratch, type == Type::F32 ? ir::canonical_nan_32 : ir::canonical_nan_64);
                as_.emit(sized(float_from_bits, type), to, scratch);
            });
        }
    } else if (as_.machine.boxes_singles) {
        if (inst.op == Op::nan_unbox) return as_.emit(copy_sign_s, to, value, value);
        box({.type = Type::F32, .args = inst.args}, operand);
    } else if (inst.op == Op::nan_box) {
        as_.load_number(scratch, -1);
        as_.emit(float_to_bits_s, second, value);
        insert(scratch, scratch, second, 0, 32);
        return as_.emit(float_from_bits, to, scratch);
    } else {
        as_.emit(float_to_bits, scratch, value);
        as_.emit(srai, scratch, scratch, 32);
        as_.emit(addi, scratch, scratch, 1);
        doubt(unless_zero(scratch));
    }
    resolve_doubts(inst, to);
    as_.copy_float(to, value);
}

// The host's flags are in the IR's order. Only evaluate() raises the one for denormal operands.
void Selector::select_float_state(const ir::Inst& inst) {
    constexpr i32 soft_flags = CONTROL_OFFSET(soft_floats.flags);
    const Reg reg = inst.gives_value() ? result() : use(inst.args[0]);
    if (inst.op == Op::float_control) return as_.access_state(lhu, reg, CONTROL_OFFSET(soft_floats.control));
    if (inst.op == Op::set_float_control) {
        as_.access_state(sh, reg, CONTROL_OFFSET(soft_floats.control));
        as_.emit(andi, scratch, reg, float_control::rounding_mask);
        return as_.set_rounding(scratch);
    }
    if (inst.op == Op::set_float_flags) {
        as_.access_state(sb, reg, soft_flags);
        return as_.emit(write_flags, 0, zero);
    }
    as_.emit(read_flags, scratch);
    if (as_.machine.flags_shift != 0) as_.extract(scratch, scratch, as_.machine.flags_shift, 5);
    as_.access_state(lbu, link, soft_flags);
    as_.emit(or_, reg, scratch, link);
}

}  // namespace transom::host::flagless
