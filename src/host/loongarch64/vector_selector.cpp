// Vectors in LSX registers. A result may share its register with an operand, so it is written last.
#include "host/loongarch64/vector_selector.h"

#include "host/loongarch64/forms.h"

namespace transom::host::loongarch64 {
namespace {

using flagless::Form;
using flagless::link;
using flagless::Reg;
using flagless::scratch;
using flagless::zero;
using ir::Lane;
using ir::Op;
using ir::Type;

constexpr Reg x = flagless::float_scratch, y = x + 1, z = x + 2;

// An operation that is one instruction, in its form for bytes.
struct Direct {
    Op op;
    Form form;
    bool exchanges_operands = false;
};

constexpr Direct direct_forms[] = {
    {Op::vadd, form::vadd_b},
    {Op::vsub, form::vsub_b},
    {Op::vadd_saturate_signed, form::vsadd_b},
    {Op::vadd_saturate_unsigned, form::vsadd_bu},
    {Op::vsub_saturate_signed, form::vssub_b},
    {Op::vsub_saturate_unsigned, form::vssub_bu},
    {Op::vmul, form::vmul_b},
    {Op::vmul_high_signed, form::vmuh_b},
    {Op::vmul_high_unsigned, form::vmuh_bu},
    {Op::vaverage, form::vavgr_bu},
    {Op::vmin_signed, form::vmin_b},
    {Op::vmin_unsigned, form::vmin_bu},
    {Op::vmax_signed, form::vmax_b},
    {Op::vmax_unsigned, form::vmax_bu},
    {Op::vabs, form::vsigncov_b},
    {Op::vapply_sign, form::vsigncov_b, true},
    {Op::vequal, form::vseq_b},
    {Op::vgreater, form::vslt_b, true},
    {Op::vmul_even_signed, form::vmulwev_h_b},
    {Op::vmul_even_unsigned, form::vmulwev_h_bu},
    {Op::vunzip_even, form::vpickev_b, true},
    {Op::vinterleave_low, form::vilvl_b, true},
    {Op::vinterleave_high, form::vilvh_b, true},
};

bool is_sequence(Op op) {
    return is_among(op, {Op::vselect, Op::vselect_bits, Op::vdot_pairs, Op::vextend_signed, Op::vlookup,
                         Op::vinsert_low, Op::vinsert, Op::vextract, Op::vsigns, Op::vtest, Op::vsum_differences});
}

class VectorSelector final : public flagless::Selector {
public:
    using Selector::Selector;

    bool has_code_for(const ir::Function&, const ir::Inst& inst) const override {
        if (inst.type == Type::V256) return false;
        if (inst.op == Op::vnarrow_signed || inst.op == Op::vnarrow_unsigned) return size_of(lane_of(inst)) < 8;
        return std::ranges::count(direct_forms, inst.op, &Direct::op) != 0 || is_in(inst.op, ir::Family::VectorShift) ||
               is_sequence(inst.op) || inst.op == Op::vkeep_low;
    }

private:
    bool select_vector(const ir::Inst& inst) override {
        lane_ = lane_of(inst);
        if (has(inst.op, ir::Basic) && inst.float_options().rounding == Rounding::Current) {
            return take_operands(inst), select_arithmetic(inst), true;
        }
        for (const Direct& direct : direct_forms) {
            if (direct.op != inst.op) continue;
            take_operands(inst);
            emit(direct.form, to_, direct.exchanges_operands ? b_ : a_, direct.exchanges_operands ? a_ : b_);
            return true;
        }
        if (is_sequence(inst.op)) return take_operands(inst), select_sequence(inst), true;
        const bool is_wide = size_of(lane_) == 8;
        switch (inst.op) {
            case Op::fand: take_operands(inst), as_.emit(form::vand_v, to_, a_, b_); break;
            case Op::fior: take_operands(inst), as_.emit(form::vor_v, to_, a_, b_); break;
            case Op::fxor: take_operands(inst), as_.emit(form::vxor_v, to_, a_, b_); break;
            case Op::fand_not: take_operands(inst), as_.emit(form::vandn_v, to_, b_, a_); break;
            case Op::vshl:
            case Op::vshr:
            case Op::vsar: take_operands(inst), select_shift(inst); break;
            case Op::vshl_each:
            case Op::vshr_each:
            case Op::vsar_each: take_operands(inst), select_shift_each(inst); break;
            case Op::vnarrow_signed:
            case Op::vnarrow_unsigned:
                if (is_wide) return false;
                take_operands(inst), select_narrowing(inst);
                break;
            default:
                const auto map = flagless::byte_map_of(inst);
                if (!map) return Selector::select_vector(inst);
                take_operands(inst), select_rearrangement(*map);
        }
        return true;
    }

    void take_operands(const ir::Inst& inst) {
        const auto take = [this](ir::Value value) {
            return definition(value).gives_float() ? use_float(value) : use(value);
        };
        a_ = take(inst.args[0]);
        b_ = inst.args[1] ? take(inst.args[1]) : a_;
        c_ = inst.args[2] ? take(inst.args[2]) : a_;
        to_ = inst.gives_float() ? float_result() : result();
    }

    // Takes the form for bytes.
    void emit(Form bytes, i32 to, i32 a, i32 b = 0) { as_.emit(bytes + static_cast<u8>(as_integer(lane_)), to, a, b); }
    void clear(Reg reg) { as_.emit(form::vxor_v, reg, reg, reg); }
    void fill(Reg reg, u64 value) {
        as_.load_number(scratch, static_cast<i64>(value));
        emit(form::vreplgr2vr_b, reg, scratch);
    }

    void insert_low_lane(Reg to, Reg upper, Reg lane, Type type) override {
        lane_ = type == Type::F32 ? Lane::F32 : Lane::F64;
        replace_low_lane(to, upper, lane);
    }

    void replace_low_lane(Reg to, Reg upper, Reg lane) {
        if (to != upper && to == lane) as_.emit(form::vor_v, x, lane, lane), lane = x;
        if (to != upper) as_.emit(form::vor_v, to, upper, upper);
        emit(form::vextrins_b, to, lane, 0);
    }

    static Form shift_form(const ir::Inst& inst) {
        return form::vsll_b + 4 * (position_among(inst.op, {Op::vshl, Op::vshr, Op::vsar, Op::vshl_each, Op::vshr_each,
                                                            Op::vsar_each}) %
                                   3);
    }

    // The host takes counts modulo the width.
    void select_shift(const ir::Inst& inst) {
        const auto bits = static_cast<i32>(bits_in(lane_));
        const bool is_small = static_cast<u64>(constant_of(inst.args[1]).value_or(bits)) < bits_in(lane_);
        if (!is_small) as_.emit(form::sltui, link, b_, bits);
        if (!is_small) as_.emit(form::addi_d, link, link, -1);
        if (!is_small) as_.emit(form::or_, scratch, link, b_);
        emit(form::vreplgr2vr_b, x, is_small ? b_ : scratch);
        emit(shift_form(inst), to_, a_, x);
        if (is_small || inst.op == Op::vsar) return;
        emit(form::vreplgr2vr_b, x, link);
        as_.emit(form::vandn_v, to_, x, to_);
    }

    void select_shift_each(const ir::Inst& inst) {
        fill(x, bits_in(lane_) - 1);
        emit(form::vmin_bu, x, x, b_);
        if (inst.op != Op::vsar_each) emit(form::vseq_b, y, x, b_);
        emit(shift_form(inst), to_, a_, x);
        if (inst.op != Op::vsar_each) as_.emit(form::vand_v, to_, to_, y);
    }

    void select_narrowing(const ir::Inst& inst) {
        const bool is_unsigned = inst.op == Op::vnarrow_unsigned;
        const Form saturate = (size_of(lane_) == 2 ? form::vsat_h : form::vsat_w) + is_unsigned;
        if (is_unsigned) clear(z);
        for (const auto& [into, from] : {std::pair{x, a_}, {y, b_}}) {
            if (is_unsigned) emit(form::vmax_b, into, from, z);
            as_.emit(saturate, into, is_unsigned ? into : from, static_cast<i32>(bits_in(lane_) / 2 - 1));
        }
        emit(form::vpickev_b - 1, to_, y, x);
    }

    void select_sequence(const ir::Inst& inst) {
        const auto index = static_cast<i32>(inst.immediate);
        switch (inst.op) {
            case Op::vselect:
                clear(x);
                emit(form::vslt_b, x, c_, x);
                return as_.emit(form::vbitsel_v, to_, a_, b_, x);
            case Op::vselect_bits: return as_.emit(form::vbitsel_v, to_, a_, b_, c_);
            case Op::vdot_pairs:
                emit(form::vmulwev_h_b, x, a_, b_);
                emit(form::vmaddwod_h_b, x, a_, b_);
                return as_.emit(form::vor_v, to_, x, x);
            case Op::vextend_signed:
                clear(y);
                for (; lane_ < Lane(index); lane_ = ir::integer_lane(2 * size_of(lane_))) {
                    emit(form::vslt_b, x, a_, y);
                    emit(form::vilvl_b, to_, x, std::exchange(a_, to_));
                }
                return;
            case Op::vlookup:
                as_.emit(form::vandi_b, x, b_, 15);
                clear(y);
                as_.emit(form::vslt_b, y, b_, y);
                as_.emit(form::vshuf_b, x, a_, a_, x);
                return as_.emit(form::vandn_v, to_, y, x);
            case Op::vinsert_low: return replace_low_lane(to_, a_, b_);
            case Op::vinsert:
                if (to_ != a_) as_.emit(form::vor_v, to_, a_, a_);
                return emit(form::vinsgr2vr_b, to_, b_, index);
            case Op::vextract: return emit(form::vpickve2gr_bu, to_, a_, index);
            case Op::vsigns: return emit(form::vmskltz_b, x, a_), as_.emit(form::vpickve2gr_hu, to_, x, 0);
            case Op::vtest: return as_.emit(form::vand_v, x, a_, b_), test_any(to_, x);
            default:
                as_.emit(form::vabsd_bu, to_, a_, b_);
                for (const Form sum : {form::vhaddw_hu_bu, form::vhaddw_wu_hu, form::vhaddw_du_wu}) {
                    as_.emit(sum, to_, to_, to_);
                }
        }
    }

    void test_any(Reg to, Reg vector) {
        as_.emit(form::vsetnez_v, 0, vector);
        as_.emit(form::movcf2gr, to);
    }

    // An operation that gives zeros has no second operand.
    void select_rearrangement(flagless::ByteMap map) {
        if (std::ranges::count(map, flagless::zero_byte) != 0) clear(b_ = y);
        std::ranges::replace(map, flagless::zero_byte, 16);
        load_vector_literal(x, std::bit_cast<u128>(map), Type::V128);
        as_.emit(form::vshuf_b, to_, b_, a_, x);
    }

    // With the same doubts as for scalars.
    void select_arithmetic(const ir::Inst& inst) {
        const bool is_double = lane_ == Lane::F64;
        const auto doubt_classes = [this] {
            as_.emit(form::vand_v, x, x, z);
            test_any(link, x);
            doubt(flagless::unless_zero(link));
        };
        fill(z, as_.machine.nan_classes | as_.machine.subnormal_classes);
        as_.emit(form::vfclass_s + is_double, x, a_);
        as_.emit(form::vfclass_s + is_double, y, b_);
        as_.emit(form::vor_v, x, x, y);
        doubt_classes();
        doubt_flushing(inst.op);
        as_.emit(form::vfadd_s + 2 * position_among(inst.op, {Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::fsqrt}) +
                     is_double,
                 y, a_, b_);
        as_.emit(form::vfclass_s + is_double, x, y);
        if (inst.op == Op::fmul || inst.op == Op::fdiv) {
            constexpr Reg least = x + 3;
            fill(least, u64{2} << (is_double ? 52 : 23));
            emit(form::vsub_b, least, least, y);
            emit(form::vseq_b, least, least, y);
            as_.emit(form::vor_v, x, x, least);
        }
        doubt_classes();
        resolve_doubts(inst, to_);
        as_.emit(form::vor_v, to_, y, y);
    }

    Lane lane_ = Lane::I8;
    Reg a_ = zero, b_ = zero, c_ = zero, to_ = zero;
};

}  // namespace

std::unique_ptr<flagless::Selector> make_vector_selector(flagless::Assembler& as) {
    return std::make_unique<VectorSelector>(as);
}

}  // namespace transom::host::loongarch64
