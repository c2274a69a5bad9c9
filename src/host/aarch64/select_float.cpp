// Floating point, scalar and packed. float_guards.cpp sends the cases that the host gets wrong out of line.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Lane;
using ir::Op;
using ir::Type;

namespace {

bool gives_double(const ir::Inst& inst) { return lane_of(inst) == Lane::F64; }

// Arithmetic follows the current mode alone; rounding to an integer can name any.
bool host_can_round(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    switch (inst.op) {
        case Op::fmin:
        case Op::fmax:
        case Op::fround:
        case Op::vfcompare:
        case Op::vfloat_to_int: return true;
        case Op::fconvert:
        case Op::vint_to_float: return gives_double(inst) || options.rounding == Rounding::Current;
        default: return options.rounding == Rounding::Current;
    }
}

bool orders_zeros(const ir::Inst& inst, const FloatRules& rules) {
    return (inst.op == Op::fmin || inst.op == Op::fmax) && rules.extremum != FloatRules::Extremum::SecondUnlessBeaten;
}

bool has_code(const ir::Inst& inst, const FloatRules& rules) {
    if (inst.op == Op::vfloat_to_half || inst.op == Op::vhalf_to_float || !host_can_round(inst)) return false;
    return inst.type != Type::V128 || !orders_zeros(inst, rules) || rules == arm_float_rules;
}

}  // namespace

bool Selector::select_float(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::fcompare: select_float_compare(inst); break;
        case Op::fsignal: order_floats(inst); break;
        case Op::frelation: {
            use_all(inst);
            const Register to = result();
            with_slow_paths([&] { order_floats(inst); });
            as_.set_if(Flag::Sign, to);
            for (const auto& [flag, relation] : {std::pair{Flag::Equal, ir::float_relation::equal},
                                                 std::pair{Flag::Overflow, ir::float_relation::unordered}}) {
                as_.load_constant(x16, relation);
                as_.emit(Form::csel, w, to, x16, to, flag);
            }
            break;
        }
        case Op::float_to_int: select_float_to_int(inst); break;
        case Op::int_to_float: select_int_to_float(inst); break;
        default:
            if (is_in(inst.op, ir::Family::FloatArithmetic)) return select_float_arithmetic(inst);
            is_in(inst.op, ir::Family::FloatState) ? select_float_state(inst) : select_float_bits(inst);
    }
    return true;
}

bool Selector::select_float_arithmetic(const ir::Inst& inst) {
    using Extent = FloatShape::Extent;
    const bool is_inserted = has(inst.op, ir::LowLane);
    const ir::Inst part = is_inserted ? scalar_part(inst) : inst;
    if (!has_code(part, float_rules())) return false;
    const Register upper = use(inst.args[0]);
    const Registers operands = use_all(part);
    const Register to = result();

    const FloatShape shape{gives_double(part), part.type == Type::V128 ? Extent::Whole : Extent::Scalar};
    FloatShape operand_shape = shape;
    if (part.op == Op::fconvert) {
        operand_shape = {!shape.is_double, shape.is_packed() && shape.is_double ? Extent::Half : shape.extent};
    }
    const std::function<void()> otherwise = evaluation(inst, to);
    guard_operands(part, operand_shape, otherwise);
    if (orders_zeros(part, float_rules()) && float_rules() != arm_float_rules) {
        // The rules agree unless the host gives a NaN.
        write_extremum(part, shape, v31, operands[0], operands[1]);
        as_.emit(Form::fcmp, shape.is_double, v31, v31);
        on_rare(Flag::Overflow, otherwise);
    }
    write_arithmetic(part, shape, is_inserted ? v31 : to, operands);
    if (is_inserted) insert_lane(2 + shape.is_double, to, upper, 0, v31, 0);
    return true;
}

void Selector::write_arithmetic(const ir::Inst& inst, FloatShape shape, Register to, Registers operands) {
    auto [a, b, c, d] = operands;
    const ir::FloatOptions options = inst.float_options();
    const bool is_double = shape.is_double;
    const unsigned packed = shape.is_packed() ? 1 : 0;
    const Lane lane = is_double ? Lane::F64 : Lane::F32;
    const auto negate_lanes = [&](Register from, bool even, bool odd) {
        const auto sign = [&](unsigned n) { return u64{n % 2 == 0 ? even : odd} << (bits_in(lane) - 1); };
        as_.load_vector_constant(v30, vector_of(lane, sign));
        as_.emit(Form::veor, v30, v30, from);
    };
    switch (inst.op) {
        case Op::fadd: return as_.emit(Form::fadd + packed, is_double, to, a, b);
        case Op::fsub: return as_.emit(Form::fsub + packed, is_double, to, a, b);
        case Op::fmul: return as_.emit(Form::fmul + packed, is_double, to, a, b);
        case Op::fdiv: return as_.emit(Form::fdiv + packed, is_double, to, a, b);
        case Op::fsqrt: return as_.emit(Form::fsqrt + packed, is_double, to, a);
        case Op::vfsub_add: negate_lanes(b, true, false); return as_.emit(Form::vfadd, is_double, to, a, v30);
        case Op::fma:
        case Op::vfma_alternating: {
            if (!packed) return as_.emit(Form::fmadd + inst.immediate, is_double, to, a, b, c);
            const bool negates = inst.immediate & ir::fma_negate::addend;
            const bool alternates = inst.op == Op::vfma_alternating;
            negates || alternates ? negate_lanes(c, negates != alternates, negates) : as_.copy(v30, c);
            as_.emit(Form::vfmla + (inst.immediate & ir::fma_negate::product), is_double, v30, a, b);
            return as_.copy(to, v30);
        }
        case Op::fmin:
        case Op::fmax: return write_extremum(inst, shape, to, a, b);
        case Op::fround: return write_rounding(shape, options.rounding, options.signaling, to, a);
        case Op::fconvert: return as_.emit((packed ? Form::vfcvtn : Form::fcvt_to_s) + is_double, to, a);
        case Op::vfcompare:
            return packed ? write_packed_comparison(inst.immediate, is_double, to, a, b)
                          : write_scalar_comparison(inst, is_double, to, a, b);
        case Op::vfloat_to_int:
            if (options.rounding != Rounding::TowardZero) {
                write_rounding(shape, options.rounding, true, v30, std::exchange(a, v30));
            }
            as_.emit(Form::vfcvtzs, is_double, to, a);
            if (is_double) as_.emit(Form::vxtn, Lane::I32, to, to);
            return;
        case Op::vint_to_float:
            if (is_double) as_.emit(Form::vsxtl, sizeof(i32), to, std::exchange(a, to));
            return as_.emit(Form::vscvtf, is_double, to, a);
        default:
            // The host's estimates are too rough.
            as_.emit(Form::read_fpsr, x30);
            as_.load_vector_constant(v30, splat(Lane::F32, std::bit_cast<u32>(1.0F)));
            if (inst.op == Op::vreciprocal_root_estimate) as_.emit(Form::fsqrt + packed, w, v29, std::exchange(a, v29));
            as_.emit(Form::fdiv + packed, w, to, v30, a);
            as_.emit(Form::write_fpsr, x30);
    }
}

void Selector::write_extremum(const ir::Inst& inst, FloatShape shape, Register to, Register a, Register b) {
    const bool is_maximum = inst.op == Op::fmax, is_double = shape.is_double;
    if (orders_zeros(inst, float_rules())) {
        const Form form = inst.immediate == ir::passes_nans_on ? Form::fmin : Form::fminnm;
        return as_.emit(form + (2 * is_maximum + shape.is_packed()), is_double, to, a, b);
    }
    if (!shape.is_packed()) {
        as_.emit(Form::fcmpe, is_double, a, b);
        return as_.emit(Form::fcsel, is_double, to, a, b, is_maximum ? Flag::Greater : Flag::Sign);
    }
    as_.emit(Form::vfcmgt, is_double, v30, is_maximum ? a : b, is_maximum ? b : a);
    as_.emit(Form::vbsl, v30, a, b);
    as_.copy(to, v30);
}

void Selector::write_rounding(FloatShape shape, Rounding rounding, bool raises_inexact, Register to, Register from) {
    const unsigned packed = shape.is_packed() ? 1 : 0;
    const bool is_current = rounding == Rounding::Current;
    if (raises_inexact) as_.emit(Form::frintx + packed, shape.is_double, is_current ? to : v29, from);
    if (raises_inexact && is_current) return;
    as_.emit((is_current ? Form::frinti : Form::frintn + 2 * static_cast<u8>(rounding)) + packed, shape.is_double, to,
             from);
}

// No lane is a NaN.
void Selector::write_packed_comparison(unsigned orders, bool is_double, Register to, Register a, Register b) {
    using namespace ir::float_order;
    switch (orders & ~unordered) {
        case 0: return as_.emit(Form::vzero, to);
        case less: return as_.emit(Form::vfcmgt, is_double, to, b, a);
        case greater: return as_.emit(Form::vfcmgt, is_double, to, a, b);
        case equal: return as_.emit(Form::vfcmeq, is_double, to, a, b);
        case less | equal: return as_.emit(Form::vfcmge, is_double, to, b, a);
        case greater | equal: return as_.emit(Form::vfcmge, is_double, to, a, b);
        case less | greater: as_.emit(Form::vfcmeq, is_double, to, a, b); return as_.emit(Form::vnot, to, to);
        default: return as_.emit(Form::vones, to);
    }
}

void Selector::write_scalar_comparison(const ir::Inst& inst, bool is_double, Register to, Register a, Register b) {
    // For each float_order bit in turn.
    constexpr std::array flags{Flag::Sign, Flag::Equal, Flag::Greater, Flag::Overflow};
    const bool inverts = std::popcount(static_cast<u64>(inst.immediate)) > 2;
    as_.emit(Form::fcmp + inst.float_options().signaling, is_double, a, b);
    Register mask = zero;
    for (unsigned n = 0; n < flags.size(); ++n) {
        if ((inst.immediate >> n & 1) == inverts) continue;
        as_.emit(Form::csinv, x, x16, std::exchange(mask, x16), zero, negate(flags[n]));
    }
    if (inverts) as_.emit(Form::orn, x, x16, zero, std::exchange(mask, x16));
    as_.emit(Form::fmov_from_w + is_double, to, mask);
}

void Selector::select_float_compare(const ir::Inst& inst) {
    constexpr std::array flags{Flag::Equal, Flag::Sign, Flag::BelowEqual};
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    guard_operands(inst, {gives_double(inst)}, evaluation(inst, to));
    as_.emit(Form::fcmp + inst.float_options().signaling, gives_double(inst), a, b);
    as_.set_if(flags[inst.immediate], to);
}

// Leaves the order of the two operands in the host's flags, as fcmp does.
void Selector::order_floats(const ir::Inst& inst) {
    flags_ = {inst.args[0], inst.args[1], inst.type};
    if (inst.op != Op::fsignal && flags_ == flags_before_) return;
    const auto [a, b, c, d] = use_all(inst);
    ir::Inst relation = inst;
    relation.op = Op::frelation;
    guard_operands(inst, {gives_double(inst)}, [this, evaluate = evaluation(relation, x16)] {
        constexpr u32 flags_for_greater_less_equal_unordered = 0x2863'0000;
        evaluate();
        as_.extend(x17, x16, 1, false);
        as_.emit(Form::orr, w, x17, x17, x16, Shift::Right, 5);
        as_.shift(w, Shift::Left, x17, x17, 2);
        as_.load_constant(x16, flags_for_greater_less_equal_unordered);
        as_.emit(Form::lslv, w, x16, x16, x17);
        as_.emit(Form::and_immediate, w, x16, x16, encode_pattern(0xf000'0000, w).value_or(0));
        as_.emit(Form::write_nzcv, x16);
    });
    as_.emit(Form::fcmp + inst.float_options().signaling, gives_double(inst), a, b);
}

Test Selector::test_floats(const ir::Inst& branch) {
    const auto options = std::bit_cast<u16>(ir::FloatOptions{});
    with_slow_paths([&] { order_floats({Op::frelation, branch.type, options, 0, {branch.args[0], branch.args[1]}}); });
    switch (branch.float_test()) {
        case ir::FloatTest::LessOrUnordered: return Flag::Less;
        case ir::FloatTest::GreaterEqual: return Flag::GreaterEqual;
        case ir::FloatTest::NotGreater: return Flag::LessEqual;
        case ir::FloatTest::Greater: return Flag::Greater;
        case ir::FloatTest::Unordered: return Flag::Overflow;
        case ir::FloatTest::Ordered: return Flag::NoOverflow;
        default: break;
    }
    // Here unordered counts as equal.
    Test differs = Flag::NotEqual;
    if (as_.features.flagm2) {
        as_.emit(Form::axflag);
        flags_ = {};
    } else {
        as_.set_if(Flag::Equal, x16);
        as_.emit(Form::csinc, w, x16, x16, zero, Flag::NoOverflow);
        differs = Test::is_zero(w, x16);
    }
    return branch.float_test() == ir::FloatTest::LessOrGreater ? differs : !differs;
}

void Selector::select_float_to_int(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    const bool is_double = gives_double(inst);
    const bool is_current = options.rounding == Rounding::Current;
    Register value = use(inst.args[0]);
    const Register to = result();
    const FloatRules& rules = float_rules();
    const bool saturates = rules.invalid_integer != FloatRules::InvalidInteger::LowestSigned;
    if (is_current || !saturates || (!rules.keeps_denormals() && rules != arm_float_rules)) {
        guard_operands(inst, {is_double}, evaluation(inst, to));
    } else if (const u64 for_nan = integer_for_nan(rules, options.integer)) {
        // The host saturates as it should, but makes zero of a NaN.
        as_.emit(Form::fcmpe, is_double, value, value);
        on_rare(Flag::Overflow, [=, this] { as_.load_constant(to, for_nan); });
    }
    if (is_current) as_.emit(Form::frintx, is_double, v31, std::exchange(value, v31));
    const Form form = is_current ? Form::fcvtzs : Form::fcvtns + 2 * static_cast<u8>(options.rounding);
    as_.emit(form + is_unsigned(options.integer), is_double, is_wide(options.integer), to, value);
}

void Selector::select_int_to_float(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    const bool is_double = gives_double(inst), wide = is_wide(options.integer);
    const Register integer = use(inst.args[0]);
    const Register to = result();
    if (options.rounding != Rounding::Current && (wide || !is_double)) {
        // Only a number with no more bits than the significand is sure to need no rounding.
        const bool is_signed = !is_unsigned(options.integer);
        as_.shift(wide, is_signed ? Shift::RightSigned : Shift::Right, x16, integer, is_double ? 53 : 24);
        if (is_signed) as_.add_constant(wide, x16, x16, 1);
        as_.emit(Form::cmp_immediate, wide, x16, is_signed ? 1 : 0);
        on_rare(Flag::Above, evaluation(inst, to));
    }
    as_.emit(Form::scvtf + is_unsigned(options.integer), is_double, to, wide, integer);
}

void Selector::select_float_bits(const ir::Inst& inst) {
    const bool is_double = inst.type == Type::F64;
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    // Then the host runs with FPCR.DN.
    const auto is_canonical = [&](const ir::Inst& source) {
        return float_rules().has_canonical_nans() && !options_.frame && source.type == inst.type &&
               (has(source.op, ir::Basic) || source.op == Op::fconvert || source.op == Op::fround);
    };
    const auto make_nan = [=, this] {
        as_.load_vector_constant(to, is_double ? ir::canonical_nan_64 : ir::canonical_nan_32);
    };
    if (!is_among(inst.op, {Op::canonicalize, Op::nan_box, Op::nan_unbox})) flags_ = flags_before_;
    switch (inst.op) {
        case Op::canonicalize:
            if (is_canonical(definition(inst.args[0]))) return as_.copy(to, a);
            as_.emit(Form::fcmp, is_double, a, a);
            on_rare(Flag::Overflow, make_nan);
            return as_.copy(to, a);
        case Op::nan_unbox:
            as_.emit(Form::vumov_s, x16, a, 1);
            as_.emit(Form::cmn_immediate, w, x16, 1);
            on_rare(Flag::NotEqual, make_nan);
            return as_.copy(to, a);
        case Op::nan_box: as_.emit(Form::vones, v31); return as_.emit(Form::vzip1, Lane::I32, to, a, v31);
        case Op::bits_of: return as_.emit(Form::fmov_to_w + is_double, to, a);
        case Op::from_bits: return as_.emit(Form::fmov_from_w + is_double, to, a);
        case Op::fand: return as_.emit(Form::vand, to, a, b);
        case Op::fior: return as_.emit(Form::vorr, to, a, b);
        case Op::fxor: return as_.emit(Form::veor, to, a, b);
        default: return as_.emit(Form::vbic, to, a, b);
    }
}

void Selector::select_float_state(const ir::Inst& inst) {
    if (inst.op == Op::float_flags) return read_float_flags(as_, result(), float_rules());
    if (inst.op == Op::float_control) return as_.access(Form::ldrh, result(), CONTROL(soft_floats.control));
    const Register operand = use(inst.args[0]);
    // Writing FPSR or FPCR is slow, and mostly nothing changes.
    if (inst.op == Op::set_float_flags) {
        read_float_flags(as_, x16, float_rules());
        as_.emit(Form::cmp, w, x16, operand);
        return on_rare(Flag::NotEqual, [this, operand] {
            as_.access(Form::strb, operand, CONTROL(soft_floats.flags));
            as_.emit(Form::write_fpsr, zero);
        });
    }
    as_.access(Form::ldrh, x16, CONTROL(soft_floats.control));
    as_.emit(Form::cmp, w, x16, operand);
    on_rare(Flag::NotEqual, [this, operand] {
        as_.access(Form::strh, operand, CONTROL(soft_floats.control));
        as_.copy(x16, operand);
        control_to_fpcr(as_, x16, float_rules());
        as_.emit(Form::write_fpcr, x16);
    });
}

}  // namespace transom::host::aarch64
