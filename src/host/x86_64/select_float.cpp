// Scalar floating point. The host's instructions follow sse_float_rules; float_corrections.cpp adapts them to others.
#include "host/x86_64/selector.h"
#include "support/bits.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;
using ir::Type;

namespace {

// Arithmetic follows the current mode alone; rounding to an integral value can name any but one. Conversions are mostly
// exact.
bool host_can_round(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    if (!has(inst.op, ir::RaisesFlags) || options.rounding == Rounding::Current) return true;
    if (inst.op == Op::fround) return options.rounding != Rounding::NearestAway;
    return is_in(inst.op, ir::Family::FloatInteger) || (inst.op == Op::fconvert && inst.type == Type::F64);
}

bool is_one_instruction(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    if (!is_in(inst.op, ir::Family::FloatInteger)) return true;
    const bool truncates = inst.op == Op::float_to_int && options.rounding == Rounding::TowardZero;
    return !is_unsigned(options.integer) && (options.rounding == Rounding::Current || truncates);
}

Xbyak::Address canonical_nan(Assembler& as, Type type) {
    return as.literal(type == Type::F32 ? ir::canonical_nan_32 : ir::canonical_nan_64);
}

// to = a * b + to
void multiply_add(Assembler& as, const ir::Inst& inst, const Xbyak::Xmm& to, const Xbyak::Xmm& a,
                  const Xbyak::Operand& b) {
    const bool is_single = inst.type == Type::F32;
    switch (inst.immediate) {
        case 0: return is_single ? as.vfmadd231ss(to, a, b) : as.vfmadd231sd(to, a, b);
        case ir::fma_negate::product: return is_single ? as.vfnmadd231ss(to, a, b) : as.vfnmadd231sd(to, a, b);
        case ir::fma_negate::addend: return is_single ? as.vfmsub231ss(to, a, b) : as.vfmsub231sd(to, a, b);
        default: return is_single ? as.vfnmsub231ss(to, a, b) : as.vfnmsub231sd(to, a, b);
    }
}

}  // namespace

bool Selector::select_float(const ir::Inst& inst) {
    return needs_correction(inst) ? select_corrected(inst) : select_scalar_float(inst);
}

bool Selector::select_scalar_float(const ir::Inst& inst) {
    if (inst.may_trap() && !is_one_instruction(inst) && !function_->traps_in_doubt) return false;
    if (!host_can_round(inst)) return false;
    const ir::FloatOptions options = inst.float_options();
    const bool is_single = inst.type == Type::F32;
    switch (inst.op) {
        case Op::fadd: select_float_binary(inst, VECTOR_FORM(addss), VECTOR_FORM(addsd)); break;
        case Op::fsub: select_float_binary(inst, VECTOR_FORM(subss), VECTOR_FORM(subsd)); break;
        case Op::fmul: select_float_binary(inst, VECTOR_FORM(mulss), VECTOR_FORM(mulsd)); break;
        case Op::fdiv: select_float_binary(inst, VECTOR_FORM(divss), VECTOR_FORM(divsd)); break;
        case Op::fsqrt: select_float_binary(inst, VECTOR_FORM(sqrtss), VECTOR_FORM(sqrtsd)); break;
        case Op::fconvert: select_float_binary(inst, VECTOR_FORM(cvtsd2ss), VECTOR_FORM(cvtss2sd)); break;
        case Op::fmin:
        case Op::fmax: select_minimum(inst); break;
        case Op::fma:
            if (!as_.features.fma) return false;
            select_fma(inst);
            break;
        case Op::fround: {
            const Xmm value = use_vector(inst.args[0]);
            round_float(inst.type, vector_result(), value, options.rounding, options.signaling);
            break;
        }
        case Op::fcompare: select_float_compare(inst); break;
        case Op::fsignal: order_floats(inst); break;
        case Op::frelation: select_relation(inst); break;
        case Op::float_to_int: return select_float_to_int(inst);
        case Op::int_to_float: select_int_to_float(inst); break;
        case Op::canonicalize: is_vector(inst.type) ? select_canonical_lanes(inst) : select_nan_repair(inst); break;
        case Op::nan_unbox: select_nan_repair(inst); break;
        case Op::nan_box: {
            const Xmm value = use_vector(inst.args[0]);
            as_.vector(VECTOR_FORM(orps), vector_result(), value, as_.literal(ir::nan_box_bits));
            flags_ = flags_before_;
            break;
        }
        case Op::bits_of: {
            const Xmm value = use_vector(inst.args[0]);
            const Reg64 to = result();
            is_single ? SSE_OR_AVX(as_, movd, to.cvt32(), value) : SSE_OR_AVX(as_, movq, to, value);
            break;
        }
        case Op::from_bits: {
            const Reg64 bits = use(inst.args[0]);
            const Xmm to = vector_result();
            is_single ? SSE_OR_AVX(as_, movd, to, bits.cvt32()) : SSE_OR_AVX(as_, movq, to, bits);
            break;
        }
        case Op::fand:
        case Op::fior:
        case Op::fxor:
        case Op::fand_not: select_float_bitwise(inst); break;
        default: select_float_state(inst); break;
    }
    return true;
}

// Also serves operations with one operand, whose second form merges into a register.
void Selector::select_float_binary(const ir::Inst& inst, VectorForm single, VectorForm twice) {
    const ir::Value second = inst.args[1] ? inst.args[1] : inst.args[0];
    const Xmm first = use_vector(inst.args[0]);
    allocator_.use_anywhere(second);
    const Xmm to = vector_result();
    as_.vector(inst.type == Type::F32 ? single : twice, to, first, vector_source(second));
    flags_ = flags_before_;
}

void Selector::select_float_bitwise(const ir::Inst& inst) {
    const bool is_and_not = inst.op == Op::fand_not;
    const ir::Value second = inst.args[is_and_not ? 0 : 1];
    const Xmm first = sized(use_vector(inst.args[is_and_not ? 1 : 0]), inst.type);
    // These instructions read 16 bytes, which only a vector or a literal has in memory.
    if (is_vector(definition(second).type) || definition(second).op == Op::float_constant) {
        allocator_.use_anywhere(second);
    } else {
        use_vector(second);
    }
    const Xmm to = sized(vector_result(), inst.type);
    const VectorForm form = is_and_not            ? VECTOR_FORM(andnps)
                            : inst.op == Op::fand ? VECTOR_FORM(andps)
                            : inst.op == Op::fior ? VECTOR_FORM(orps)
                                                  : VECTOR_FORM(xorps);
    const Source in_place = vector_source(second, inst.type);
    as_.vector(form, to, first, is_vector(inst.type) ? take_back_load(second, size_of(inst.type), in_place) : in_place);
    flags_ = flags_before_;
}

void Selector::select_fma(const ir::Inst& inst) {
    const auto [a, b, addend, unused] = inst.args;
    const Xmm first = use_vector(a);
    use_anywhere(inst);
    const Xmm to = vector_result();
    const Source second = vector_source(b);
    // The factors outlast the sum, for the slow path.
    const Xmm sum = to == first || second.is(to) ? xmm15 : to;
    const Location sum_location = Location::in_register(codegen::first_vector_register + sum.getIdx());
    move(sum_location, where(addend), inst.type);
    multiply_add(as_, inst, sum, first, second);
    if (float_rules() != sse_float_rules && !needs_correction(inst)) {
        compare_floats(inst.type, false, sum, sum);
        on_rare(Flag::Parity, [=, this] {
            // The host does not find 0 * infinity + NaN invalid. Nothing else is, with an infinity of the product's
            // sign.
            const bool is_single = inst.type == Type::F32;
            const u64 nan = is_single ? ir::canonical_nan_32 : ir::canonical_nan_64;
            as_.vxorps(xmm15, first, second);
            as_.vandps(xmm15, xmm15, as_.literal(u64{1} << (bits_in(inst.type) - 1)));
            as_.vorps(xmm15, xmm15, as_.literal(nan & (nan - 1)));
            is_single ? as_.vfmadd231ss(xmm15, first, second) : as_.vfmadd231sd(xmm15, first, second);
            as_.copy(to, as_.literal(nan));
        });
    }
    as_.copy(to, sum);
}

void Selector::select_minimum(const ir::Inst& inst) {
    const bool is_minimum = inst.op == Op::fmin;
    const VectorForm single = is_minimum ? VECTOR_FORM(minss) : VECTOR_FORM(maxss);
    const VectorForm twice = is_minimum ? VECTOR_FORM(minsd) : VECTOR_FORM(maxsd);
    const FloatRules& rules = float_rules();
    if (rules.extremum == FloatRules::Extremum::SecondUnlessBeaten) return select_float_binary(inst, single, twice);

    const Xmm a = use_vector(inst.args[0]);
    const Xmm b = use_vector(inst.args[1]);
    const Xmm to = vector_result();
    compare_floats(inst.type, false, a, b);
    if (rules.extremum == FloatRules::Extremum::IgnoresNans && rules.has_canonical_nans() && !inst.immediate) {
        on_rare(Flag::Parity, [=, this, type = inst.type] {
            compare_floats(type, false, a, a);
            either(Flag::Parity, [&] { as_.copy(to, b); }, [&] { as_.copy(to, a); });
            compare_floats(type, false, to, to);
            either(Flag::Parity, [&] { as_.copy(to, canonical_nan(as_, type)); }, [] {});
        });
    } else {
        evaluate_if(Flag::Parity, inst, to);
    }
    // Equal operands may be zeros of either sign.
    on_rare(Flag::Equal, [=, this] { as_.vector(is_minimum ? VECTOR_FORM(orps) : VECTOR_FORM(andps), to, a, b); });
    as_.vector(inst.type == Type::F32 ? single : twice, to, a, b);
}

void Selector::compare_floats(Type type, bool signaling, const Xmm& a, const Source& b) {
    if (type == Type::F32) return signaling ? SSE_OR_AVX(as_, comiss, a, b) : SSE_OR_AVX(as_, ucomiss, a, b);
    signaling ? SSE_OR_AVX(as_, comisd, a, b) : SSE_OR_AVX(as_, ucomisd, a, b);
}

void Selector::select_float_compare(const ir::Inst& inst) {
    const auto condition = static_cast<ir::FloatCondition>(inst.immediate);
    // With the operands exchanged, "above" is false for a NaN.
    const bool exchanges = condition != ir::FloatCondition::Equal;
    const Xmm first = use_vector(inst.args[exchanges ? 1 : 0]);
    use_anywhere(inst);
    const Xbyak::Reg32 to = result().cvt32();
    compare_floats(inst.type, inst.float_options().signaling, first, vector_source(inst.args[exchanges ? 0 : 1]));
    if (exchanges) {
        const Flag holds = condition == ir::FloatCondition::Less ? Flag::Above : Flag::AboveEqual;
        as_.set_if(holds, al);
        as_.movzx(to, al);
        flags_ = {allocator_.current(), Type::I64, KnownFlags::Kind::Boolean, holds};
    } else {
        as_.set_if(Flag::NoParity, al);
        as_.set_if(Flag::Equal, to);
        as_.and_(al, to.cvt8());
        as_.movzx(to, al);
        flags_ = {allocator_.current(), Type::I64, KnownFlags::Kind::Boolean, Flag::NotEqual};
    }
}

// Leaves the order of the two operands in the host's flags.
void Selector::order_floats(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    const bool is_signal = inst.op == Op::fsignal;
    flags_ = {.value = a, .type = inst.type, .kind = KnownFlags::Kind::FloatOrder, .other = b};
    if (!is_signal && flags_before_.value == a && flags_before_.other == b && flags_before_.type == inst.type) return;
    const Xmm first = use_vector(a);
    allocator_.use_anywhere(b);
    compare_floats(inst.type, is_signal && inst.float_options().signaling, first, vector_source(b));
}

Flag Selector::test_floats(const ir::Inst& branch) {
    order_floats(branch);
    // By FloatTest.
    constexpr std::array flags{Flag::Equal,      Flag::NotEqual, Flag::Below,  Flag::AboveEqual,
                               Flag::BelowEqual, Flag::Above,    Flag::Parity, Flag::NoParity};
    return flags[static_cast<u8>(branch.float_test())];
}

void Selector::select_relation(const ir::Inst& inst) {
    constexpr int always_set = 2;
    order_floats(inst);
    const Reg64 to = result();
    as_.lahf();
    as_.movzx(eax, ah);
    as_.lea(to.cvt32(), ptr[rax - always_set]);
}

void Selector::round_float(Type type, const Xmm& to, const Xmm& from, Rounding rounding, bool raises_inexact) {
    const u8 control = rounding_field(rounding) | (raises_inexact ? 0 : 8);
    if (as_.features.avx)
        return type == Type::F32 ? as_.vroundss(to, from, from, control) : as_.vroundsd(to, from, from, control);
    type == Type::F32 ? as_.roundss(to, from, control) : as_.roundsd(to, from, control);
}

void Selector::select_nan_repair(const ir::Inst& inst) {
    const Xmm value = use_vector(inst.args[0]);
    const Xmm to = vector_result();
    const bool unboxes = inst.op == Op::nan_unbox;
    if (!unboxes && as_.features.avx) {
        // Without a branch, because NaNs in data come in any pattern.
        const bool is_single = inst.type == Type::F32;
        is_single ? as_.vcmpunordss(xmm15, value, value) : as_.vcmpunordsd(xmm15, value, value);
        as_.vblendvps(to, value, canonical_nan(as_, inst.type), xmm15);
        flags_ = flags_before_;
        return;
    }
    unboxes ? SSE_OR_AVX(as_, ptest, value, as_.literal(ir::nan_box_bits))
            : compare_floats(inst.type, false, value, value);
    on_rare(unboxes ? Flag::AboveEqual : Flag::Parity,
            [this, to, type = inst.type] { as_.copy(to, canonical_nan(as_, type)); });
    as_.copy(to, value);
}

}  // namespace transom::host::x86_64
