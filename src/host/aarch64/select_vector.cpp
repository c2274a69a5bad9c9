// The integer vector operations that compute. A result may share an operand's register, so it is written last.
#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using ir::Lane;
using ir::Op;

namespace {

// As an instruction's size operand.
unsigned size_field(const ir::Inst& inst) { return static_cast<u8>(as_integer(lane_of(inst))); }
constexpr unsigned widest = 3;

struct DirectForm {
    Op op;
    Form form;
    bool has_widest;
};

constexpr DirectForm direct_forms[] = {
    {Op::vadd, Form::vadd, true},
    {Op::vsub, Form::vsub, true},
    {Op::vadd_saturate_signed, Form::vsqadd, true},
    {Op::vadd_saturate_unsigned, Form::vuqadd, true},
    {Op::vsub_saturate_signed, Form::vsqsub, true},
    {Op::vsub_saturate_unsigned, Form::vuqsub, true},
    {Op::vmul, Form::vmul, false},
    {Op::vaverage, Form::vurhadd, false},
    {Op::vmin_signed, Form::vsmin, false},
    {Op::vmin_unsigned, Form::vumin, false},
    {Op::vmax_signed, Form::vsmax, false},
    {Op::vmax_unsigned, Form::vumax, false},
    {Op::vabs, Form::vabs, true},
    {Op::vequal, Form::vcmeq, true},
    {Op::vgreater, Form::vcmgt, true},
    {Op::vgreater_unsigned, Form::vcmhi, true},
    {Op::vdistance_unsigned, Form::vuabd, false},
    {Op::vadd_pairs, Form::vaddp, true},
    {Op::vmax_pairs_unsigned, Form::vumaxp, false},
    {Op::vadd_pairs_widen_unsigned, Form::vuaddlp, false},
    {Op::vmul_long_signed, Form::vsmull, false},
    {Op::vmul_long_unsigned, Form::vumull, false},
    {Op::vunzip_even, Form::vuzp1, true},
    {Op::vunzip_odd, Form::vuzp2, true},
    {Op::vinterleave_low, Form::vzip1, true},
    {Op::vinterleave_high, Form::vzip2, true},
};

const DirectForm* direct_form_of(Op op) {
    const DirectForm* const found = std::ranges::find(direct_forms, op, &DirectForm::op);
    return found == std::end(direct_forms) ? nullptr : found;
}

}  // namespace

bool Selector::has_code_for(const ir::Function&, const ir::Inst& inst) const {
    if (inst.type == ir::Type::V256 || is_in(inst.op, ir::Family::Memory)) return false;
    const unsigned size = size_field(inst);
    if (const DirectForm* const direct = direct_form_of(inst.op)) return size != widest || direct->has_widest;
    switch (inst.op) {
        case Op::vmul_fraction: return size == 1;
        case Op::vmul_high_signed:
        case Op::vmul_high_unsigned:
        case Op::vmul_even_signed:
        case Op::vmul_even_unsigned:
        case Op::vdot_pairs:
        case Op::vapply_sign:
        case Op::vpermute: return size != widest;
        case Op::vaes:
        case Op::vmul_carryless: return as_.features.aes;
        // The search for any of a set of bytes, which C libraries use, is quicker as a loop.
        case Op::vmatch_strings: {
            using namespace ir::string_match;
            return (inst.immediate & (wide | kind_mask | has_lengths)) == any;
        }
        default: using enum ir::Family; return is_in(inst.op, VectorShift, VectorMove, VectorResize, VectorToInteger);
    }
}

bool Selector::select_vector(const ir::Inst& inst) {
    using enum ir::Family;
    if (is_in(inst.op, FloatArithmetic, VectorFloat)) return select_float_arithmetic(inst);
    if (!has_code_for(*function_, inst)) return false;
    if (const DirectForm* const direct = direct_form_of(inst.op)) {
        const auto [a, b, c, d] = use_all(inst);
        as_.emit(direct->form, size_field(inst), result(), a, b);
        flags_ = flags_before_;
        return true;
    }
    switch (family_of(inst.op)) {
        case VectorShift: select_vector_shift(inst); break;
        case VectorMove: select_rearrangement(inst); break;
        case VectorResize: select_vector_resize(inst); break;
        case VectorToInteger: select_vector_to_integer(inst); break;
        case VectorSpecial:
            inst.op == Op::vmatch_strings ? select_string_match(inst) : select_vector_crypto(inst);
            break;
        default: select_vector_product(inst); break;
    }
    return true;
}

void Selector::select_vector_shift(const ir::Inst& inst) {
    const unsigned size = size_field(inst);
    const unsigned bits = 8 << size;
    const bool is_each = is_among(inst.op, {Op::vshl_each, Op::vshr_each, Op::vsar_each});
    const unsigned kind =
        position_among(inst.op, {Op::vshl, Op::vshr, Op::vsar, Op::vshl_each, Op::vshr_each, Op::vsar_each}) % 3;
    const auto shift = static_cast<Shift>(kind);
    const Register a = use(inst.args[0]);
    if (const auto number = constant_of(inst.args[1])) {
        const u64 count = std::min<u64>(*number, bits);
        const Register to = result();
        if (count == 0) return as_.copy(to, a);
        if (count == bits && shift == Shift::Left) return as_.emit(Form::vzero, to);
        return as_.emit(Form::vshl + (4 * kind + size), to, a, count);
    }
    // The host reads only a count's low byte, as signed, and shifts right by a negative one.
    const Register count = use(inst.args[1]);
    const Register to = result();
    as_.load_constant(x16, bits);
    if (!is_each) {
        as_.emit(Form::cmp, x, count, x16);
        as_.emit(Form::csel, x, x16, count, x16, Flag::Below);
    }
    as_.emit(Form::vdup_general, 1 << size, is_each ? v30 : v31, x16);
    if (is_each) {
        as_.emit(Form::vcmhi, size, v31, v30, count);
        as_.emit(Form::vbsl, v31, count, v30);
    }
    if (shift != Shift::Left) as_.emit(Form::vneg, size, v31, v31);
    as_.emit(shift == Shift::RightSigned ? Form::vsshl : Form::vushl, size, to, a, v31);
}

void Selector::select_vector_product(const ir::Inst& inst) {
    const unsigned size = size_field(inst);
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    const Form multiply =
        inst.op == Op::vmul_high_unsigned || inst.op == Op::vmul_even_unsigned ? Form::vumull : Form::vsmull;
    const unsigned bits = 8 << size;
    switch (inst.op) {
        case Op::vapply_sign:
            as_.emit(Form::vnegative, size, v30, b);
            as_.emit(Form::vpositive, size, v31, b);
            as_.emit(Form::vsub, size, v31, v30, v31);
            return as_.emit(Form::vmul, size, to, a, v31);
        case Op::vmul_even_signed:
        case Op::vmul_even_unsigned:
            as_.emit(Form::vxtn, size, v30, a);
            as_.emit(Form::vxtn, size, v31, b);
            return as_.emit(multiply, size, to, v30, v31);
        default: break;
    }
    as_.emit(multiply, size, v30, a, b);
    as_.emit(multiply + 1, size, v31, a, b);
    if (inst.op == Op::vmul_fraction) {
        as_.emit(Form::vrshrn, to, v30, bits - 1);
        as_.emit(Form::vrshrn2, to, v31, bits - 1);
    } else {
        inst.op == Op::vdot_pairs ? as_.emit(Form::vaddp, size + 1, to, v30, v31)
                                  : as_.emit(Form::vuzp2, size, to, v30, v31);
    }
}

void Selector::select_vector_resize(const ir::Inst& inst) {
    const unsigned size = size_field(inst);
    auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    if (is_among(inst.op, {Op::vextend_signed, Op::vextend_unsigned})) {
        for (unsigned bytes = 1 << size; bytes < size_of(static_cast<Lane>(inst.immediate)); bytes *= 2) {
            as_.emit(inst.op == Op::vextend_signed ? Form::vsxtl : Form::vuxtl, bytes, to, std::exchange(a, to));
        }
        return;
    }
    const Form form = inst.op == Op::vnarrow_signed ? Form::vsqxtn : Form::vsqxtun;
    if (to == b) as_.copy(v31, std::exchange(b, v31));
    as_.emit(form, size - 1, to, a);
    as_.emit(form + 1, size - 1, to, b);
}

void Selector::select_vector_to_integer(const ir::Inst& inst) {
    const unsigned size = size_field(inst);
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    if (inst.op == Op::vextract) return as_.emit(Form::vumov + size, to, a, inst.immediate);
    if (inst.op == Op::vtest) {
        as_.emit(Form::vand, v31, a, b);
        as_.emit(Form::vumaxp, Lane::I32, v31, v31, v31);
        as_.emit(Form::fmov_to_x, x16, v31);
        as_.emit(Form::cmp_immediate, x, x16, 0);
        return as_.set_if(Flag::NotEqual, to);
    }
    write_signs(size, to, a);
}

// Each step joins the signs of two neighbours in the low byte of the lane that covers both.
void Selector::write_signs(unsigned size, Register to, Register from) {
    as_.emit(Form::vushr + size, v31, from, (8 << size) - 1);
    unsigned joined = 1;
    for (unsigned wide = size + 1; wide <= widest; ++wide, joined *= 2) {
        as_.emit(Form::vusra + wide, v31, v31, (4 << wide) - joined);
    }
    as_.emit(Form::vumov, to, v31, 0);
    as_.emit(Form::vumov, x16, v31, 8);
    as_.emit(Form::orr, w, to, to, x16, Shift::Left, joined);
}

void Selector::select_string_match(const ir::Inst& inst) {
    using namespace ir::string_match;
    const auto [set, text, c, d] = use_all(inst);
    const Register to = result();
    constexpr Register nothing = v27, found = v28, rest = v29, equal = v30;
    as_.emit(Form::vzero, nothing);
    as_.emit(Form::vzero, found);
    as_.copy(rest, set);
    const u32 next = as_.offset();
    as_.emit(Form::vdup, equal, rest, 0);
    as_.emit(Form::vext, rest, rest, nothing, 1);
    as_.emit(Form::vumov, x16, equal, 0);
    as_.emit(Form::vcmeq, Lane::I8, equal, equal, text);
    as_.emit(Form::vorr, found, found, equal);
    as_.bind(as_.skip_if(!Test::is_zero(w, x16)), next);

    // The last round has found the text's zeros, and only what comes before the first counts.
    write_signs(0, to, found);
    write_signs(0, x17, equal);
    as_.add_constant(w, x16, x17, -1);
    as_.emit(Form::bic, w, x16, x16, x17);
    as_.emit(Form::and_, w, to, to, x16);
    if (!(inst.immediate & ir::string_match::negate)) return;
    inst.immediate& negate_only_valid ? as_.emit(Form::eor, w, to, to, x16) : as_.emit(Form::orn, w, to, zero, to);
    as_.extend(to, to, 16, false);
}

void Selector::select_vector_crypto(const ir::Inst& inst) {
    auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    if (inst.op == Op::vmul_carryless) {
        if (inst.immediate & 0x01) as_.emit(Form::vdup_d, v30, std::exchange(a, v30), 1);
        if (inst.immediate & 0x10) as_.emit(Form::vdup_d, v31, std::exchange(b, v31), 1);
        return as_.emit(Form::vpmull, to, a, b);
    }
    // The host's round begins by adding its key, so it gets zero.
    const auto step = static_cast<ir::AesStep>(inst.immediate);
    if (step == ir::AesStep::UnmixColumns) return as_.emit(Form::aesimc, to, a);
    const bool decrypts = step >= ir::AesStep::Decrypt;
    as_.emit(Form::vzero, v31);
    as_.emit(Form::aese + decrypts, v31, a);
    if (step == ir::AesStep::Encrypt || step == ir::AesStep::Decrypt) as_.emit(Form::aesmc + decrypts, v31, v31);
    as_.emit(Form::veor, to, v31, b);
}

}  // namespace transom::host::aarch64
