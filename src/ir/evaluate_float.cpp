// Scalar floating point: soft float, plus what the FloatRules and the control word add to IEEE 754.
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
using Denormals = FloatRules::Denormals;

Format format_of(Type type) {
    if (type == Type::F16) return soft_float::binary16;
    return type == Type::F32 ? soft_float::binary32 : soft_float::binary64;
}

class FloatEvaluator {
public:
    FloatEvaluator(const Inst& inst, const Operands& operands, const FloatEnvironment& environment)
        : inst_(inst),
          options_(inst.float_options()),
          format_(format_of(inst.type)),
          operands_(operands),
          rules_(environment.rules),
          denormals_are_zero_(environment.control & float_control::denormals_are_zero),
          traps_underflow_(environment.control >> float_control::traps_shift & float_flag::underflow),
          context_{.rounding = options_.rounding == Rounding::Current
                                   ? static_cast<Rounding>(environment.control & float_control::rounding_mask)
                                   : options_.rounding,
                   .flush_to_zero = (environment.control & float_control::flush_to_zero) != 0 && inst.type != Type::F16,
                   .flushing_is_inexact = rules_.denormals != Denormals::FlushedTogether,
                   .is_tiny_before_rounding = rules_.is_tiny_before_rounding} {}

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
            // One lane of these. Denormals are not flushed on the binary16 side, except that a tiny result must raise
            // an underflow that traps.
            case Op::vhalf_to_float: return rounded(noted(0, unpack(operands_[0], soft_float::binary16)));
            case Op::vfloat_to_half:
                context_.flush_to_zero &= traps_underflow_;
                return packed(round(operand(0), soft_float::binary16, context_), soft_float::binary16);
            default: internal_error("not a float operation");
        }
    }

    u8 flags() const { return context_.flags | (reports_denormal() ? float_flag::denormal_operand : 0); }

private:
    bool reports_denormal() const {
        if (rules_.denormals == Denormals::FlushedTogether) return saw_denormal_ && denormals_are_zero_;
        // A NaN operand, an invalid operation and a division by zero each hide a denormal operand.
        const bool is_hidden = saw_nan() || (context_.flags & (float_flag::invalid | float_flag::divide_by_zero));
        const bool reports =
            rules_.denormals == Denormals::Reported && inst_.op != Op::fround && inst_.op != Op::float_to_int;
        return saw_denormal_ && !denormals_are_zero_ && reports && !is_hidden;
    }

    bool saw_nan() const { return std::ranges::any_of(seen_, &Number::is_nan); }
    unsigned integer_width() const { return is_wide(options_.integer) ? 64 : 32; }
    bool integer_is_signed() const { return !is_unsigned(options_.integer); }

    Number noted(unsigned index, const Number& number) { return seen_[index] = number; }
    Number operand(unsigned index) { return operand(index, format_); }
    Number operand(unsigned index, Format format) {
        const Number number = unpack(operands_[index], format);
        if (inst_.type == Type::F16) return noted(index, number);
        saw_denormal_ |= number.is_subnormal(format);
        if (number.is_subnormal(format) && denormals_are_zero_) return {Kind::Zero, number.negative};
        return noted(index, number);
    }

    Number integer_operand() const {
        return integer_is_signed() ? soft_float::from_signed(sign_extend(operands_[0], integer_width()))
                                   : soft_float::from_integer(false, operands_[0] & low_mask(integer_width()));
    }

    Number chosen_nan() const {
        const auto* chosen = seen_.end();
        if (rules_.nan_choice == FloatRules::NanChoice::SignalingFirst)
            chosen = std::ranges::find_if(seen_, &Number::is_signaling);
        if (chosen == seen_.end() && !rules_.has_canonical_nans())
            chosen = std::ranges::find_if(seen_, &Number::is_nan);
        Number nan = chosen == seen_.end() ? soft_float::default_nan : *chosen;
        if (chosen == seen_.end()) nan.negative = rules_.default_nan_is_negative;
        nan.significand |= soft_float::quiet_bit;
        return nan;
    }

    u64 packed(const Number& number, Format format) const {
        return pack(number.is_nan() ? chosen_nan() : number, format);
    }
    u64 rounded(const Number& number) { return packed(round(number, format_, context_), format_); }

    Number fused_multiply_add() {
        const Number a = operand(0), b = operand(1), c = operand(2);
        if (rules_.fused == FloatRules::Fused::AddendHidesInvalid && c.is_nan() && !a.is_nan() && !b.is_nan()) return c;
        const Number factor = inst_.immediate & fma_negate::product ? -a : a;
        const Number addend = inst_.immediate & fma_negate::addend ? -c : c;
        const Number product = multiply(factor, b, context_);
        if (rules_.fused == FloatRules::Fused::AddendFirst) {
            const bool is_zero_times_infinity = product.is_nan() && !a.is_nan() && !b.is_nan();
            seen_ = {is_zero_times_infinity && !c.is_signaling() ? Number{} : addend, factor, b};
        }
        return add(product, addend, context_);
    }

    Number integral() {
        const Number result = round_to_integral(operand(0), context_);
        if (!options_.signaling) context_.flags &= ~float_flag::inexact;
        return result;
    }

    std::partial_ordering order(const Number& a, const Number& b, bool signaling) {
        if (a.is_signaling() || b.is_signaling() || (signaling && saw_nan())) context_.flags |= float_flag::invalid;
        return compare(a, b);
    }

    u64 extremum(bool is_maximum) {
        const Number a = operand(0), b = operand(1);
        const bool only_compares = rules_.extremum == FloatRules::Extremum::SecondUnlessBeaten;
        const auto found = order(a, b, only_compares);
        const bool beats_second = is_maximum ? std::is_gt(found) : std::is_lt(found);
        if (only_compares) return pack(beats_second ? a : b, format_);

        const bool heeds_signaling = rules_.extremum == FloatRules::Extremum::IgnoresQuietNans;
        const bool gives_nan = (inst_.immediate == passes_nans_on && saw_nan()) ||
                               (heeds_signaling && (a.is_signaling() || b.is_signaling()));
        if (gives_nan) return pack(chosen_nan(), format_);
        const bool wins_by_sign = std::is_eq(found) && a.negative != is_maximum;
        return packed(beats_second || wins_by_sign || b.is_nan() ? a : b, format_);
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
        if (saw_nan()) return float_relation::unordered;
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
        const bool saturates = !saw_nan() && rules_.invalid_integer != FloatRules::InvalidInteger::LowestSigned;
        return saturates ? static_cast<u64>(nearest) & mask : integer_for_nan(rules_, options_.integer);
    }

    const Inst& inst_;
    FloatOptions options_;
    Format format_;
    const Operands& operands_;
    const FloatRules& rules_;
    bool denormals_are_zero_;
    bool traps_underflow_;
    soft_float::Context context_;
    bool saw_denormal_ = false;
    std::array<Number, 3> seen_{};  // The operands, in the order in which their NaNs are preferred.
};

}  // namespace

u128 evaluate_float(const Inst& inst, const Operands& operands, FloatEnvironment& environment) {
    FloatEvaluator evaluator(inst, operands, environment);
    const u64 result = evaluator.result();
    environment.flags |= evaluator.flags();
    return result;
}

}  // namespace transom::ir
