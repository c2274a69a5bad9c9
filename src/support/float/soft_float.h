// IEEE 754 arithmetic in integers. An operation takes three steps, of which only the outer two know a format:
//
//     pack(round(add(unpack(a, format), unpack(b, format), context), format, context), format)
//
// Between them a result keeps 128 bits, the lowest of which records that more were cut off, so that rounding it once to
// any precision up to 64 bits is correct. A product is exact: adding to it before rounding is a fused multiply-add, for
// precisions up to 62 bits. Otherwise operands have at most 64 significant bits.
//
// An operation passes on its first NaN operand, quieted, and is invalid if any is signaling. Any other invalid
// operation gives default_nan. A guest with other rules deals with NaN operands first.
#pragma once

#include <compare>

#include "support/float/float_environment.h"
#include "support/types.h"

namespace transom::soft_float {

// round() takes any precision with any exponent range, which is what the x87's precision control asks for.
struct Format {
    u8 exponent_bits;
    u8 precision;  // Counts the leading bit.
    bool stores_leading_bit = false;

    constexpr i32 max_exponent() const { return (1 << (exponent_bits - 1)) - 1; }
    constexpr i32 min_exponent() const { return 1 - max_exponent(); }
};

constexpr Format binary16{5, 11};
constexpr Format binary32{8, 24};
constexpr Format binary64{11, 53};
constexpr Format extended80{15, 64, true};

enum class Kind : u8 { Zero, Finite, Infinity, Nan };

constexpr u128 leading_bit = u128{1} << 127;
constexpr u128 quiet_bit = leading_bit >> 1;

// A Finite number is significand * 2^(exponent - 127) with the leading bit set, even if it was subnormal. A NaN's
// payload follows the leading bit.
struct Number {
    Kind kind = Kind::Zero;
    bool negative = false;
    i32 exponent = 0;
    u128 significand = 0;

    constexpr bool is_nan() const { return kind == Kind::Nan; }
    constexpr bool is_signaling() const { return is_nan() && !(significand & quiet_bit); }
    constexpr bool is_subnormal(Format format) const {
        return kind == Kind::Finite && exponent < format.min_exponent();
    }
    constexpr Number operator-() const { return {kind, !negative, exponent, significand}; }
};

constexpr Number default_nan{Kind::Nan, true, 0, leading_bit | quiet_bit};

struct Context {
    Rounding rounding = Rounding::NearestEven;  // Never Current.
    bool flush_to_zero = false;                 // A tiny result becomes zero, which counts as an underflow.
    u8 flags = 0;                               // Sticky float_flag bits, other than denormal_operand.
    bool rounded_up = false;                    // The last rounding made the magnitude larger.
    bool flushing_is_inexact = true;
    bool is_tiny_before_rounding = false;
};

// Ignores bits above the format's. Where the leading bit is stored, the caller first rules out the encodings that
// have it clear under an exponent other than zero.
Number unpack(u128 bits, Format format);
// Takes a number that the format can hold, or a NaN, whose payload it cuts to size.
u128 pack(const Number& number, Format format);
// Also quiets a NaN, which makes it a whole conversion between formats.
Number round(const Number& number, Format format, Context& context);

// magnitude * 2^scale.
Number from_integer(bool negative, u128 magnitude, i32 scale = 0);
inline Number from_signed(i64 integer) { return from_integer(integer < 0, integer < 0 ? -i128{integer} : integer); }
// Rounds as the context says. Magnitudes from 2^126 up, infinity included, give 2^126, and a NaN gives +2^126.
i128 to_integer(const Number& number, Context& context);
Number round_to_integral(const Number& number, Context& context);

Number add(const Number& a, const Number& b, Context& context);
Number subtract(const Number& a, const Number& b, Context& context);
Number multiply(const Number& a, const Number& b, Context& context);
Number divide(const Number& a, const Number& b, Context& context);
Number square_root(const Number& a, Context& context);

// Raises nothing.
std::partial_ordering compare(const Number& a, const Number& b);

}  // namespace transom::soft_float
