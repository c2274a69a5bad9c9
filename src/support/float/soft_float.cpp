#include "support/float/soft_float.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "support/bits.h"

namespace transom::soft_float {
namespace {

constexpr Number zero(bool negative) { return {Kind::Zero, negative}; }
constexpr Number infinity(bool negative) { return {Kind::Infinity, negative, 0, leading_bit}; }

constexpr unsigned fraction_bits(Format format) { return format.precision - !format.stores_leading_bit; }

unsigned leading_zeros(u128 value) {
    const auto high = static_cast<u64>(value >> 64);
    return high != 0 ? std::countl_zero(high) : 64 + std::countl_zero(static_cast<u64>(value));
}

// The result's lowest bit is set if any set bit was shifted out.
u128 shift_right_sticky(u128 value, unsigned count) {
    if (count >= 128) return value != 0;
    return value >> count | ((value & ((u128{1} << count) - 1)) != 0);
}

Number invalid(Context& context) {
    context.flags |= float_flag::invalid;
    return default_nan;
}

Number first_nan(const Number& a, const Number& b, Context& context) {
    if (a.is_signaling() || b.is_signaling()) context.flags |= float_flag::invalid;
    Number nan = a.is_nan() ? a : b;
    nan.significand |= quiet_bit;
    return nan;
}

bool rounds_away_from_zero(Rounding rounding, bool negative) {
    return rounding == (negative ? Rounding::Down : Rounding::Up);
}

// Rounds a Finite number to its first `kept` bits, of which there may be none or fewer.
Number keep_bits(const Number& number, i32 kept, Context& context) {
    // Two bits stay below the last one kept: the half, and whether there is more.
    const u128 guarded = shift_right_sticky(number.significand, 126 - kept);
    const u128 truncated = guarded >> 2;
    const unsigned rest = guarded & 3;
    switch (context.rounding) {
        case Rounding::NearestEven: context.rounded_up = rest + (truncated & 1) > 2; break;
        case Rounding::NearestAway: context.rounded_up = rest >= 2; break;
        default: context.rounded_up = rest != 0 && rounds_away_from_zero(context.rounding, number.negative);
    }
    if (rest != 0) context.flags |= float_flag::inexact;
    return from_integer(number.negative, truncated + context.rounded_up, number.exponent + 1 - kept);
}

Number overflow(bool negative, Format format, Context& context) {
    context.flags |= float_flag::overflow | float_flag::inexact;
    context.rounded_up = context.rounding == Rounding::NearestEven || context.rounding == Rounding::NearestAway ||
                         rounds_away_from_zero(context.rounding, negative);
    if (context.rounded_up) return infinity(negative);
    return {Kind::Finite, negative, format.max_exponent(), ~u128{0} << (128 - format.precision)};
}

// `rounded` has the full precision, and an exponent of any size.
Number round_subnormal(const Number& number, const Number& rounded, u8 earlier_flags, Format format, Context& context) {
    const bool is_tiny = context.is_tiny_before_rounding || rounded.is_subnormal(format);
    if (is_tiny && context.flush_to_zero) {
        context.flags = earlier_flags | float_flag::underflow | (context.flushing_is_inexact ? float_flag::inexact : 0);
        context.rounded_up = false;
        return zero(number.negative);
    }
    const Number result = keep_bits(number, format.precision - (format.min_exponent() - number.exponent), context);
    if (is_tiny && std::is_neq(compare(result, number))) context.flags |= float_flag::underflow;
    return result;
}

std::strong_ordering compare_magnitudes(const Number& a, const Number& b) {
    if (a.kind != Kind::Finite || b.kind != Kind::Finite) return a.kind <=> b.kind;
    return std::tie(a.exponent, a.significand) <=> std::tie(b.exponent, b.significand);
}

}  // namespace

Number unpack(u128 bits, Format format) {
    const unsigned width = fraction_bits(format);
    const auto biased = static_cast<i32>(bits >> width & low_mask(format.exponent_bits));
    const bool negative = (bits >> (width + format.exponent_bits) & 1) != 0;
    const u64 significand = (bits & low_mask(width)) | u64{biased != 0} << (format.precision - 1);
    if (biased > 2 * format.max_exponent()) {
        const u128 payload = u128{significand} << (128 - format.precision);
        return {payload == leading_bit ? Kind::Infinity : Kind::Nan, negative, 0, payload};
    }
    return from_integer(negative, significand, std::max(biased, 1) - format.max_exponent() - (format.precision - 1));
}

u128 pack(const Number& number, Format format) {
    u64 significand = number.significand >> (128 - format.precision);
    u64 biased = number.kind == Kind::Zero ? 0 : low_mask(format.exponent_bits);
    if (number.kind == Kind::Finite) {
        biased = std::max(number.exponent + format.max_exponent(), 0);
        if (biased == 0) significand >>= format.min_exponent() - number.exponent;
    }
    const unsigned width = fraction_bits(format);
    return u128{u64{number.negative} << format.exponent_bits | biased} << width | (significand & low_mask(width));
}

Number round(const Number& number, Format format, Context& context) {
    context.rounded_up = false;
    if (number.kind != Kind::Finite) return number.is_nan() ? first_nan(number, number, context) : number;
    const u8 earlier_flags = context.flags;
    const Number result = keep_bits(number, format.precision, context);
    if (number.is_subnormal(format)) return round_subnormal(number, result, earlier_flags, format, context);
    return result.exponent > format.max_exponent() ? overflow(number.negative, format, context) : result;
}

Number from_integer(bool negative, u128 magnitude, i32 scale) {
    if (magnitude == 0) return zero(negative);
    const unsigned shift = leading_zeros(magnitude);
    return {Kind::Finite, negative, scale + 127 - static_cast<i32>(shift), magnitude << shift};
}

i128 to_integer(const Number& number, Context& context) {
    const Number whole = round_to_integral(number, context);
    if (whole.kind == Kind::Zero) return 0;
    const bool fits = whole.kind == Kind::Finite && whole.exponent < 126;
    const i128 magnitude = fits ? whole.significand >> (127 - whole.exponent) : u128{1} << 126;
    return whole.negative && !whole.is_nan() ? -magnitude : magnitude;
}

Number round_to_integral(const Number& number, Context& context) {
    context.rounded_up = false;
    if (number.is_nan()) return first_nan(number, number, context);
    return number.kind == Kind::Finite && number.exponent < 126 ? keep_bits(number, number.exponent + 1, context)
                                                                : number;
}

Number add(const Number& a, const Number& b, Context& context) {
    if (a.is_nan() || b.is_nan()) return first_nan(a, b, context);
    const auto order = compare_magnitudes(a, b);
    const bool subtracts = a.negative != b.negative;
    if (subtracts && std::is_eq(order)) {
        return a.kind == Kind::Infinity ? invalid(context) : zero(context.rounding == Rounding::Down);
    }
    const Number& large = std::is_lt(order) ? b : a;
    const Number& small = std::is_lt(order) ? a : b;
    if (large.kind == Kind::Infinity || small.kind == Kind::Zero) return large;

    // One bit is kept free for the carry.
    const u128 first = shift_right_sticky(large.significand, 1);
    const u128 second = shift_right_sticky(small.significand, 1 + large.exponent - small.exponent);
    return from_integer(large.negative, subtracts ? first - second : first + second, large.exponent - 126);
}

Number subtract(const Number& a, const Number& b, Context& context) { return add(a, b.is_nan() ? b : -b, context); }

Number multiply(const Number& a, const Number& b, Context& context) {
    if (a.is_nan() || b.is_nan()) return first_nan(a, b, context);
    const bool negative = a.negative != b.negative;
    if (a.kind == Kind::Infinity || b.kind == Kind::Infinity) {
        return a.kind == Kind::Zero || b.kind == Kind::Zero ? invalid(context) : infinity(negative);
    }
    return from_integer(negative, (a.significand >> 64) * (b.significand >> 64), a.exponent + b.exponent - 126);
}

Number divide(const Number& a, const Number& b, Context& context) {
    if (a.is_nan() || b.is_nan()) return first_nan(a, b, context);
    const bool negative = a.negative != b.negative;
    if (a.kind != Kind::Finite || b.kind != Kind::Finite) {
        if (a.kind == b.kind) return invalid(context);
        if (a.kind == Kind::Finite && b.kind == Kind::Zero) context.flags |= float_flag::divide_by_zero;
        return a.kind > b.kind ? infinity(negative) : zero(negative);
    }
    // Long division in two digits, of about 64 and of 32 bits.
    const u128 divisor = b.significand >> 64;
    const u128 rest = a.significand % divisor << 32;
    const u128 quotient = a.significand / divisor << 32 | rest / divisor | (rest % divisor != 0);
    return from_integer(negative, quotient, a.exponent - b.exponent - 96);
}

Number square_root(const Number& a, Context& context) {
    if (a.is_nan()) return first_nan(a, a, context);
    if (a.negative && a.kind != Kind::Zero) return invalid(context);
    if (a.kind != Kind::Finite) return a;

    // Each step takes two bits of the radicand, whose exponent is made even, and finds one of the root.
    constexpr i32 root_bits = 66;
    u128 radicand = a.exponent & 1 ? a.significand : a.significand >> 1;
    u128 root = 0;
    u128 rest = 0;
    for (i32 step = 0; step < root_bits; ++step, radicand <<= 2) {
        rest = rest << 2 | radicand >> 126;
        const u128 trial = root << 2 | 1;
        const bool fits = rest >= trial;
        rest -= fits ? trial : 0;
        root = root << 1 | fits;
    }
    return from_integer(false, root << 1 | (rest != 0), (a.exponent >> 1) - root_bits);
}

std::partial_ordering compare(const Number& a, const Number& b) {
    if (a.is_nan() || b.is_nan()) return std::partial_ordering::unordered;
    if (a.kind == Kind::Zero && b.kind == Kind::Zero) return std::partial_ordering::equivalent;
    if (a.negative != b.negative) return b.negative <=> a.negative;
    return a.negative ? compare_magnitudes(b, a) : compare_magnitudes(a, b);
}

}  // namespace transom::soft_float
