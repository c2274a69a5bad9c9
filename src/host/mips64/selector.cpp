// What MIPS adds to the shared selector: vectors in MSA registers, and accesses that may be misaligned.
#include "host/mips64/selector.h"

#include "host/flagless/vector_unit.h"

namespace transom::host::mips64 {
namespace {

using flagless::link;
using flagless::scratch;
using flagless::VectorUnit;
using ir::Op;
using ir::Type;

constexpr VectorUnit::Direct direct_forms[] = {
    {Op::vadd, form::addv_b},
    {Op::vsub, form::subv_b},
    {Op::vadd_saturate_signed, form::adds_s_b},
    {Op::vadd_saturate_unsigned, form::adds_u_b},
    {Op::vsub_saturate_signed, form::subs_s_b},
    {Op::vsub_saturate_unsigned, form::subs_u_b},
    {Op::vmul, form::mulv_b},
    {Op::vaverage, form::aver_u_b},
    {Op::vmin_signed, form::min_s_b},
    {Op::vmin_unsigned, form::min_u_b},
    {Op::vmax_signed, form::max_s_b},
    {Op::vmax_unsigned, form::max_u_b},
    {Op::vequal, form::ceq_b},
    {Op::vgreater, form::clt_s_b, true},
    {Op::vdot_pairs, form::dotp_s_h},
    {Op::vunzip_even, form::pckev_b, true},
    {Op::vunzip_odd, form::pckod_b, true},
    {Op::vinterleave_low, form::ilvr_b, true},
    {Op::vinterleave_high, form::ilvl_b, true},
};

constexpr VectorUnit msa{.direct = direct_forms,
                         .and_ = form::and_v,
                         .xor_ = form::xor_v,
                         .and_byte = form::andi_b,
                         .shift_left = form::sll_b,
                         .saturate = form::sat_s_h,
                         .fill = form::fill_b,
                         .insert = form::insert_b,
                         .extract = form::copy_u_b,
                         .byte_distance = form::asub_u_b,
                         .add_neighbours = form::hadd_u_h,
                         .float_add = form::fadd_w,
                         .classify = form::fclass_w};

class VectorSelector : public flagless::VectorUnitSelector {
public:
    explicit VectorSelector(flagless::Assembler& as) : VectorUnitSelector(as, msa) {}

private:
    void clear_bits(Reg to, Reg from, Reg mask) override {
        as_.emit(form::nor_v, spare, mask, mask);
        as_.emit(form::and_v, to, from, spare);
    }

    void choose_bits(Reg to, Reg if_clear, Reg if_set, Reg mask) override {
        const Reg work = to == if_clear || to == if_set ? spare : to;
        copy(work, mask);
        as_.emit(form::bsel_v, work, if_clear, if_set);
        copy(to, work);
    }

    void copy_low_lane(Reg to, Reg from) override { emit(form::insve_b, to, from); }
    void shuffle(Reg to, Reg low, Reg high) override { as_.emit(form::vshf_b, x, high, low), copy(to, x); }

    void test_any(Reg to, Reg vector) override {
        as_.emit(form::copy_s_d, to, vector, 0);
        as_.emit(form::copy_s_d, temporary, vector, 1);
        as_.emit(form::or_, to, to, temporary);
        as_.emit(form::sltu, to, zero, to);
    }

    bool is_own(Op op) const override {
        return is_among(op, {Op::vsigns, Op::vmul_even_signed, Op::vmul_even_unsigned});
    }

    void select_own(const ir::Inst& inst) override {
        if (inst.op == Op::vsigns) return gather_signs();
        clear(x);
        emit(form::ilvev_b, x, x, a_);
        emit(inst.op == Op::vmul_even_signed ? form::dotp_s_h : form::dotp_u_h, to_, x, b_);
    }

    // The signs of each half move down to its lowest byte, by lanes of twice the width at each step.
    void gather_signs() {
        const auto bits = static_cast<i32>(bits_in(lane_));
        emit(form::srli_b, x, a_, bits - 1);
        for (i32 width = bits; width < 64; width *= 2) {
            lane_ = ir::integer_lane(width / 4);
            emit(form::srli_b, spare, x, width - width / bits);
            as_.emit(form::or_v, x, x, spare);
        }
        as_.emit(form::copy_u_b, to_, x, 0);
        as_.emit(form::copy_u_b, temporary, x, 8);
        as_.emit(form::dins, to_, temporary, 64 / bits, 128 / bits - 1);
    }
};

// A plain access faults if it is misaligned, and is then interpreted. Where that is expected, a pair of instructions
// that each move a part of the word stands beside it. An aligned access must be atomic, and a store that spans pages
// must not be half done, so those still take the plain one.
template <typename Base>
class WithPartialAccesses final : public Base {
public:
    using Base::Base;

private:
    using Address = typename Base::Address;
    using Base::as_;

    void access(const ir::Inst& inst, Common op, Reg reg, Address address) override {
        const i32 size = size_of_access(op);
        if (size == 1 || !may_be_misaligned(inst, size)) return Base::access(inst, op, reg, address);
        if (address.guest) {
            as_.relocated(Common::addi, scratch, scratch, codegen::Relocation::Kind::GuestNear, *address.guest);
        } else {
            as_.emit(form::daddiu, scratch, address.base, address.displacement);
        }
        const auto access_parts = [&] {
            inst.op == Op::load ? load_in_parts(inst, op, reg, size) : store_in_parts(inst, reg, size);
        };
        if (this->options_.frame) return access_parts();  // A procedure promises neither.
        as_.emit(form::andi, link, scratch, size - 1);
        const u32 is_aligned = as_.skip_if(flagless::if_zero(link));
        std::optional<u32> spans_pages;
        if (inst.op != Op::load && inst.may_stop()) {
            as_.emit(form::daddiu, link, scratch, size - 1);
            as_.emit(form::andi, link, link, 4096 - size);
            spans_pages = as_.skip_if(flagless::if_zero(link));
        }
        access_parts();
        const u32 is_done = as_.skip_if(flagless::always);
        as_.land(is_aligned);
        if (spans_pages) as_.land(*spans_pages);
        Base::access(inst, op, reg, {scratch});
        as_.land(is_done);
    }

    // MSA takes any address, so its accesses count as bytes.
    static i32 size_of_access(Common op) {
        using enum Common;
        const auto is_one_of = [op](std::initializer_list<Common> ops) { return std::ranges::count(ops, op) != 0; };
        return is_one_of({ld, sd, float_load, float_store})            ? 8
               : is_one_of({lw, lwu, sw, float_load_s, float_store_s}) ? 4
               : is_one_of({lh, lhu, sh})                              ? 2
                                                                       : 1;
    }

    bool may_be_misaligned(const ir::Inst& inst, i32 size) const {
        if (this->options_.frame && this->definition(inst.args[0]).op != Op::state_address)
            return !inst.access().aligned;
        if (!inst.may_stop()) return inst.immediate % size != 0 || (inst.args[1] && 1 << inst.access().scale < size);
        const std::set<u64>* const known = this->options_.misaligned;
        return (inst.type == Type::V128 && !inst.access().aligned) ||
               (known && known->contains(this->function_->origin_of(inst)));
    }

    void access_part(const ir::Inst& inst, Form form, Reg reg, i32 displacement) {
        if (inst.may_stop()) this->allocator_.record_stop(ir::StopReason::MemoryFault);
        as_.emit(form, reg, scratch, displacement);
    }

    void load_in_parts(const ir::Inst& inst, Common op, Reg to, i32 size) {
        if (size == 2) {
            access_part(inst, form::lbu, link, 0);
            access_part(inst, op == Common::lh ? form::lb : form::lbu, temporary, 1);
            as_.emit(form::dsll, temporary, temporary, 8);
            return as_.emit(form::or_, to, temporary, link);
        }
        access_part(inst, size == 8 ? form::ldr : form::lwr, link, 0);
        access_part(inst, size == 8 ? form::ldl : form::lwl, link, size - 1);
        if (!is_integer(inst.type)) return as_.emit(size == 8 ? form::dmtc1 : form::mtc1, to, link);
        as_.zero_extend(to, link, op == Common::lwu ? 32 : 64);
    }

    void store_in_parts(const ir::Inst& inst, Reg value, i32 size) {
        if (!is_integer(inst.type)) as_.emit(size == 8 ? form::dmfc1 : form::mfc1, link, std::exchange(value, link));
        access_part(inst, size == 8 ? form::sdr : size == 4 ? form::swr : form::sb, value, 0);
        if (size == 2) as_.emit(form::dsrl, link, std::exchange(value, link), 8);
        access_part(inst, size == 8 ? form::sdl : size == 4 ? form::swl : form::sb, value, size - 1);
    }
};

}  // namespace

std::unique_ptr<flagless::Selector> make_selector(Assembler& as) {
    if (as.has_whole_vectors()) return std::make_unique<WithPartialAccesses<VectorSelector>>(as);
    return std::make_unique<WithPartialAccesses<flagless::Selector>>(as);
}

}  // namespace transom::host::mips64
