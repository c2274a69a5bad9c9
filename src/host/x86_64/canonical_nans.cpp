// Packed floating point for a guest whose rules differ from the host's in little but that every NaN is the same one.
#include "host/x86_64/vector_selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Lane;
using ir::Op;

namespace {

constexpr u8 unordered = 3;  // A predicate of vcmpps.

bool is_plainly_packed(const FloatRules& rules, const ir::Inst& inst) {
    return rules == riscv_float_rules && is_vector(inst.type) && !inst.may_trap() && lane_of(inst) != Lane::F16;
}

Xbyak::Address each_lane(Assembler& as, Lane lane, u64 bits) {
    return as.literal(ir::splat(lane, bits), ir::splat(lane, bits));
}

}  // namespace

// Whether the host's instruction is right as it is.
bool Selector::needs_no_look(const FloatRules& rules, const ir::Inst& inst) {
    if (!is_plainly_packed(rules, inst)) return false;
    const bool may_give_any_nan =
        has(inst.op, ir::Basic) || is_among(inst.op, {Op::fconvert, Op::vhalf_to_float, Op::vfloat_to_half});
    return may_give_any_nan ? inst.float_options().any_nan : is_among(inst.op, {Op::vfcompare, Op::vint_to_float});
}

bool Selector::fuses_canonically(const FloatRules& rules, const ir::Inst& inst) {
    return inst.op == Op::fma && is_plainly_packed(rules, inst);
}

void Selector::make_lanes_canonical(Lane lane, const Xbyak::Xmm& to, const Xbyak::Xmm& from) {
    const Xbyak::Xmm nans = sized(xmm15, to.isYMM() ? ir::Type::V256 : ir::Type::V128);
    const Xbyak::Address canonical = each_lane(as_, lane, canonical_nan_of(lane));
    if (lane == Lane::F16) {
        as_.vpand(nans, from, canonical);
        as_.vpcmpeqw(nans, nans, canonical);
        return as_.vpblendvb(to, from, canonical, nans);
    }
    lane == Lane::F32 ? as_.vcmpps(nans, from, from, unordered) : as_.vcmppd(nans, from, from, unordered);
    as_.vblendvps(to, from, canonical, nans);
}

void Selector::select_canonical_lanes(const ir::Inst& inst) {
    const Xbyak::Xmm from = sized(use_vector(inst.args[0]), inst.type);
    make_lanes_canonical(lane_of(inst), sized(vector_result(), inst.type), from);
    flags_ = flags_before_;
}

// The host does not find 0 * infinity invalid if it adds a NaN. So where there is one, it multiplies again, and adds
// an infinity of the product's sign, which raises nothing else.
bool Selector::select_canonical_fused(const ir::Inst& inst) {
    if (!VectorSelector::has_code_for(inst, as_.features)) return false;
    allocator_.avoid(allocator_.file().vector.extra);
    const Lane lane = lane_of(inst);
    const Xbyak::Xmm a = sized(use_vector(inst.args[0]), inst.type);
    const Xbyak::Xmm b = sized(use_vector(inst.args[1]), inst.type);
    use_vector(inst.args[2]);
    allocator_.keep_result_apart();
    const Xbyak::Xmm to = sized(vector_result(), inst.type);
    const Xbyak::Xmm work = sized(xmm15, inst.type);
    VectorSelector(*this, inst).select();

    lane == Lane::F32 ? as_.vcmpps(work, to, to, unordered) : as_.vcmppd(work, to, to, unordered);
    as_.vmovmskps(eax, work);
    as_.test(eax, eax);
    on_rare(Flag::NotEqual, [=, this] {
        const u64 nan = canonical_nan_of(lane);
        as_.vxorps(work, a, b);
        as_.vandps(work, work, each_lane(as_, lane, u64{1} << (bits_in(lane) - 1)));
        as_.vorps(work, work, each_lane(as_, lane, nan & (nan - 1)));
        lane == Lane::F32 ? as_.vfmadd231ps(work, a, b) : as_.vfmadd231pd(work, a, b);
        make_lanes_canonical(lane, to, to);
    });
    flags_ = {};
    return true;
}

}  // namespace transom::host::x86_64
