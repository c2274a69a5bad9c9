// Conversions between floats and integers. The host converts signed integers alone, cannot round ties away from zero,
// and answers an invalid conversion with the lowest integer.
#include "host/x86_64/selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::IntegerKind;
using ir::Type;

namespace {

void convert(Assembler& as, Type type, bool truncates, const auto& to, const Xbyak::Xmm& from) {
    if (truncates) return type == Type::F32 ? SSE_OR_AVX(as, cvttss2si, to, from) : SSE_OR_AVX(as, cvttsd2si, to, from);
    type == Type::F32 ? SSE_OR_AVX(as, cvtss2si, to, from) : SSE_OR_AVX(as, cvtsd2si, to, from);
}

// As integers, the floats from +0 up are in order, and negative ones lie above them all.
void compare_bits(Assembler& as, Type type, const Xbyak::Xmm& value, u64 limit, bool ignores_sign) {
    type == Type::F32 ? SSE_OR_AVX(as, movd, eax, value) : SSE_OR_AVX(as, movq, rax, value);
    if (ignores_sign) as.btr(rax, bits_in(type) - 1);
    as.cmp(rax, as.literal(limit));
}

}  // namespace

bool Selector::select_float_to_int(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    const bool saturates = float_rules().invalid_integer != FloatRules::InvalidInteger::LowestSigned;
    const bool is_away = options.rounding == Rounding::NearestAway;
    const bool rounds_first = options.rounding != Rounding::Current && options.rounding != Rounding::TowardZero;
    // Its several steps would report a denormal operand.
    if (is_away && float_rules().denormals == FloatRules::Denormals::Reported) return false;
    const Xmm value = use_vector(inst.args[0]);
    const Reg64 whole = result();
    if (is_away) {
        convert_away_from_zero(inst, whole, value);
        return true;
    }
    const auto to = sized(whole, options.integer == IntegerKind::Signed32 ? Type::I32 : Type::I64);
    if (is_unsigned(options.integer)) {
        // A double just below 2^32 may round up to it.
        const u64 margin = inst.type == Type::F64 && !is_wide(options.integer) ? u64{1} << 21 : 0;
        compare_bits(as_, inst.type, value, power_of_two(inst.type, is_wide(options.integer) ? 63 : 32) - margin,
                     false);
        correct_integer_if(Flag::AboveEqual, inst, whole, value, false);
    }
    if (rounds_first) round_float(inst.type, xmm15, value, options.rounding, false);
    const Xmm from = rounds_first ? xmm15 : value;
    const bool truncates = options.rounding != Rounding::Current;
    to.isREG(32) ? convert(as_, inst.type, truncates, whole.cvt32(), from)
                 : convert(as_, inst.type, truncates, whole, from);
    if (!is_unsigned(options.integer) && (saturates || rounds_first)) {
        as_.cmp(to, 1);  // Overflows for the lowest integer.
        correct_integer_if(Flag::Overflow, inst, whole, value, !rounds_first);
    }
    // An invalid conversion is not inexact as well, so this had to wait.
    if (rounds_first) round_float(inst.type, xmm15, value, options.rounding, true);
    return true;
}

// The answer is trunc(2x) - trunc(x), and these two are inexact just when it is.
void Selector::convert_away_from_zero(const ir::Inst& inst, const Reg64& to, const Xmm& value) {
    const IntegerKind kind = inst.float_options().integer;
    compare_bits(as_, inst.type, value, power_of_two(inst.type, is_wide(kind) ? 62 : 30), !is_unsigned(kind));
    correct_integer_if(Flag::AboveEqual, inst, to, value, false);
    as_.vector(inst.type == Type::F32 ? VECTOR_FORM(addss) : VECTOR_FORM(addsd), xmm15, value, value);
    convert(as_, inst.type, true, rax, value);
    convert(as_, inst.type, true, to, xmm15);
    is_wide(kind) ? as_.sub(to, rax) : as_.sub(to.cvt32(), eax);
}

// With `is_converted`, the host has raised the right flags, and has given the lowest integer.
void Selector::correct_integer_if(Flag flag, const ir::Inst& inst, const Reg64& to, const Xmm& value,
                                  bool is_converted) {
    on_rare(flag, [=, this, evaluate = evaluation(inst, to.getIdx())] {
        const IntegerKind kind = inst.float_options().integer;
        const auto saturate = [&] {
            either(Flag::Above, [&] { is_wide(kind) ? as_.not_(to) : as_.not_(to.cvt32()); }, [] {});
        };
        // The comparison would report a denormal operand, or trap where no side table expects it.
        if (float_rules().denormals == FloatRules::Denormals::Reported || inst.may_trap()) return evaluate();
        compare_floats(inst.type, true, value, as_.literal(0));
        const bool can_saturate =
            is_converted && float_rules().invalid_integer != FloatRules::InvalidInteger::LowestSigned;
        either(
            Flag::Parity, [&] { as_.mov(to, integer_for_nan(float_rules(), kind)); },
            [&] { can_saturate ? saturate() : evaluate(); });
    });
}

void Selector::select_int_to_float(const ir::Inst& inst) {
    const ir::FloatOptions options = inst.float_options();
    const IntegerKind kind = options.integer;
    const Reg64 integer = use(inst.args[0]);
    const Xmm to = vector_result();
    const auto convert_from = [this, to, type = inst.type](const Xbyak::Reg32e& from) {
        as_.vector(VECTOR_FORM(xorps), to, to, to);  // The conversion would wait for the old contents.
        if (as_.features.avx) return type == Type::F32 ? as_.vcvtsi2ss(to, to, from) : as_.vcvtsi2sd(to, to, from);
        type == Type::F32 ? as_.cvtsi2ss(to, from) : as_.cvtsi2sd(to, from);
    };
    const bool names_mode = options.rounding != Rounding::Current;
    if (names_mode && (inst.type == Type::F32 || is_wide(kind))) {
        // Only a number with no more bits than the significand is sure to need no rounding.
        extend(rax, integer.changeBit(is_wide(kind) ? 64 : 32), is_wide(kind) ? 64 : 32, !is_unsigned(kind), Type::I64);
        as_.sar(rax, inst.type == Type::F32 ? 24 : 53);
        if (!is_unsigned(kind)) as_.inc(rax);
        as_.cmp(rax, is_unsigned(kind) ? 0 : 1);
        evaluate_if(Flag::Above, inst, to);
    } else if (kind == IntegerKind::Unsigned64) {
        as_.test(integer, integer);
        on_rare(Flag::Sign, [=, this, type = inst.type] {
            // Half of it rounds alike, if the bit that is shifted out stays as the lowest.
            as_.mov(eax, integer.cvt32());
            as_.and_(eax, 1);
            as_.add(eax, eax);
            as_.or_(rax, integer);
            as_.shr(rax, 1);
            convert_from(rax);
            as_.vector(type == Type::F32 ? VECTOR_FORM(addss) : VECTOR_FORM(addsd), to, to, to);
        });
    }
    if (kind == IntegerKind::Unsigned32) as_.mov(eax, integer.cvt32());
    convert_from(
        sized(kind == IntegerKind::Unsigned32 ? rax : integer, kind == IntegerKind::Signed32 ? Type::I32 : Type::I64));
}

}  // namespace transom::host::x86_64
