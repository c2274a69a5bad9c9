// The meaning of the floating-point vector operations, in terms of the scalar ones.
#include "ir/evaluate.h"
#include "ir/vector.h"

namespace transom::ir {
namespace {

class LaneEvaluator {
public:
    LaneEvaluator(const Inst& inst, const Operands& operands, FloatEnvironment& environment)
        : inst_(inst), operands_(operands), environment_(environment), lane_(lane_of(inst)) {}

    u128 result() const {
        const unsigned count = inst_.type == Type::V128 ? count_in_vector() : 1;
        return vector_of(result_lane(), [&](unsigned n) { return n < count ? lane_result(n) : 0; });
    }

private:
    unsigned count_in_vector() const { return inst_.op == Op::fconvert ? 2 : count_of(lane_); }
    Lane result_lane() const {
        return inst_.op == Op::vfloat_to_int ? Lane::I32 : inst_.op == Op::vfloat_to_half ? Lane::I16 : lane_;
    }
    Lane operand_lane() const {
        if (inst_.op == Op::fconvert) return lane_ == Lane::F32 ? Lane::F64 : Lane::F32;
        return inst_.op == Op::vint_to_float ? Lane::I32 : inst_.op == Op::vhalf_to_float ? Lane::I16 : lane_;
    }
    u64 operand(int which, unsigned n) const { return lane_at(operands_[which], operand_lane(), n); }

    u64 scalar(Op op, unsigned n, i64 immediate = 0) const {
        const Inst inst{.op = op, .type = scalar_type(lane_), .options = inst_.options, .immediate = immediate};
        return evaluate_float(inst, {operand(0, n), operand(1, n), operand(2, n)}, environment_);
    }

    u64 compare(unsigned n) const {
        const u64 relation = scalar(Op::frelation, n);
        const unsigned order = relation == float_relation::less      ? float_order::less
                               : relation == float_relation::equal   ? float_order::equal
                               : relation == float_relation::greater ? float_order::greater
                                                                     : float_order::unordered;
        return inst_.immediate & order ? ~u64{0} : 0;
    }

    u64 estimate(unsigned n) const {
        constexpr u64 one = 0x3f80'0000;
        FloatEnvironment flushing{.control = float_control::flush_to_zero | float_control::denormals_are_zero,
                                  .rules = sse_float_rules};
        Inst step{.op = Op::fsqrt, .type = Type::F32, .options = inst_.options};
        u128 divisor = operand(0, n);
        if (inst_.op == Op::vreciprocal_root_estimate) divisor = evaluate_float(step, {divisor}, flushing);
        step.op = Op::fdiv;
        return evaluate_float(step, {one, divisor}, flushing);
    }

    u64 lane_result(unsigned n) const {
        const bool is_even = n % 2 == 0;
        switch (inst_.op) {
            case Op::vfcompare: return compare(n);
            case Op::vreciprocal_estimate:
            case Op::vreciprocal_root_estimate: return estimate(n);
            case Op::vfsub_add: return scalar(is_even ? Op::fsub : Op::fadd, n);
            case Op::vfma_alternating: return scalar(Op::fma, n, inst_.immediate ^ (is_even ? fma_negate::addend : 0));
            case Op::vfloat_to_int: return scalar(Op::float_to_int, n);
            case Op::vint_to_float: return scalar(Op::int_to_float, n);
            default: return scalar(inst_.op, n, inst_.immediate);
        }
    }

    const Inst& inst_;
    const Operands& operands_;
    FloatEnvironment& environment_;
    Lane lane_;
};

}  // namespace

u128 evaluate_vector_float(const Inst& inst, const Operands& operands, FloatEnvironment& environment) {
    if (!has(inst.op, LowLane)) return LaneEvaluator(inst, operands, environment).result();
    const auto& [upper, a, b, c] = operands;
    const u128 low_lane = low_mask(bits_in(lane_of(inst)));
    const Operands scalars = computes_on_first(inst.op) ? operands : Operands{a, b, c};
    return (upper & ~low_lane) | (evaluate(scalar_part(inst), scalars, environment) & low_lane);
}

}  // namespace transom::ir
