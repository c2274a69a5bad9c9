// Floating point on vectors, and on the low lane of one. The host's instructions follow sse_float_rules.
#include "host/x86_64/vector_selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Op;

namespace {

// The immediate of roundps and its kin.
u8 rounding_control(ir::FloatOptions options) { return rounding_field(options.rounding) | (options.signaling ? 0 : 8); }

// Among the first four predicates, less and less-or-equal signal. Bit 2 negates a predicate, bit 3 only its answer for
// NaNs, and bit 4 whether it signals.
u8 predicate_for(unsigned orders, bool signaling) {
    using namespace ir::float_order;
    const bool is_negated = orders & greater;
    if (is_negated) orders ^= all;
    const u8 basic = orders & less ? (orders & equal ? 2 : 1) : orders & equal ? 0 : 3;
    const bool differs_for_nans = ((orders & unordered) != 0) != (basic == 3);
    return basic | is_negated << 2 | differs_for_nans << 3 | (signaling != ((orders & less) != 0)) << 4;
}

bool truncates(const ir::Inst& inst) {
    return inst.op == Op::vfloat_to_int && inst.float_options().rounding == Rounding::TowardZero;
}

std::optional<VectorForm> scalar_form(Op op, bool is_single) {
#define EITHER(single, twice) (is_single ? VECTOR_FORM(single) : VECTOR_FORM(twice))
    switch (op) {
        case Op::fadd: return EITHER(addss, addsd);
        case Op::fsub: return EITHER(subss, subsd);
        case Op::fmul: return EITHER(mulss, mulsd);
        case Op::fdiv: return EITHER(divss, divsd);
        case Op::fmin: return EITHER(minss, minsd);
        case Op::fmax: return EITHER(maxss, maxsd);
        case Op::fsqrt: return EITHER(sqrtss, sqrtsd);
        case Op::fconvert: return EITHER(cvtsd2ss, cvtss2sd);
        case Op::vreciprocal_estimate: return VECTOR_FORM(rcpss);
        case Op::vreciprocal_root_estimate: return VECTOR_FORM(rsqrtss);
        default: return std::nullopt;
    }
#undef EITHER
}

}  // namespace

bool VectorSelector::has_float_code_for(const ir::Inst& inst, const Features& features) {
    const ir::FloatOptions options = inst.float_options();
    if (!is_vector(inst.type)) return false;
    const ir::Inst part = has(inst.op, ir::LowLane) ? scalar_part(inst) : inst;
    const bool names_rounding = part.op == Op::fround || part.op == Op::vfloat_to_half || truncates(part);
    if (options.rounding == Rounding::NearestAway || (options.rounding != Rounding::Current && !names_rounding)) {
        return false;
    }
    switch (part.op) {
        case Op::vfcompare: return features.avx || predicate_for(part.immediate, options.signaling) < 8;
        // A scalar one takes the upper lanes from one of its operands.
        case Op::fma:
        case Op::vfma_alternating: return features.fma && std::ranges::count(part.args, inst.args[0]) != 0;
        case Op::vfloat_to_half:
        case Op::vhalf_to_float: return features.f16c;
        default: return true;
    }
}

void VectorSelector::floating() {
    const ir::Inst part = has(inst_.op, ir::LowLane) ? scalar_part(inst_) : inst_;
    switch (part.op) {
        case Op::vfcompare: return compare(part);
        case Op::fma:
        case Op::vfma_alternating: return fused(part);
        case Op::fround: return round();
        case Op::vfloat_to_half:
        case Op::vhalf_to_float: {
            const auto [to, a] = unary(inst_.args[0]);
            return part.op == Op::vhalf_to_float ? as_.vcvtph2ps(to, a)
                                                 : as_.vcvtps2ph(to, a, rounding_field(inst_.float_options().rounding));
        }
        default: break;
    }
    if (!truncates(part)) return has(inst_.op, ir::LowLane) ? scalar(part) : single_instruction();
    const auto [to, a] = unary(inst_.args[0]);
    lane_ == Lane::F32 ? SSE_OR_AVX(as_, cvttps2dq, to, a) : SSE_OR_AVX(as_, cvttpd2dq, to, a);
}

// The instructions take the upper lanes from their first operand.
void VectorSelector::scalar(const ir::Inst& part) {
    const auto form = scalar_form(part.op, lane_ == Lane::F32);
    const Value upper = inst_.args[0];
    const auto [to, a, b] = binary(upper, part.args[1] ? part.args[1] : part.args[0]);
    as_.vector(*form, to, a, part.args[1] ? take_back_load(b) : b);
}

void VectorSelector::compare(const ir::Inst& part) {
    const u8 predicate = predicate_for(part.immediate, part.float_options().signaling);
    const auto [to, a, b] = binary(part.args[0], part.args[1]);
    if (has(inst_.op, ir::LowLane)) {
        lane_ == Lane::F32 ? WITH_IMMEDIATE(as_, cmpss, to, a, b, predicate)
                           : WITH_IMMEDIATE(as_, cmpsd, to, a, b, predicate);
    } else {
        lane_ == Lane::F32 ? WITH_IMMEDIATE(as_, cmpps, to, a, b, predicate)
                           : WITH_IMMEDIATE(as_, cmppd, to, a, b, predicate);
    }
}

void VectorSelector::round() {
    const u8 control = rounding_control(inst_.float_options());
    if (has(inst_.op, ir::LowLane)) {
        const auto [to, a, b] = binary(inst_.args[0], inst_.args[1]);
        return lane_ == Lane::F32 ? WITH_IMMEDIATE(as_, roundss, to, a, b, control)
                                  : WITH_IMMEDIATE(as_, roundsd, to, a, b, control);
    }
    const auto [to, a] = unary(inst_.args[0]);
    lane_ == Lane::F32 ? SSE_OR_AVX(as_, roundps, to, a, control) : SSE_OR_AVX(as_, roundpd, to, a, control);
}

// There is an instruction for overwriting each of the three operands. The scalar ones keep that operand's upper lanes.
void VectorSelector::fused(const ir::Inst& part) {
    const auto [factor, multiplier, addend, unused] = part.args;
    const bool is_scalar = has(inst_.op, ir::LowLane);
    const auto is_spent = [&](Value value) {
        return is_scalar ? value == inst_.args[0]
                         : selector_.allocator_.dies_here(value) && value != selector_.loaded_.value;
    };
    struct Order {
        Value overwritten, second, third;
        u8 opcode;
    };
    const Order order = is_spent(addend)       ? Order{addend, factor, multiplier, 0xb0}
                        : is_spent(multiplier) ? Order{multiplier, factor, addend, 0xa0}
                                               : Order{factor, addend, multiplier, 0x90};

    use_anywhere(order.overwritten);
    const auto [to, second, last] = binary(order.second, order.third);
    const Source start = source(order.overwritten);
    const Xmm work = !start.is(to) && (to == second || last.is(to)) ? scratch() : to;
    as_.copy(work, start);
    const Source third = take_back_load(last);

    // The opcodes count up through the negations, where Xbyak has 72 methods.
    const bool subtracts = part.immediate & ir::fma_negate::addend;
    const bool negates = part.immediate & ir::fma_negate::product;
    const u8 kind = part.op == Op::vfma_alternating ? 6 + subtracts : 8 + 4 * negates + 2 * subtracts + is_scalar;
    const u32 start_of_code = as_.offset();
    if (is_scalar) {
        lane_ == Lane::F32 ? as_.vfmadd132ss(work, second, third) : as_.vfmadd132sd(work, second, third);
    } else {
        lane_ == Lane::F32 ? as_.vfmadd132ps(work, second, third) : as_.vfmadd132pd(work, second, third);
    }
    constexpr u8 address_size_prefix = 0x67, evex = 0x62;
    const u32 vex_at = start_of_code + (as_.getCode()[start_of_code] == address_size_prefix);
    as_.rewrite(vex_at + (as_.getCode()[vex_at] == evex ? 4 : 3), order.opcode | kind, 1);
    as_.copy(to, work);
}

}  // namespace transom::host::x86_64
