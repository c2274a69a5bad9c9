// Runs floating point under other rules than the host's. The host's instruction does the work, with a result apart from
// its operands, and a look at that result finds the few cases in which the rules differ: a NaN, the least normal number
// where tininess is detected before rounding, and the integer that stands for an invalid conversion. Most NaNs are
// settled out of line, and the rest go to evaluate().
//
// With Function::traps_in_doubt no look is needed. Nearly all of those cases are invalid or underflow, and so trap by
// themselves. After a product, one more instruction traps in the others.
#include "host/x86_64/vector_selector.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Lane;
using ir::Op;

namespace {

constexpr u8 signaling_less = 1, unordered = 3, equal_or_unordered = 8;  // Predicates of vcmpps.

bool is_extremum(Op op) { return op == Op::fmin || op == Op::fmax; }
bool is_fused(Op op) { return op == Op::fma || op == Op::vfma_alternating; }

}  // namespace

class FloatCorrector {
public:
    FloatCorrector(Selector& selector, const ir::Inst& inst)
        : selector_(&selector),
          as_(&selector.as_),
          inst_(inst),
          rules_(selector.float_rules()),
          lane_(lane_of(inst)),
          is_packed_(inst.type == ir::Type::V128) {}

    bool select() {
        codegen::Allocator& allocator = selector_->allocator_;
        allocator.avoid(allocator.file().vector.extra);
        const bool is_one_instruction = inst_.may_trap() && has(inst_.op, ir::Basic) && !checks_tininess();
        if (!is_one_instruction) allocator.keep_result_apart();
        for (size_t i = 0; i < operands_.size() && inst_.args[i]; ++i)
            operands_[i] = selector_->use_vector(inst_.args[i]);
        const codegen::Register result = inst_.gives_value() ? allocator.result() : codegen::no_register;
        if (inst_.gives_float()) to_ = Selector::vector_register(result);
        evaluate_ = selector_->evaluation(inst_, result);

        selector_->flags_before_ = {};
        const bool may_flush = !rules_.keeps_denormals() && selector_->function_->may_flush;
        if (may_flush) guard_against_flushing();
        if (!select_operation()) return false;
        // With no slow path to change the host's flags, they can serve the branch that follows.
        if (inst_.op == Op::fsignal && !may_flush) return true;
        if (inst_.op == Op::vfloat_to_half) {
            check_halves();
        } else if (inst_.may_trap()) {
            trap_in_doubt();
        } else if (inst_.op == Op::vfloat_to_int) {
            check_integers();
        } else if (inst_.gives_float() &&
                   !is_among(inst_.op, {Op::fmin, Op::fmax, Op::vfcompare, Op::vhalf_to_float})) {
            check_floats();
        }
        selector_->flags_ = {};
        return true;
    }

private:
    using Xmm = Xbyak::Xmm;

    static u64 sign_of(Lane lane) { return u64{1} << (bits_in(lane) - 1); }
    static u64 power_of_two(Lane lane, int exponent) { return ir::power_of_two(scalar_type(lane), exponent); }
    u64 least_normal() const { return power_of_two(lane_, lane_ == Lane::F32 ? -126 : -1022); }
    u64 canonical_nan() const { return lane_ == Lane::F32 ? ir::canonical_nan_32 : ir::canonical_nan_64; }
    Xbyak::Address each_lane(Lane lane, u64 bits) const { return as_->literal(ir::splat(lane, bits)); }

    // These three leave their answer in xmm15.
    void take_magnitudes(Lane lane, const Xmm& of) const { as_->vandps(xmm15, of, each_lane(lane, sign_of(lane) - 1)); }

    void compare(const Xmm& a, const Xbyak::Operand& b, u8 predicate) const {
        if (is_packed_)
            return lane_ == Lane::F32 ? as_->vcmpps(xmm15, a, b, predicate) : as_->vcmppd(xmm15, a, b, predicate);
        lane_ == Lane::F32 ? as_->vcmpss(xmm15, a, b, predicate) : as_->vcmpsd(xmm15, a, b, predicate);
    }

    void find_greater(Lane lane, u64 bits) const {
        lane == Lane::F32 ? as_->vpcmpgtd(xmm15, xmm15, each_lane(lane, bits))
                          : as_->vpcmpgtq(xmm15, xmm15, each_lane(lane, bits));
    }

    // Leaves a bit in eax for each lane in use whose answer is as wanted, and the zero flag clear if there is any.
    void gather(Lane lane, bool wanted = true) const {
        lane == Lane::F32 ? as_->vmovmskps(eax, xmm15) : as_->vmovmskpd(eax, xmm15);
        if (!wanted) as_->not_(eax);
        const unsigned count = !is_packed_ ? 1 : inst_.op == Op::fconvert ? 2 : count_of(lane);
        as_->and_(eax, (1 << count) - 1);
    }

    // Goes on at `resume` unless one of the jumps was taken.
    void evaluate_after(const std::vector<u32>& failures, u32 resume) const {
        as_->jump_back({}, resume);
        for (const u32 site : failures) as_->bind(site, as_->offset());
        evaluate_();
    }

    // The host raises other flags when it flushes. So while the guest asks for that, it gets only operands that cannot
    // give a tiny result: zeros, and numbers of moderate size.
    void guard_against_flushing() const {
        as_->test(byte[CONTROL(*as_, soft_floats.control)], float_control::flush_to_zero);
        const u32 site = as_->jump_later(Flag::NotEqual);
        selector_->add_slow_path(site, [*this, resume = as_->offset()] {
            const Lane lane = (lane_ == Lane::F32) != (inst_.op == Op::fconvert) ? Lane::F32 : Lane::F64;
            const u64 least = power_of_two(lane, lane == Lane::F32 ? -40 : -126);
            std::vector<u32> failures;
            for (size_t i = 0; i < operands_.size() && inst_.args[i]; ++i) {
                // Zero becomes the highest signed integer, and the least denormal number the lowest.
                take_magnitudes(lane, operands_[i]);
                const Xbyak::Address turn = each_lane(lane, sign_of(lane) - 1);
                lane == Lane::F32 ? as_->vpaddd(xmm15, xmm15, turn) : as_->vpaddq(xmm15, xmm15, turn);
                find_greater(lane, sign_of(lane) + least - 2);
                gather(lane, false);
                failures.push_back(as_->jump_later(Flag::NotEqual));
            }
            if (inst_.op == Op::fdiv) {
                take_magnitudes(lane, operands_[1]);
                find_greater(lane, power_of_two(lane, 80));
                gather(lane);
                failures.push_back(as_->jump_later(Flag::NotEqual));
            }
            evaluate_after(failures, resume);
        });
    }

    bool select_operation() const {
        if (!is_packed_) return !is_vector(inst_.op) && selector_->select_scalar_float(inst_);
        if (!is_extremum(inst_.op) || rules_.extremum == FloatRules::Extremum::SecondUnlessBeaten) {
            if (!VectorSelector::has_code_for(inst_, as_->features)) return false;
            VectorSelector(*selector_, inst_).select();
            return true;
        }
        const Xmm &a = operands_[0], &b = operands_[1];
        compare(a, b, unordered);
        gather(lane_);
        selector_->on_rare(Flag::NotEqual, evaluate_);
        // The two orders differ only for zeros of opposite signs.
        const bool is_minimum = inst_.op == Op::fmin;
        const VectorForm form = lane_ == Lane::F32 ? (is_minimum ? VECTOR_FORM(minps) : VECTOR_FORM(maxps))
                                                   : (is_minimum ? VECTOR_FORM(minpd) : VECTOR_FORM(maxpd));
        as_->vector(form, xmm15, a, b);
        as_->vector(form, to_, b, a);
        as_->vector(is_minimum ? VECTOR_FORM(orps) : VECTOR_FORM(andps), to_, to_, xmm15);
        return true;
    }

    void check_integers() const {
        if (rules_.invalid_integer == FloatRules::InvalidInteger::LowestSigned) return;
        as_->vpcmpeqd(xmm15, to_, each_lane(Lane::F32, sign_of(Lane::F32)));
        as_->vptest(xmm15, xmm15);
        selector_->on_rare(Flag::NotEqual, evaluate_);
    }

    void check_halves() const {
        constexpr u64 least_normal_half = 0x0400;
        if (!rules_.is_tiny_before_rounding) return;
        take_magnitudes(Lane::I16, to_);
        as_->vpcmpeqw(xmm15, xmm15, each_lane(Lane::I16, least_normal_half));
        as_->vptest(xmm15, xmm15);
        selector_->on_rare(Flag::NotEqual, evaluate_);
    }

    bool checks_tininess() const {
        const bool narrows = inst_.op == Op::fconvert && lane_ == Lane::F32;
        const bool may_round_up_to_normal = inst_.op == Op::fmul || is_fused(inst_.op) || narrows;
        return rules_.is_tiny_before_rounding && may_round_up_to_normal;
    }

    // Half of the least normal number underflows, and a signaling comparison minds a quiet NaN too.
    void trap_in_doubt() const {
        if (is_fused(inst_.op)) compare(to_, to_, signaling_less);
        if (!checks_tininess()) return;
        const VectorForm product = lane_ == Lane::F32 ? (is_packed_ ? VECTOR_FORM(mulps) : VECTOR_FORM(mulss))
                                                      : (is_packed_ ? VECTOR_FORM(mulpd) : VECTOR_FORM(mulsd));
        as_->vector(product, xmm15, to_, each_lane(lane_, power_of_two(lane_, -1)));
    }

    // Leaves its answer in xmm15.
    void find_doubtful_lanes() const {
        if (!checks_tininess()) return compare(to_, to_, unordered);
        take_magnitudes(lane_, to_);
        compare(xmm15, each_lane(lane_, least_normal()), equal_or_unordered);
    }

    // Gives the flag that is set if there is any.
    Flag test_for_doubtful_lanes() const {
        if (is_packed_) {
            find_doubtful_lanes();
            gather(lane_);
            return Flag::NotEqual;
        }
        if (!checks_tininess()) {
            selector_->compare_floats(inst_.type, false, to_, to_);
            return Flag::Parity;
        }
        take_magnitudes(lane_, to_);
        selector_->compare_floats(inst_.type, false, xmm15, each_lane(lane_, least_normal()));
        return Flag::Equal;
    }

    void check_floats() const {
        if (rules_.has_canonical_nans() && !checks_tininess() && !is_fused(inst_.op)) {
            find_doubtful_lanes();
            return as_->vpblendvb(to_, to_, each_lane(lane_, canonical_nan()), xmm15);
        }
        const u32 site = as_->jump_later(test_for_doubtful_lanes());
        const bool passes_nans_on = !rules_.has_canonical_nans() && is_in(inst_.op, ir::Family::FloatArithmetic) &&
                                    !is_fused(inst_.op) && inst_.op != Op::fconvert;
        if (!passes_nans_on) return selector_->add_slow_path(site, evaluate_);
        selector_->add_slow_path(site, [*this, resume = as_->offset()] { accept_passed_nans(resume); });
    }

    // The result stands if each lane in doubt has a NaN operand, and no signaling NaN came second.
    void accept_passed_nans(u32 resume) const {
        const Xbyak::Address in_doubt = dword[CONTROL(*as_, host_float_state)];
        const Xmm &a = operands_[0], &b = operands_[inst_.args[1] ? 1 : 0];
        is_packed_ ? as_->mov(in_doubt, eax) : as_->mov(in_doubt, 1);
        compare(a, b, unordered);
        gather(lane_);
        as_->cmp(eax, in_doubt);
        std::vector failures{as_->jump_later(Flag::NotEqual)};
        if (inst_.args[1] && rules_.nan_choice == FloatRules::NanChoice::SignalingFirst) {
            take_magnitudes(lane_, b);
            as_->vxorps(xmm15, xmm15, each_lane(lane_, least_normal() / 2));  // The quiet bit.
            find_greater(lane_, canonical_nan());
            gather(lane_);
            failures.push_back(as_->jump_later(Flag::NotEqual));
        }
        evaluate_after(failures, resume);
    }

    // Slow paths keep a copy of this object.
    Selector* selector_;
    Assembler* as_;
    ir::Inst inst_;
    FloatRules rules_;
    Lane lane_;
    bool is_packed_;
    std::array<Xmm, 3> operands_;
    Xmm to_;
    std::function<void()> evaluate_;
};

// The code for scalars knows the rules of conversions, fmin, fmax and the fma with canonical NaNs by itself.
bool Selector::needs_correction(const ir::Inst& inst) const {
    const FloatRules& rules = float_rules();
    if (!has(inst.op, ir::RaisesFlags) || rules == sse_float_rules || needs_no_look(rules, inst)) return false;
    if (inst.may_trap()) return true;
    if (inst.op == Op::int_to_float || inst.op == Op::vint_to_float) return false;
    if (!is_scalar(inst.type) || !rules.keeps_denormals() || rules.is_tiny_before_rounding) return true;
    if (inst.op == Op::fma) return !rules.has_canonical_nans() || rules.fused == FloatRules::Fused::AddendHidesInvalid;
    return is_in(inst.op, ir::Family::FloatArithmetic) && !is_extremum(inst.op) && !inst.float_options().any_nan;
}

// The host passes NaNs on as a conversion should under any rules but those with canonical NaNs.
bool Selector::can_correct_halves(const ir::Function& function, const ir::Inst& inst) {
    const FloatRules& rules = function.layout->floats;
    const bool flushing_is_off = rules.denormals != FloatRules::Denormals::Reported && !function.may_flush;
    return is_among(inst.op, {Op::vfloat_to_half, Op::vhalf_to_float}) && inst.type == ir::Type::V128 &&
           flushing_is_off && !rules.has_canonical_nans() && (!inst.may_trap() || function.traps_in_doubt);
}

bool Selector::select_corrected(const ir::Inst& inst) {
    if (fuses_canonically(float_rules(), inst)) return select_canonical_fused(inst);
    // The corrections would report denormal results as operands, and could trap.
    const bool can_correct = as_.features.avx && (!inst.may_trap() || function_->traps_in_doubt) &&
                             float_rules().denormals != FloatRules::Denormals::Reported;
    const bool converts_halves = is_among(inst.op, {Op::vfloat_to_half, Op::vhalf_to_float});
    const bool is_known = converts_halves ? can_correct_halves(*function_, inst) : !has(inst.op, ir::LowLane);
    return can_correct && is_known && FloatCorrector(*this, inst).select();
}

}  // namespace transom::host::x86_64
