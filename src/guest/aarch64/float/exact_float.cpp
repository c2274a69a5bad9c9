#include "guest/aarch64/float/exact_float.h"

#include <algorithm>
#include <optional>
#include <span>

#include "support/bits.h"
#include "support/float/soft_float.h"

namespace transom::guest::aarch64 {
namespace {

using namespace soft_float;
using enum FloatOperation;

constexpr Number positive_nan = -default_nan;

constexpr Format format_of(unsigned size) { return size == 1 ? binary16 : size == 2 ? binary32 : binary64; }
constexpr Number infinity(bool negative) { return {Kind::Infinity, negative}; }
constexpr Number zero(bool negative) { return {Kind::Zero, negative}; }

bool is_zero_times_infinity(const Number& a, const Number& b) {
    return (a.kind == Kind::Zero && b.kind == Kind::Infinity) || (a.kind == Kind::Infinity && b.kind == Kind::Zero);
}

// The two estimates that the architecture defines. Each takes and gives nine bits of a fraction.
template <typename Estimate>
constexpr std::array<u16, 512> table_of(Estimate estimate) {
    std::array<u16, 512> table{};
    for (u64 fraction = 128; fraction < table.size(); ++fraction) table[fraction] = estimate(fraction);
    return table;
}

constexpr auto reciprocals = table_of([](u64 fraction) { return ((1 << 19) / (2 * fraction + 1) + 1) / 2; });

constexpr auto reciprocal_roots = table_of([](u64 fraction) {
    const u64 middle = fraction < 256 ? 2 * fraction + 1 : 2 * (fraction | 1);
    u64 root = 512;
    for (u64 bit = 256; bit != 0; bit /= 2) root += middle * (root + bit) * (root + bit) < 1 << 28 ? bit : 0;
    return (root + 1) / 2;
});

// Estimates stand in inner loops, so singles that give a normal result take a short cut. False if any lane does not.
bool estimate_quickly(u128& lanes, const FloatStep& step) {
    constexpr u32 sign = 1U << 31;
    const bool is_root = step.operation == RootEstimate;
    if (step.size != 2 || (step.operation != ReciprocalEstimate && !is_root)) return false;
    auto singles = std::bit_cast<std::array<u32, 4>>(lanes);
    for (u32& single : std::span(singles).first(step.lanes)) {
        const u32 exponent = (is_root ? single : single & ~sign) >> 23;
        if (exponent < 1 || exponent > 252) return false;
        const u32 fraction = 256 | (single >> 15 & 255);
        const u32 estimate = is_root ? reciprocal_roots[fraction >> exponent % 2] : reciprocals[fraction];
        single = (single & sign) | (is_root ? (380 - exponent) / 2 : 253 - exponent) << 23 | (estimate & 255) << 15;
    }
    lanes = std::bit_cast<u128>(singles);
    return true;
}

class Unit {
public:
    Unit(u64 control, const FloatStep& step)
        : fpcr_(control),
          step_(step),
          context_{.rounding = step.rounding == Rounding::Current ? fpcr::rounding(control) : step.rounding} {}

    u8 flags() const { return context_.flags; }

    u64 lane(u64 a, u64 b, u64 c) {
        switch (step_.operation) {
            case FixedReciprocalEstimate: return a >> 31 ? reciprocals[a >> 23] << 23 : ~u64{0};
            case FixedRootEstimate: return a >> 30 ? reciprocal_roots[a >> 23] << 23 : ~u64{0};
            case FromSigned: return from_fixed(sign_extend(a, 8 << step_.size));
            case FromUnsigned: return from_fixed(a);
            case ToSigned:
            case ToUnsigned: return to_fixed(operand(a));
            case ToJavaScript: return to_javascript(a);
            case Convert:
            case ConvertToOdd: return convert(a);
            case ReciprocalExponent: return reciprocal_exponent(a);
            case IsEqual: return std::is_eq(order(a, b, false)) ? ~u64{0} : 0;
            case IsAtLeast: return std::is_gteq(order(a, b, true)) ? ~u64{0} : 0;
            case IsGreater: return std::is_gt(order(a, b, true)) ? ~u64{0} : 0;
            case Relation:
            case SignalingRelation: return relation(order(a, b, step_.operation == SignalingRelation));
            case Sqrt:
            case Round:
            case RoundExact:
            case ReciprocalEstimate:
            case RootEstimate: return result(unary(operand(a)));
            case MultiplyAdd: return result(multiply_add(operand(a), operand(b), operand(c)));
            default: return result(binary(operand(a), operand(b)));
        }
    }

private:
    bool is_conversion() const { return step_.operation == Convert || step_.operation == ConvertToOdd; }
    bool flushes(unsigned size) const {
        return size == 1 ? !is_conversion() && (fpcr_ & fpcr::flush_halves) : fpcr_ & fpcr::flush;
    }
    bool has_alternative_format(unsigned size) const { return size == 1 && (fpcr_ & fpcr::alternative_halves); }

    Number invalid() {
        context_.flags |= float_flag::invalid;
        return positive_nan;
    }

    Number operand(u64 bits) {
        const Number number = unpack(bits, format_of(step_.size));
        if (!number.is_subnormal(format_of(step_.size)) || !flushes(step_.size)) return number;
        if (step_.size != 1) context_.flags |= float_flag::denormal_operand;
        return zero(number.negative);
    }

    // Arm judges tininess before rounding, and flushing is not inexact.
    u64 result(const Number& number) {
        const Format format = format_of(step_.result_size);
        const bool is_tiny = number.is_subnormal(format);
        if (is_tiny && flushes(step_.result_size)) {
            context_.flags |= float_flag::underflow;
            return pack(zero(number.negative), format);
        }
        Context step{.rounding = context_.rounding};
        const u64 bits = pack(round(number, format, step), format);
        const bool is_inexact = step.flags & float_flag::inexact;
        context_.flags |= (step.flags & ~float_flag::underflow) | (is_tiny && is_inexact ? float_flag::underflow : 0);
        return bits | (is_inexact && step_.operation == ConvertToOdd);
    }

    // The first signaling NaN, or else the first quiet one.
    std::optional<Number> chosen_nan(std::initializer_list<Number> operands) {
        const Number* found = std::ranges::find_if(operands, &Number::is_signaling);
        if (found != operands.end()) context_.flags |= float_flag::invalid;
        if (found == operands.end()) found = std::ranges::find_if(operands, &Number::is_nan);
        if (found == operands.end()) return std::nullopt;
        if (fpcr_ & fpcr::default_nan) return positive_nan;
        return Number{Kind::Nan, found->negative, 0, found->significand | quiet_bit};
    }

    // For the result of an operation whose operands were no NaNs.
    static Number with_arms_nan(const Number& number) { return number.is_nan() ? positive_nan : number; }

    Number unary(const Number& a) {
        if (const auto nan = chosen_nan({a})) return *nan;
        switch (step_.operation) {
            case Sqrt: return with_arms_nan(square_root(a, context_));
            case RoundExact: return round_to_integral(a, context_);
            case ReciprocalEstimate: return reciprocal_estimate(a);
            case RootEstimate: return root_estimate(a);
            default: {
                Context quiet{.rounding = context_.rounding};
                return round_to_integral(a, quiet);
            }
        }
    }

    Number binary(Number a, Number b) {
        const FloatOperation operation = step_.operation;
        if (operation == ReciprocalStep || operation == RootStep) a = -a;
        if ((operation == MaxNumber || operation == MinNumber) && a.is_nan() != b.is_nan()) {
            Number& nan = a.is_nan() ? a : b;
            if (!nan.is_signaling()) nan = infinity(operation == MaxNumber);
        }
        if (const auto nan = chosen_nan({a, b})) return *nan;
        switch (operation) {
            case Add: return with_arms_nan(add(a, b, context_));
            case Subtract: return with_arms_nan(subtract(a, b, context_));
            case Multiply: return with_arms_nan(multiply(a, b, context_));
            case Divide: return with_arms_nan(divide(a, b, context_));
            case MultiplyExtended:
                return is_zero_times_infinity(a, b) ? from_integer(a.negative != b.negative, 2)
                                                    : multiply(a, b, context_);
            case ReciprocalStep: return newton_step(2, a, b);
            case RootStep: return halved(newton_step(3, a, b));
            default: return extremum(a, b, operation == Max || operation == MaxNumber);
        }
    }

    static Number halved(Number number) {
        if (number.kind == Kind::Finite) --number.exponent;
        return number;
    }

    Number newton_step(i64 constant, const Number& a, const Number& b) {
        return is_zero_times_infinity(a, b) ? from_signed(constant)
                                            : add(from_signed(constant), multiply(a, b, context_), context_);
    }

    static Number extremum(const Number& a, const Number& b, bool wants_larger) {
        const std::partial_ordering ordering = compare(a, b);
        const bool a_is_larger = std::is_eq(ordering) ? b.negative : std::is_gt(ordering);
        return a_is_larger == wants_larger ? a : b;
    }

    Number multiply_add(const Number& a, const Number& b, const Number& addend) {
        if (is_zero_times_infinity(a, b) && !addend.is_signaling()) return invalid();
        if (const auto nan = chosen_nan({addend, a, b})) return *nan;
        return with_arms_nan(add(multiply(a, b, context_), addend, context_));
    }

    std::partial_ordering order(u64 first, u64 second, bool any_nan_signals) {
        const Number a = operand(first), b = operand(second);
        if (a.is_signaling() || b.is_signaling() || (any_nan_signals && (a.is_nan() || b.is_nan()))) invalid();
        return compare(a, b);
    }

    static u64 relation(std::partial_ordering ordering) {
        using namespace ir::float_relation;
        if (std::is_eq(ordering)) return equal;
        if (std::is_lt(ordering)) return less;
        return std::is_gt(ordering) ? greater : unordered;
    }

    // Estimates

    Number division_by_zero(bool negative) {
        context_.flags |= float_flag::divide_by_zero;
        return infinity(negative);
    }

    Number reciprocal_estimate(const Number& a) {
        if (a.kind == Kind::Zero) return division_by_zero(a.negative);
        if (a.kind == Kind::Infinity) return zero(a.negative);
        return from_integer(a.negative, reciprocals[a.significand >> 119], -a.exponent - 9);
    }

    Number root_estimate(const Number& a) {
        if (a.kind == Kind::Zero) return division_by_zero(a.negative);
        if (a.negative) return invalid();
        if (a.kind == Kind::Infinity) return zero(false);
        // The operand is a fraction from a quarter up, times an even power of two.
        const int halvings = a.exponent % 2 == 0 ? 2 : 1;
        return from_integer(false, reciprocal_roots[a.significand >> (118 + halvings)],
                            -(a.exponent + halvings) / 2 - 8);
    }

    u64 reciprocal_exponent(u64 bits) {
        if (const auto nan = chosen_nan({operand(bits)})) return result(*nan);
        const Format format = format_of(step_.size);
        const unsigned shift = format.precision - 1;
        const u64 ones = low_mask(format.exponent_bits);
        const u64 exponent = bits >> shift & ones;
        return (bits & ~low_mask(shift + format.exponent_bits)) | (exponent == 0 ? ones - 1 : ones - exponent) << shift;
    }

    // Conversions

    u64 from_fixed(i128 integer) {
        return result(from_integer(integer < 0, integer < 0 ? -integer : integer, -step_.fraction_bits));
    }

    u64 to_fixed(Number a) {
        if (a.kind == Kind::Finite) a.exponent += step_.fraction_bits;
        const unsigned width = (8 << step_.result_size) - (step_.operation == ToSigned);
        const i128 highest = low_mask(width);
        Context step{.rounding = context_.rounding};
        const i128 integer = to_integer(a, step);
        const i128 clamped =
            a.is_nan() ? 0 : std::clamp(integer, step_.operation == ToSigned ? -highest - 1 : 0, highest);
        context_.flags |= clamped != integer ? float_flag::invalid : step.flags & float_flag::inexact;
        return clamped;
    }

    u64 to_javascript(u64 bits) {
        Context step{.rounding = Rounding::TowardZero};
        const i128 integer = to_integer(operand(bits), step);
        const u8 flags = integer != static_cast<i32>(integer) ? float_flag::invalid : step.flags & float_flag::inexact;
        context_.flags |= flags;
        const bool is_same = flags == 0 && (integer != 0 || bits == 0);
        return u64{is_same} << 32 | static_cast<u32>(integer);
    }

    // The alternative format of halves has no infinities or NaNs, and uses their exponent for numbers.
    u64 convert(u64 bits) {
        constexpr u64 top_exponent = 0x7c00, lowest_exponent_bit = 0x400, largest = 0x7fff;
        Number a = operand(bits);
        if (has_alternative_format(step_.size) && (bits & top_exponent) == top_exponent) {
            a = unpack(bits - lowest_exponent_bit, binary16);
            ++a.exponent;
        }
        if (!has_alternative_format(step_.result_size)) return result(chosen_nan({a}).value_or(a));

        const u64 sign = u64{a.negative} << 15;
        const bool is_number = a.kind == Kind::Zero || a.kind == Kind::Finite;
        if (is_number && (a.kind == Kind::Zero || a.exponent < binary16.max_exponent())) return result(a);
        Context step{.rounding = context_.rounding};
        const u64 half = pack(round(halved(a), binary16, step), binary16);
        if (is_number && !(step.flags & float_flag::overflow)) {
            context_.flags |= step.flags;
            return half + lowest_exponent_bit;
        }
        invalid();
        return a.is_nan() ? sign : sign | largest;
    }

    u64 fpcr_;
    FloatStep step_;
    Context context_;
};

}  // namespace

void carry_out(State& state, FloatStep step) {
    if (estimate_quickly(state.float_operands[0], step)) return;
    Unit unit(state.fpcr, step);
    const unsigned width = 8 << step.size;
    const unsigned result_width = 8 << step.result_size;
    u128 results = 0;
    for (unsigned i = 0; i < step.lanes; ++i) {
        const auto operand = [&](size_t which) {
            return static_cast<u64>(state.float_operands[which] >> (i * width)) & low_mask(width);
        };
        results |= u128{unit.lane(operand(0), operand(1), operand(2)) & low_mask(result_width)} << (i * result_width);
    }
    state.float_operands[0] = results;
    state.float_flags |= unit.flags();
}

}  // namespace transom::guest::aarch64
