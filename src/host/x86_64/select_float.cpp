// Scalar floating point. The host's instructions follow NanRule::Propagate as they are; for the other rules, the cases
// in which they differ are caught and sent out of line.
#include "host/x86_64/selector.h"
#include "support/bits.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::IntegerKind;
using ir::NanRule;
using ir::Op;
using ir::Type;

namespace {

constexpr u32 mxcsr_flags = 0x3f;

bool is_wide(IntegerKind kind) { return kind == IntegerKind::Signed64 || kind == IntegerKind::Unsigned64; }
bool is_unsigned(IntegerKind kind) { return kind == IntegerKind::Unsigned32 || kind == IntegerKind::Unsigned64; }

// Arithmetic follows the current mode alone; rounding to an integer can name any but one. Conversions are mostly exact.
bool host_can_round(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    if (!has(inst.op, ir::RaisesFlags) || options.rounding == Rounding::Current) return true;
    if (inst.op == Op::fround || inst.op == Op::float_to_int) return options.rounding != Rounding::NearestAway;
    return inst.op == Op::int_to_float || (inst.op == Op::fconvert && inst.type == Type::F64);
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
            if (options.nans == NanRule::Canonical) return false;
            const Xmm value = use_vector(inst.args[0]);
            round_float(inst.type, vector_result(), value, options.rounding, options.signaling);
            break;
        }
        case Op::fcompare: select_float_compare(inst); break;
        case Op::fsignal: order_floats(inst); break;
        case Op::frelation: select_relation(inst); break;
        case Op::float_to_int:
            if (options.nans == NanRule::Propagate && is_unsigned(options.integer)) return false;
            select_float_to_int(inst);
            break;
        case Op::int_to_float: select_int_to_float(inst); break;
        case Op::canonicalize:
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
    as_.vector(form, to, first, vector_source(second, inst.type));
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
    if (inst.float_options().nans != NanRule::Propagate) {
        // The host does not find 0 * infinity + NaN invalid. Any NaN can stand for the addend that is gone.
        compare_floats(inst.type, false, sum, sum);
        ir::Inst product = inst;
        product.args[2] = ir::no_value;
        on_rare(Flag::Parity,
                [this, sum, evaluate = evaluation(product, codegen::first_vector_register + to.getIdx())] {
                    store_vector(ptr[CONTROL(as_, operands) + 2 * sizeof(u128)], sum, Type::V128);
                    evaluate();
                });
    }
    as_.copy(to, sum);
}

void Selector::select_minimum(const ir::Inst& inst) {
    const bool is_minimum = inst.op == Op::fmin;
    const VectorForm single = is_minimum ? VECTOR_FORM(minss) : VECTOR_FORM(maxss);
    const VectorForm twice = is_minimum ? VECTOR_FORM(minsd) : VECTOR_FORM(maxsd);
    if (inst.float_options().nans == NanRule::Propagate) return select_float_binary(inst, single, twice);

    const Xmm a = use_vector(inst.args[0]);
    const Xmm b = use_vector(inst.args[1]);
    const Xmm to = vector_result();
    compare_floats(inst.type, false, a, b);
    evaluate_if(Flag::Parity, inst, to);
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
    switch (branch.condition()) {
        case ir::Condition::Equal: return Flag::Equal;
        case ir::Condition::NotEqual: return Flag::NotEqual;
        case ir::Condition::Below: return Flag::Below;
        case ir::Condition::AboveEqual: return Flag::AboveEqual;
        case ir::Condition::BelowEqual: return Flag::BelowEqual;
        case ir::Condition::Above: return Flag::Above;
        case ir::Condition::AnyBits: return Flag::Parity;
        default: return Flag::NoParity;
    }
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

void Selector::select_float_to_int(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    const bool is_single = inst.type == Type::F32;
    const Xmm value = use_vector(inst.args[0]);
    const Reg64 whole = result();
    const bool as_wide = is_wide(options.integer) || is_unsigned(options.integer);
    const auto to = sized(whole, as_wide ? Type::I64 : Type::I32);

    if (is_unsigned(options.integer)) {
        // As integers, the floats from +0 up to a limit are those that a signed conversion gets right.
        const u64 limit = is_wide(options.integer)
                              ? (is_single ? std::bit_cast<u32>(0x1p63F) : std::bit_cast<u64>(0x1p63))
                          : is_single ? std::bit_cast<u32>(0x1p32F)
                                      : std::bit_cast<u64>(0x1p32 - 1);
        is_single ? SSE_OR_AVX(as_, movd, eax, value) : SSE_OR_AVX(as_, movq, rax, value);
        as_.cmp(rax, as_.literal(limit));
        evaluate_if(Flag::AboveEqual, inst, whole);
    }
    const bool rounds_first = options.rounding != Rounding::Current && options.rounding != Rounding::TowardZero;
    if (rounds_first) round_float(inst.type, xmm15, value, options.rounding, false);
    const Xmm from = rounds_first ? xmm15 : value;
    const auto convert = [&](const auto& into) {
        if (options.rounding == Rounding::Current) {
            return is_single ? SSE_OR_AVX(as_, cvtss2si, into, from) : SSE_OR_AVX(as_, cvtsd2si, into, from);
        }
        is_single ? SSE_OR_AVX(as_, cvttss2si, into, from) : SSE_OR_AVX(as_, cvttsd2si, into, from);
    };
    as_wide ? convert(whole) : convert(whole.cvt32());
    if (!is_unsigned(options.integer) && (options.nans != NanRule::Propagate || rounds_first)) {
        as_.cmp(to, 1);  // Overflows for the lowest integer, which is also the host's answer when there is none.
        evaluate_if(Flag::Overflow, inst, whole);
    }
    // An invalid conversion is not inexact as well, so this had to wait.
    if (rounds_first) round_float(inst.type, xmm15, value, options.rounding, true);
}

void Selector::select_int_to_float(const ir::Inst& inst) {
    const IntegerKind kind = inst.float_options().integer;
    const Reg64 integer = use(inst.args[0]);
    const Xmm to = vector_result();
    if (inst.float_options().rounding != Rounding::Current && (inst.type == Type::F32 || is_wide(kind))) {
        // Only a number with no more bits than the significand is sure to need no rounding.
        extend(rax, integer.changeBit(is_wide(kind) ? 64 : 32), is_wide(kind) ? 64 : 32, !is_unsigned(kind), Type::I64);
        as_.sar(rax, inst.type == Type::F32 ? 24 : 53);
        as_.inc(rax);
        as_.cmp(rax, 1);
        evaluate_if(Flag::Above, inst, to);
    }
    if (kind == IntegerKind::Unsigned32) as_.mov(eax, integer.cvt32());
    if (kind == IntegerKind::Unsigned64) {
        as_.test(integer, integer);
        evaluate_if(Flag::Sign, inst, to);
    }
    const auto from =
        sized(kind == IntegerKind::Unsigned32 ? rax : integer, kind == IntegerKind::Signed32 ? Type::I32 : Type::I64);
    as_.vector(VECTOR_FORM(xorps), to, to, to);  // The conversion would wait for the old contents.
    if (as_.features.avx) return inst.type == Type::F32 ? as_.vcvtsi2ss(to, to, from) : as_.vcvtsi2sd(to, to, from);
    inst.type == Type::F32 ? as_.cvtsi2ss(to, from) : as_.cvtsi2sd(to, from);
}

void Selector::select_nan_repair(const ir::Inst& inst) {
    const Xmm value = use_vector(inst.args[0]);
    const Xmm to = vector_result();
    const u64 nan = inst.type == Type::F32 ? ir::canonical_nan_32 : ir::canonical_nan_64;
    if (inst.op == Op::canonicalize) {
        compare_floats(inst.type, false, value, value);
    } else {
        SSE_OR_AVX(as_, ptest, value, as_.literal(ir::nan_box_bits));
    }
    on_rare(inst.op == Op::canonicalize ? Flag::Parity : Flag::AboveEqual,
            [=, this] { as_.copy(to, as_.literal(nan)); });
    as_.copy(to, value);
}

void Selector::select_float_state(const ir::Inst& inst) {
    const Xbyak::Address mxcsr = dword[CONTROL(as_, host_float_state)];
    const Xbyak::Address soft_flags = byte[CONTROL(as_, soft_floats.flags)];
    const bool reads = inst.op == Op::float_flags;
    if (inst.args[1]) use_vector(inst.args[1]);
    use_anywhere(inst);
    const Reg64 work = reads ? result() : Reg64(allocator_.temporary(false));
    const auto table = [&](u32 offset) {
        as_.lea(rax, ptr[as_.at_distance(offset)]);
        as_.relocate_last(codegen::Relocation::Kind::Runtime);
        return rax;
    };
    std::optional<u32> if_ordered;
    if (inst.args[1]) {
        compare_floats(inst.type, false, vector_register(where(inst.args[1]).index), vector_source(inst.args[2]));
        if_ordered = as_.jump_later(Flag::NoParity);
    }
    SSE_OR_AVX(as_, stmxcsr, mxcsr);
    if (reads) {
        as_.mov(work.cvt32(), mxcsr);
        as_.and_(work.cvt32(), mxcsr_flags);
        as_.movzx(work.cvt32(), byte[table(tables_.flags_from_host) + work]);
        return as_.or_(work.cvt8(), soft_flags);
    }
    copy(work, inst.args[0]);
    as_.and_(work.cvt32(), mxcsr_flags);
    if (inst.op == Op::keep_float_flags) {
        as_.and_(soft_flags, work.cvt8());
        as_.movzx(eax, byte[table(tables_.flags_to_host) + work]);
        as_.xor_(eax, mxcsr_flags);
        as_.and_(eax, mxcsr);
    } else {
        as_.mov(byte[CONTROL(as_, soft_floats.control)], work.cvt8());
        as_.mov(eax, dword[table(tables_.control_to_host) + work * 4]);
        as_.xor_(eax, mxcsr);
        as_.and_(eax, ~mxcsr_flags);
    }
    // eax has the bits to flip. Loading MXCSR is slow, and mostly there are none.
    on_rare(Flag::NotEqual, [this, mxcsr] {
        as_.xor_(mxcsr, eax);
        SSE_OR_AVX(as_, ldmxcsr, mxcsr);
    });
    if (if_ordered) as_.bind(*if_ordered, as_.offset());
}

}  // namespace transom::host::x86_64
