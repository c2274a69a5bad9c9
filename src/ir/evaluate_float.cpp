// Scalar floating point: soft float, plus what a NanRule and the control word add to IEEE 754.
#include <algorithm>

#include "ir/evaluate.h"
#include "support/bits.h"
#include "support/check.h"
#include "support/float/soft_float.h"

namespace transom::ir {
namespace {

using soft_float::Format;
using soft_float::Kind;
using soft_float::Number;

class FloatEvaluator {
public:
    FloatEvaluator(const Inst& inst, const Operands& operands, u8 control)
        : inst_(inst),
          options_(inst.float_options()),
          format_(inst.type == Type::F32 ? soft_float::binary32 : soft_float::binary64),
          operands_(operands),
          denormals_are_zero_(control & float_control::denormals_are_zero),
          context_{options_.rounding == Rounding::Current
                       ? static_cast<Rounding>(control & float_control::rounding_mask)
                       : options_.rounding,
                   (control & float_control::flush_to_zero) != 0} {}

    u64 result() {
        switch (inst_.op) {
            case Op::fadd: return rounded(add(operand(0), operand(1), context_));
            case Op::fsub: return rounded(subtract(operand(0), operand(1), context_));
            case Op::fmul: return rounded(multiply(operand(0), operand(1), context_));
            case Op::fdiv: return rounded(divide(operand(0), operand(1), context_));
            case Op::fsqrt: return rounded(square_root(operand(0), context_));
            case Op::fma: return rounded(fused_multiply_add());
            case Op::fmin:
            case Op::fmax: return extremum(inst_.op == Op::fmax);
            case Op::fround: return rounded(integral());
            case Op::fconvert:
                return rounded(operand(0, inst_.type == Type::F32 ? soft_float::binary64 : soft_float::binary32));
            case Op::fcompare: return satisfies_condition();
            case Op::fsignal:
            case Op::frelation: return relation();
            case Op::float_to_int: return to_integer();
            case Op::int_to_float: return rounded(integer_operand());
            // One lane of these. Denormals are never flushed on the binary16 side.
            case Op::vhalf_to_float: return rounded(unpack(operands_[0], soft_float::binary16));
            case Op::vfloat_to_half:
                context_.flush_to_zero = false;
                return pack(round(operand(0), soft_float::binary16, context_), soft_float::binary16);
            default: internal_error("not a float operation");
        }
    }

    u8 flags() const {
        // A NaN operand, an invalid operation and a division by zero each hide a denormal operand.
        const bool is_hidden = saw_nan_ || (context_.flags & (float_flag::invalid | float_flag::divide_by_zero));
        const bool reports = propagates() && inst_.op != Op::fround && inst_.op != Op::float_to_int;
        return context_.flags | (saw_denormal_ && reports && !is_hidden ? float_flag::denormal_operand : 0);
    }

private:
    bool propagates() const { return options_.nans == NanRule::Propagate; }
    unsigned integer_width() const { return options_.integer <= IntegerKind::Unsigned32 ? 32 : 64; }
    bool integer_is_signed() const {
        return options_.integer == IntegerKind::Signed32 || options_.integer == IntegerKind::Signed64;
    }

    Number operand(unsigned index) { return operand(index, format_); }
    Number operand(unsigned index, Format format) {
        const Number number = unpack(operands_[index], format);
        if (number.is_subnormal(format) && denormals_are_zero_) return {Kind::Zero, number.negative};
        saw_denormal_ |= number.is_subnormal(format);
        saw_nan_ |= number.is_nan();
        return number;
    }

    Number integer_operand() const {
        return integer_is_signed() ? soft_float::from_signed(sign_extend(operands_[0], integer_width()))
                                   : soft_float::from_integer(false, operands_[0] & low_mask(integer_width()));
    }

    u64 packed(const Number& number) const {
        return pack(number.is_nan() && !propagates() ? -soft_float::default_nan : number, format_);
    }
    u64 rounded(const Number& number) { return packed(round(number, format_, context_)); }

    Number fused_multiply_add() {
        const Number a = operand(0), b = operand(1), c = operand(2);
        // A NaN addend that is passed on keeps 0 * infinity from being invalid.
        if (propagates() && c.is_nan() && !a.is_nan() && !b.is_nan()) return c;
        const auto negated_if = [&](unsigned bit, const Number& x) {
            return inst_.immediate & bit && !x.is_nan() ? -x : x;
        };
        const Number product = multiply(a, b, context_);
        return add(negated_if(fma_negate::product, product), negated_if(fma_negate::addend, c), context_);
    }

    Number integral() {
        const Number result = round_to_integral(operand(0), context_);
        if (!options_.signaling) context_.flags &= ~float_flag::inexact;
        return result;
    }

    std::partial_ordering order(const Number& a, const Number& b, bool signaling) {
        if (a.is_signaling() || b.is_signaling() || (signaling && saw_nan_)) context_.flags |= float_flag::invalid;
        return compare(a, b);
    }

    u64 extremum(bool is_maximum) {
        const Number a = operand(0), b = operand(1);
        const auto found = order(a, b, propagates());
        bool takes_first = is_maximum ? std::is_gt(found) : std::is_lt(found);
        if (!propagates()) takes_first |= b.is_nan() || (std::is_eq(found) && a.negative != is_maximum);
        return packed(takes_first ? a : b);
    }

    bool satisfies_condition() {
        const auto found = order(operand(0), operand(1), options_.signaling);
        switch (static_cast<FloatCondition>(inst_.immediate)) {
            case FloatCondition::Equal: return std::is_eq(found);
            case FloatCondition::Less: return std::is_lt(found);
            default: return std::is_lteq(found);
        }
    }

    u64 relation() {
        const auto found = order(operand(0), operand(1), options_.signaling);
        if (saw_nan_) return float_relation::unordered;
        return std::is_eq(found)   ? float_relation::equal
               : std::is_lt(found) ? float_relation::less
                                   : float_relation::greater;
    }

    u64 to_integer() {
        const u64 mask = low_mask(integer_width());
        const i128 highest = integer_is_signed() ? mask >> 1 : mask;
        const i128 exact = soft_float::to_integer(operand(0), context_);
        const i128 nearest = std::clamp(exact, integer_is_signed() ? -highest - 1 : 0, highest);
        if (nearest == exact) return exact & mask;
        context_.flags = float_flag::invalid;
        return propagates() ? mask ^ mask >> 1 : nearest & mask;
    }

    const Inst& inst_;
    FloatOptions options_;
    Format format_;
    const Operands& operands_;
    bool denormals_are_zero_;
    soft_float::Context context_;
    bool saw_denormal_ = false;
    bool saw_nan_ = false;
};

}  // namespace

u128 evaluate_float(const Inst& inst, const Operands& operands, FloatEnvironment& environment) {
    FloatEvaluator evaluator(inst, operands, environment.control);
    const u64 result = evaluator.result();
    environment.flags |= evaluator.flags();
    return result;
}

}  // namespace transom::ir
