// Vector operations with RVV.
//
// Vectors live in pairs of float registers here too, where scalar code reaches their low lanes at no cost. The vector
// registers hold copies: an operand is brought there unless an earlier operation of the block has left it there, and
// each result is also written back.
#include "host/riscv64/vector_selector.h"

#include "host/riscv64/forms.h"

namespace transom::host::riscv64 {
namespace {

using flagless::Form;
using flagless::link;
using flagless::Reg;
using flagless::scratch;
using flagless::upper_half;
using flagless::zero;
using ir::Lane;
using ir::Op;

constexpr Reg mask = 0, x = 1, y = 2, z = 3;
constexpr Reg first_copy = 8;

struct Direct {
    Op op;
    Form form;
};

constexpr Direct direct_forms[] = {
    {Op::fand, form::vand_vv},
    {Op::fior, form::vor_vv},
    {Op::fxor, form::vxor_vv},
    {Op::vadd, form::vadd_vv},
    {Op::vsub, form::vsub_vv},
    {Op::vadd_saturate_signed, form::vsadd_vv},
    {Op::vadd_saturate_unsigned, form::vsaddu_vv},
    {Op::vsub_saturate_signed, form::vssub_vv},
    {Op::vsub_saturate_unsigned, form::vssubu_vv},
    {Op::vmul, form::vmul_vv},
    {Op::vmul_high_signed, form::vmulh_vv},
    {Op::vmul_high_unsigned, form::vmulhu_vv},
    {Op::vaverage, form::vaaddu_vv},
    {Op::vmin_signed, form::vmin_vv},
    {Op::vmin_unsigned, form::vminu_vv},
    {Op::vmax_signed, form::vmax_vv},
    {Op::vmax_unsigned, form::vmaxu_vv},
};

class VectorSelector final : public flagless::Selector {
public:
    using Selector::Selector;

    bool has_code_for(const ir::Function& function, const ir::Inst& inst) const override {
        return step_for(inst) || Selector::has_code_for(function, inst);
    }

private:
    struct Shape {
        Lane lane;
        bool is_half;
        bool operator==(const Shape&) const = default;
    };
    using Step = void (VectorSelector::*)(const ir::Inst&);

    void forget_vectors() override {
        copies_ = {};
        shape_ = {};
    }

    // Null where the general registers do as well.
    Step step_for(const ir::Inst& inst) const {
        if (inst.type != ir::Type::V128) return nullptr;
        if (has(inst.op, ir::Basic)) {
            return inst.float_options().rounding == Rounding::Current ? &VectorSelector::float_arithmetic : nullptr;
        }
        if (std::ranges::count(direct_forms, inst.op, &Direct::op) != 0) return &VectorSelector::direct;
        if (is_in(inst.op, ir::Family::VectorShift)) return &VectorSelector::shift;
        if (is_among(inst.op, {Op::vmul_even_signed, Op::vmul_even_unsigned, Op::vdot_pairs}))
            return &VectorSelector::multiply_pairs;
        switch (inst.op) {
            case Op::vextend_signed:
            case Op::vextend_unsigned:
            case Op::vnarrow_signed:
            case Op::vnarrow_unsigned: return &VectorSelector::change_width;
            case Op::vshuffle:
            case Op::vinterleave_low:
            case Op::vinterleave_high: return size_of(lane_of(inst)) < 4 ? &VectorSelector::rearrange : nullptr;
            case Op::fand_not:
            case Op::vabs:
            case Op::vequal:
            case Op::vgreater:
            case Op::vselect:
            case Op::vlookup:
            case Op::vpermute:
            case Op::vsigns: return &VectorSelector::sequence;
            default: return nullptr;
        }
    }

    bool select_vector(const ir::Inst& inst) override {
        const Step step = step_for(inst);
        if (!step) return Selector::select_vector(inst);
        std::array<Reg, 3> homes{};
        for (size_t i = 0; i < homes.size() && inst.args[i]; ++i) {
            homes[i] = definition(inst.args[i]).gives_float() ? use_float(inst.args[i]) : use(inst.args[i]);
        }
        home_ = inst.gives_float() ? float_result() : result();
        a_ = copy_of(inst, 0, homes[0]);
        b_ = inst.args[1] ? copy_of(inst, 1, homes[1]) : a_;
        c_ = inst.args[2] ? copy_of(inst, 2, homes[2]) : a_;
        to_ = free_copy(inst);
        lane_ = as_integer(lane_of(inst));
        (this->*step)(inst);
        if (!inst.gives_float()) return true;

        set_shape(Lane::I64);
        as_.emit(form::vfmv_f_s, home_, to_);
        as_.emit(form::vslidedown_vi, x, to_, 1);
        as_.emit(form::vfmv_f_s, home_ + upper_half, x);
        // A slow path comes back with the vector unit in any state.
        has(inst.op, ir::RaisesFlags) ? forget_vectors() : void(copies_[to_ - first_copy] = allocator_.current());
        return true;
    }

    void set_shape(Lane lane, bool is_half = false) {
        constexpr i32 whole_register = 0, half_register = 7;
        if (std::exchange(shape_, Shape{lane, is_half}) == Shape{lane, is_half}) return;
        as_.emit(form::vsetivli, static_cast<u8>(lane), is_half ? half_register : whole_register,
                 static_cast<i32>(count_of(lane) >> is_half));
    }

    Reg free_copy(const ir::Inst& inst) {
        do {
            last_copy_ = (last_copy_ + 1) % copies_.size();
        } while (copies_[last_copy_] && std::ranges::count(inst.args, copies_[last_copy_]) != 0);
        copies_[last_copy_] = ir::no_value;
        return first_copy + last_copy_;
    }

    // An integer stays where it is.
    Reg copy_of(const ir::Inst& inst, size_t position, Reg home) {
        const ir::Value value = inst.args[position];
        if (!definition(value).gives_float()) return home;
        if (const auto found = std::ranges::find(copies_, value); found != copies_.end()) {
            return first_copy + (found - copies_.begin());
        }
        const Reg copy = free_copy(inst);
        copies_[copy - first_copy] = value;
        set_shape(Lane::I64);
        as_.emit(form::vfmv_v_f, copy, home + upper_half);
        as_.emit(form::vfmv_s_f, copy, home);
        return copy;
    }

    void with_number(Form form, Reg to, Reg vector, u64 number) {
        as_.load_number(scratch, static_cast<i64>(number));
        as_.emit(form, to, vector, scratch);
    }

    void direct(const ir::Inst& inst) {
        set_shape(is_in(inst.op, ir::Family::Bitwise) ? Lane::I64 : lane_);
        if (inst.op == Op::vaverage) as_.emit(form::round_to_nearest_up);
        as_.emit(std::ranges::find(direct_forms, inst.op, &Direct::op)->form, to_, a_, b_);
    }

    // The host takes counts modulo the width.
    void shift(const ir::Inst& inst) {
        const unsigned kind =
            position_among(inst.op, {Op::vshl, Op::vshr, Op::vsar, Op::vshl_each, Op::vshr_each, Op::vsar_each}) % 3;
        const bool is_signed = kind == 2;
        set_shape(lane_);
        if (is_among(inst.op, {Op::vshl_each, Op::vshr_each, Op::vsar_each})) {
            with_number(form::vminu_vx, x, b_, bits_in(lane_) - 1);
            as_.emit(form::vsll_vv + kind, to_, a_, x);
            if (is_signed) return;
            as_.emit(form::vmseq_vv, mask, x, b_);
            as_.emit(form::vmv_v_i, x, 0, 0);
            return as_.emit(form::vmerge_vvm, to_, x, to_);
        }
        if (static_cast<u64>(constant_of(inst.args[1]).value_or(-1)) < bits_in(lane_)) {
            return as_.emit(form::vsll_vx + kind, to_, a_, b_);
        }
        as_.emit(form::sltiu, link, b_, static_cast<i32>(bits_in(lane_)));
        is_signed ? as_.emit(form::addi, link, link, -1) : as_.emit(form::sub, link, zero, link);
        if (is_signed) as_.emit(form::or_, link, link, b_);
        as_.emit(form::vsll_vx + kind, to_, a_, is_signed ? link : b_);
        if (!is_signed) as_.emit(form::vand_vx, to_, to_, link);
    }

    // A pair of lanes is taken as one, and shifts extend either half of it.
    void multiply_pairs(const ir::Inst& inst) {
        const Form lower = inst.op == Op::vmul_even_unsigned ? form::vsrl_vx : form::vsra_vx;
        set_shape(ir::integer_lane(2 * size_of(lane_)));
        as_.load_number(scratch, bits_in(lane_));
        for (const auto& [even, pairs] : {std::pair{x, a_}, {y, b_}}) {
            as_.emit(form::vsll_vx, even, pairs, scratch);
            as_.emit(lower, even, even, scratch);
        }
        as_.emit(form::vmul_vv, to_, x, y);
        if (inst.op != Op::vdot_pairs) return;
        as_.emit(lower, x, a_, scratch);
        as_.emit(lower, y, b_, scratch);
        as_.emit(form::vmul_vv, x, x, y);
        as_.emit(form::vadd_vv, to_, to_, x);
    }

    void change_width(const ir::Inst& inst) {
        if (is_among(inst.op, {Op::vextend_signed, Op::vextend_unsigned})) {
            const auto steps = static_cast<unsigned>(inst.immediate - static_cast<u8>(lane_));
            set_shape(Lane(inst.immediate));
            return as_.emit((inst.op == Op::vextend_signed ? form::vsext_vf2 : form::vzext_vf2) + steps - 1, to_, a_);
        }
        const bool is_unsigned = inst.op == Op::vnarrow_unsigned;
        const Lane narrow = ir::integer_lane(size_of(lane_) / 2);
        if (is_unsigned) {
            set_shape(lane_);
            as_.emit(form::vmax_vx, y, std::exchange(a_, y), zero);
            as_.emit(form::vmax_vx, z, std::exchange(b_, z), zero);
        }
        set_shape(narrow, true);
        as_.emit(form::vnclip_wi + is_unsigned, to_, a_, 0);
        as_.emit(form::vnclip_wi + is_unsigned, x, b_, 0);
        set_shape(narrow);
        as_.emit(form::vslideup_vi, to_, x, static_cast<i32>(count_of(lane_)));
    }

    void rearrange(const ir::Inst& inst) {
        set_shape(Lane::I8);
        as_.literal(flagless::Common::addi, scratch, scratch, std::bit_cast<u128>(*flagless::byte_map_of(inst)));
        as_.emit(form::vle8_v, x, scratch);
        as_.emit(form::vand_vi, y, x, 15);
        as_.emit(form::vrgather_vv, to_, b_, y);
        if (a_ == b_) return;
        as_.emit(form::vmseq_vv, mask, x, y);
        as_.emit(form::vrgather_vv, x, a_, y);
        as_.emit(form::vmerge_vvm, to_, to_, x);
    }

    void sequence(const ir::Inst& inst) {
        set_shape(inst.op == Op::fand_not ? Lane::I64 : lane_);
        switch (inst.op) {
            case Op::fand_not: return as_.emit(form::vxor_vi, x, b_, -1), as_.emit(form::vand_vv, to_, a_, x);
            case Op::vabs: return as_.emit(form::vrsub_vi, x, a_, 0), as_.emit(form::vmax_vv, to_, a_, x);
            case Op::vequal:
            case Op::vgreater:
                as_.emit(inst.op == Op::vequal ? form::vmseq_vv : form::vmslt_vv, mask, b_, a_);
                as_.emit(form::vmv_v_i, x, 0, 0);
                return as_.emit(form::vmerge_vim, to_, x, -1);
            case Op::vselect: return as_.emit(form::vmslt_vx, mask, c_, zero), as_.emit(form::vmerge_vvm, to_, a_, b_);
            case Op::vsigns:
                as_.emit(form::vmslt_vx, mask, a_, zero);
                set_shape(Lane::I64);
                as_.emit(form::vmv_x_s, home_, mask);
                return as_.zero_extend(home_, home_, count_of(lane_));
            default:
                as_.emit(form::vand_vi, x, b_, static_cast<i32>(count_of(lane_) - 1));
                as_.emit(form::vrgather_vv, to_, a_, x);
                if (inst.op == Op::vpermute) return;
                as_.emit(form::vmslt_vx, mask, b_, zero);
                as_.emit(form::vmerge_vim, to_, to_, 0);
        }
    }

    // With the same doubts as for scalars.
    void float_arithmetic(const ir::Inst& inst) {
        const auto doubt_classes = [this] {
            with_number(form::vand_vx, x, x, as_.machine.nan_classes | as_.machine.subnormal_classes);
            as_.emit(form::vmsne_vi, mask, x, 0);
            as_.emit(form::vcpop_m, link, mask);
            doubt(flagless::unless_zero(link));
        };
        set_shape(lane_);
        as_.emit(form::vfclass_v, x, a_);
        as_.emit(form::vfclass_v, y, b_);
        as_.emit(form::vor_vv, x, x, y);
        doubt_classes();
        doubt_flushing(inst.op);
        as_.emit(form::vfadd_vv + position_among(inst.op, {Op::fadd, Op::fsub, Op::fmul, Op::fdiv, Op::fsqrt}), to_, a_,
                 b_);
        as_.emit(form::vfclass_v, x, to_);
        if (inst.op == Op::fmul || inst.op == Op::fdiv) {
            as_.emit(form::vadd_vv, y, to_, to_);
            with_number(form::vmseq_vx, mask, y, u64{2} << (lane_ == Lane::I64 ? 52 : 23));
            as_.emit(form::vmerge_vim, x, x, -1);
        }
        doubt_classes();
        resolve_doubts(inst, home_);
    }

    std::array<ir::Value, 16> copies_{};
    size_t last_copy_ = 0;
    std::optional<Shape> shape_;
    Lane lane_ = Lane::I8;
    Reg a_ = 0, b_ = 0, c_ = 0, to_ = 0, home_ = 0;
};

}  // namespace

std::unique_ptr<flagless::Selector> make_vector_selector(flagless::Assembler& as) {
    return std::make_unique<VectorSelector>(as);
}

}  // namespace transom::host::riscv64
