// Vectors in LSX registers.
#include "host/loongarch64/vector_selector.h"

#include "host/flagless/vector_unit.h"
#include "host/loongarch64/forms.h"

namespace transom::host::loongarch64 {
namespace {

using flagless::Reg;
using flagless::VectorUnit;
using ir::Op;

constexpr VectorUnit::Direct direct_forms[] = {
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

constexpr VectorUnit lsx{.direct = direct_forms,
                         .and_ = form::vand_v,
                         .xor_ = form::vxor_v,
                         .and_byte = form::vandi_b,
                         .shift_left = form::vsll_b,
                         .saturate = form::vsat_h,
                         .fill = form::vreplgr2vr_b,
                         .insert = form::vinsgr2vr_b,
                         .extract = form::vpickve2gr_bu,
                         .byte_distance = form::vabsd_bu,
                         .add_neighbours = form::vhaddw_hu_bu,
                         .float_add = form::vfadd_s,
                         .classify = form::vfclass_s};

class VectorSelector final : public flagless::VectorUnitSelector {
public:
    using VectorUnitSelector::VectorUnitSelector;

private:
    void clear_bits(Reg to, Reg from, Reg mask) override { as_.emit(form::vandn_v, to, mask, from); }
    void choose_bits(Reg to, Reg if_clear, Reg if_set, Reg mask) override {
        as_.emit(form::vbitsel_v, to, if_clear, if_set, mask);
    }
    void copy_low_lane(Reg to, Reg from) override { emit(form::vextrins_b, to, from, 0); }
    void shuffle(Reg to, Reg low, Reg high) override { as_.emit(form::vshuf_b, to, high, low, x); }

    void test_any(Reg to, Reg vector) override {
        as_.emit(form::vsetnez_v, 0, vector);
        as_.emit(form::movcf2gr, to);
    }

    bool is_own(Op op) const override { return op == Op::vdot_pairs || op == Op::vsigns; }

    void select_own(const ir::Inst& inst) override {
        if (inst.op == Op::vsigns) return emit(form::vmskltz_b, x, a_), as_.emit(form::vpickve2gr_hu, to_, x, 0);
        emit(form::vmulwev_h_b, x, a_, b_);
        emit(form::vmaddwod_h_b, x, a_, b_);
        copy(to_, x);
    }
};

}  // namespace

std::unique_ptr<flagless::Selector> make_vector_selector(flagless::Assembler& as) {
    return std::make_unique<VectorSelector>(as, lsx);
}

}  // namespace transom::host::loongarch64
