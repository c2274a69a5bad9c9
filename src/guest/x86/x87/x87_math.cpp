// Each transcendental function reduces its argument, and sums a Taylor series in 128-bit fixed point.
#include "guest/x86/x87/x87_math.h"

#include <algorithm>
#include <array>
#include <span>

namespace transom::guest::x86::x87 {
namespace {

using namespace soft_float;

Number invalid(Context& context) {
    context.flags |= float_flag::invalid;
    return default_nan;
}

Number with_sign(Number number, bool negative) {
    number.negative = negative;
    return number;
}

Number shifted(Number number, i32 places) {
    if (number.kind == Kind::Finite) number.exponent += places;
    return number;
}

constexpr Number infinity{Kind::Infinity, false, 0, leading_bit};

// The arithmetic below keeps all but the last few of 128 bits.
u128 high_product(u128 a, u128 b) {
    const u128 a_low = static_cast<u64>(a), b_low = static_cast<u64>(b);
    return (a >> 64) * (b >> 64) + ((a >> 64) * b_low >> 64) + (a_low * (b >> 64) >> 64);
}

Number operator+(const Number& a, const Number& b) {
    Context ignored;
    return add(a, b, ignored);
}

Number operator-(const Number& a, const Number& b) { return a + -b; }

Number operator*(const Number& a, const Number& b) {
    return from_integer(a.negative != b.negative, high_product(a.significand, b.significand),
                        a.exponent + b.exponent - 126);
}

// One step of Newton's method doubles the bits of a 64-bit reciprocal, and a second one mends the quotient.
Number operator/(const Number& a, const Number& b) {
    Number inverse = from_integer(b.negative, leading_bit / (b.significand >> 64), -64 - b.exponent);
    inverse = inverse + inverse * (one - b * inverse);
    const Number quotient = a * inverse;
    return with_sign(quotient + inverse * (a - b * quotient), a.negative != b.negative);
}

// Coefficients have 127 fraction bits.
template <size_t count>
constexpr auto reciprocal_factorials(unsigned first, unsigned step) {
    std::array<u128, count> terms{};
    for (size_t i = 0; i < count; ++i) {
        terms[i] = leading_bit;
        for (unsigned factor = 2; factor <= first + i * step; ++factor) terms[i] /= factor;
    }
    return terms;
}

constexpr auto sine_terms = reciprocal_factorials<13>(1, 2);
constexpr auto cosine_terms = reciprocal_factorials<14>(0, 2);
constexpr auto exponential_terms = reciprocal_factorials<24>(1, 1);
constexpr auto arctangent_terms = [] {
    std::array<u128, 35> terms{};
    for (size_t i = 0; i < terms.size(); ++i) terms[i] = leading_bit / (2 * i + 1);
    return terms;
}();

// The polynomial at |z| < 1. However small z is, it shows in the last bit, so that the result rounds the right way.
Number series(std::span<const u128> terms, const Number& z) {
    if (z.kind == Kind::Zero) return one;
    const u128 fraction = z.exponent > -128 ? z.significand >> (-1 - z.exponent) : 0;
    u128 sum = 0;
    for (size_t i = terms.size(); i-- > 0;) {
        const u128 rest = high_product(sum, fraction) | 4;
        sum = z.negative ? terms[i] - rest : terms[i] + rest;
    }
    return from_integer(false, sum, -127);
}

struct ReducedAngle {
    Number rest;  // At most pi / 4 either way.
    unsigned quarter_turns;
};

ReducedAngle reduce(const Number& angle) {
    if (angle.kind == Kind::Zero || angle.exponent < -1) return {angle, 0};
    // In units of 2^-65, both of these are integers.
    constexpr u128 quarter_turn = pi.significand >> 62;
    const u128 magnitude = angle.significand >> 64 << (angle.exponent + 2);
    const u128 rest = magnitude % quarter_turn;
    const bool overshoots = rest > quarter_turn / 2;
    const unsigned turns = magnitude / quarter_turn + overshoots;
    return {from_integer(angle.negative != overshoots, overshoots ? quarter_turn - rest : rest, -65),
            angle.negative ? -turns : turns};
}

Number sine_of(const Number& rest, unsigned quarter_turns) {
    const Number z = -(rest * rest);
    const Number value = quarter_turns & 1 ? series(cosine_terms, z) : rest * series(sine_terms, z);
    return quarter_turns & 2 ? -value : value;
}

// For 0 < y <= x.
Number small_arctangent(const Number& y, const Number& x) {
    constexpr Number tangent_of_pi_over_8 = positive(-2, 0xd413'cccf'e779'9211);
    const bool turns = compare(y, x * tangent_of_pi_over_8) > 0;
    const Number ratio = turns ? (y - x) / (y + x) : y / x;
    const Number angle = ratio * series(arctangent_terms, -(ratio * ratio));
    return turns ? shifted(pi, -2) + angle : angle;
}

// log2(1 + x), for 1 + x between sqrt(1/2) and sqrt(2).
Number small_logarithm(const Number& x) {
    const Number ratio = x / (shifted(one, 1) + x);
    return shifted(log2_e, 1) * ratio * series(std::span(arctangent_terms).first(19), ratio * ratio);
}

// Either may be zero or infinite.
Number product(const Number& a, const Number& b, Context& context) {
    return a.kind == Kind::Finite && b.kind == Kind::Finite ? a * b : multiply(a, b, context);
}

}  // namespace

Number scale(const Number& x, const Number& n, Context& context) {
    if (n.kind == Kind::Infinity) return multiply(x, n.negative ? Number{} : n, context);
    // Anything more overflows or underflows all the same.
    constexpr i128 limit = 1 << 17;
    Context truncating{.rounding = Rounding::TowardZero};
    return shifted(x, std::clamp(to_integer(n, truncating), -limit, limit));
}

PartialRemainder partial_remainder(const Number& dividend, const Number& divisor, bool to_nearest, Context& context) {
    if (dividend.kind == Kind::Infinity || divisor.kind == Kind::Zero) return {invalid(context)};
    const i32 gap = dividend.exponent - divisor.exponent;
    if (dividend.kind == Kind::Zero || divisor.kind == Kind::Infinity || gap < -1) return {dividend};

    // A long way is gone in steps of 32 to 63 bits.
    const bool is_complete = gap < 64;
    const i32 step = is_complete ? gap : 32 + gap % 32;
    const u128 numerator = dividend.significand >> (63 - step);
    const u128 denominator = divisor.significand >> 63;
    const u128 quotient = numerator / denominator;
    const u128 rest = numerator % denominator;
    const bool overshoots = to_nearest && is_complete && 2 * rest + (quotient & 1) > denominator;
    return {from_integer(dividend.negative != overshoots, overshoots ? denominator - rest : rest,
                         dividend.exponent - step - 64),
            is_complete ? static_cast<u64>(quotient + overshoots) : 0, is_complete};
}

Number sine(const Number& angle, Context& context) {
    if (angle.kind == Kind::Infinity) return invalid(context);
    const auto [rest, quarter_turns] = reduce(angle);
    return sine_of(rest, quarter_turns);
}

Number cosine(const Number& angle, Context& context) {
    if (angle.kind == Kind::Infinity) return invalid(context);
    const auto [rest, quarter_turns] = reduce(angle);
    return sine_of(rest, quarter_turns + 1);
}

Number tangent(const Number& angle, Context& context) {
    return angle.kind == Kind::Finite ? sine(angle, context) / cosine(angle, context) : sine(angle, context);
}

Number arctangent(const Number& y, const Number& x) {
    const Number height = with_sign(y, false), width = with_sign(x, false);
    const bool is_steep = compare(height, width) > 0;
    const Number& small = is_steep ? width : height;
    const Number& large = is_steep ? height : width;
    Number angle;
    if (small.kind == Kind::Infinity) {
        angle = shifted(pi, -2);
    } else if (small.kind == Kind::Finite && large.kind == Kind::Finite) {
        angle = small_arctangent(small, large);
    }
    if (is_steep) angle = shifted(pi, -1) - angle;
    return with_sign(x.negative ? pi - angle : angle, y.negative);
}

Number power_of_two(const Number& x) {
    if (x.kind != Kind::Finite) return x.kind == Kind::Infinity && x.negative ? -one : x;
    // Beyond 1 the result is undefined.
    if (x.exponent >= 0) return std::is_eq(compare(x, -one)) ? shifted(x, -1) : x;
    const Number natural = x * ln_2;
    return natural * series(exponential_terms, natural);
}

Number logarithm(const Number& y, const Number& x, Context& context) {
    if (x.kind == Kind::Zero) return divide(-y, {}, context);
    if (x.negative) return invalid(context);
    if (x.kind == Kind::Infinity) return multiply(y, infinity, context);
    constexpr u128 root_of_two = u128{0xb504'f333'f9de'6484} << 64;
    const i32 whole = x.exponent + (x.significand > root_of_two);
    return product(y, from_signed(whole) + small_logarithm(shifted(x, -whole) - one), context);
}

Number logarithm_near_one(const Number& y, const Number& x, Context& context) {
    if (x.kind == Kind::Zero) return multiply(y, x, context);
    if (x.kind == Kind::Finite && x.exponent < -2) return product(y, small_logarithm(x), context);
    return logarithm(y, x + one, context);
}

}  // namespace transom::guest::x86::x87
