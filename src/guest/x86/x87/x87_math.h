// The x87's arithmetic beyond IEEE 754's basic operations. As in soft_float, results are not yet rounded, and invalid
// operations and divisions by zero are flagged in the context. No operand is a NaN.
#pragma once

#include "support/float/soft_float.h"

namespace transom::guest::x86::x87 {

using soft_float::Context;
using soft_float::Number;

constexpr Number positive(i32 exponent, u64 high, u64 low = 0) {
    return {soft_float::Kind::Finite, false, exponent, u128{high} << 64 | low};
}

constexpr Number one = positive(0, u64{1} << 63);
constexpr Number log2_10 = positive(1, 0xd49a'784b'cd1b'8afe, 0x492b'f6ff'4daf'db4c);
constexpr Number log2_e = positive(0, 0xb8aa'3b29'5c17'f0bb, 0xbe87'fed0'691d'3e88);
constexpr Number pi = positive(1, 0xc90f'daa2'2168'c234, 0xc4c6'628b'80dc'1cd1);
constexpr Number log10_2 = positive(-2, 0x9a20'9a84'fbcf'f798, 0x8f89'59ac'0b7c'9178);
constexpr Number ln_2 = positive(-1, 0xb172'17f7'd1cf'79ab, 0xc9e3'b398'03f2'f6af);

// x * 2^n, for n cut to an integer.
Number scale(const Number& x, const Number& n, Context& context);

struct PartialRemainder {
    Number value;
    u64 quotient = 0;
    bool is_complete = true;
};
PartialRemainder partial_remainder(const Number& dividend, const Number& divisor, bool to_nearest, Context& context);

// These are correct to about 90 bits. The angle is below 2^63, and is reduced by the 66-bit pi that the manuals give.
Number sine(const Number& angle, Context& context);
Number cosine(const Number& angle, Context& context);
Number tangent(const Number& angle, Context& context);
Number arctangent(const Number& y, const Number& x);
// 2^x - 1.
Number power_of_two(const Number& x);
// y * log2(x), and y * log2(x + 1).
Number logarithm(const Number& y, const Number& x, Context& context);
Number logarithm_near_one(const Number& y, const Number& x, Context& context);

}  // namespace transom::guest::x86::x87
