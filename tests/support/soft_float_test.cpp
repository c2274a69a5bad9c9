// Singles and doubles are tested through the IR, in ir/evaluate_float_test.cpp. These are the other formats.
#include "support/float/soft_float.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/edge_floats.h"

namespace transom::soft_float {
namespace {

TEST(SoftFloat, EveryHalfSurvivesWideningAndNarrowing) {
    for (u32 bits = 0; bits <= 0xffff; ++bits) {
        const Number half = unpack(bits, binary16);
        Context context;
        const u128 single = pack(round(half, binary32, context), binary32);
        const u32 back = pack(round(unpack(single, binary32), binary16, context), binary16);
        ASSERT_EQ(back, half.is_nan() ? bits | 0x200 : bits);
        ASSERT_EQ(context.flags, half.is_signaling() ? float_flag::invalid : 0);
    }
    EXPECT_EQ(static_cast<u32>(pack(unpack(0x7bff, binary16), binary32)), std::bit_cast<u32>(65504.0F));
    EXPECT_EQ(static_cast<u32>(pack(unpack(0x8001, binary16), binary32)), std::bit_cast<u32>(-0x1p-24F));
}

TEST(SoftFloat, IntegersSaturate) {
    Context context;
    constexpr i128 limit = i128{1} << 126;
    EXPECT_TRUE(to_integer(from_integer(true, 1, 125), context) == -limit / 2);
    EXPECT_TRUE(to_integer(from_integer(true, 1, 500), context) == -limit);
    EXPECT_TRUE(to_integer(default_nan, context) == limit);
}

#ifdef __x86_64__

struct Outcome {
    u128 bits = 0;
    u16 status = 0;
};

#define NATIVE(code)                                                                   \
    [](u128 a, u128 b, u16 control) {                                                  \
        Outcome outcome;                                                               \
        asm("fninit; fldcw %4; fldt %3; fldt %2;" code "; fnstsw %1; fstpt %0; fninit" \
            : "+m"(outcome.bits), "=m"(outcome.status)                                 \
            : "m"(a), "m"(b), "m"(control));                                           \
        return outcome;                                                                \
    }

u16 status_of(const Context& context) {
    using namespace float_flag;
    return (context.flags & invalid ? 0x01 : 0) | (context.flags & divide_by_zero ? 0x04 : 0) |
           (context.flags & overflow ? 0x08 : 0) | (context.flags & underflow ? 0x10 : 0) |
           (context.flags & inexact ? 0x20 : 0) | (context.rounded_up ? 0x200 : 0);
}

void expect_as_x87(Number (*operation)(const Number&, const Number&, Context&), Outcome (*native)(u128, u128, u16)) {
    constexpr std::array roundings{Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero};
    constexpr std::array<std::pair<u16, u8>, 3> precisions{{{0, 24}, {2, 53}, {3, 64}}};
    EdgeFloats source;
    for (int trial = 0; trial < 20'000; ++trial) {
        const u128 a = source.next(extended80), b = source.next(extended80);
        const Number first = unpack(a, extended80), second = unpack(b, extended80);
        // Between two NaNs, the x87 chooses by a rule of its own.
        if (first.is_nan() && second.is_nan()) continue;
        const auto [precision_bits, precision] = precisions[trial % 3];
        const u16 control = trial % 4 << 10 | precision_bits << 8 | 0x7f;
        Context context{roundings[trial % 4]};
        const Number result = round(operation(first, second, context), {extended80.exponent_bits, precision}, context);
        const Outcome expected = native(a, b, control);
        ASSERT_TRUE(pack(result, extended80) == expected.bits && status_of(context) == (expected.status & 0x23d))
            << fmt::format("{:#x} and {:#x} under {:#x}: {:#x}, {:#x} instead of {:#x}, {:#x}", a, b, control,
                           pack(result, extended80), status_of(context), expected.bits, expected.status);
    }
}

TEST(SoftFloat, ExtendedArithmeticAgreesWithTheX87AtEveryPrecision) {
    expect_as_x87(add, NATIVE("fadd %%st(1), %%st"));
    expect_as_x87(subtract, NATIVE("fsub %%st(1), %%st"));
    expect_as_x87(multiply, NATIVE("fmul %%st(1), %%st"));
    expect_as_x87(divide, NATIVE("fdiv %%st(1), %%st"));
    expect_as_x87([](const Number& a, const Number&, Context& context) { return square_root(a, context); },
                  NATIVE("fsqrt"));
}

#endif

}  // namespace
}  // namespace transom::soft_float
