// The processor is the oracle of sse_float_rules. QEMU is that of riscv_float_rules, in tests/guest/riscv64, and of
// arm_float_rules, when the random IR runs on an AArch64 host.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "ir/evaluate.h"
#include "support/edge_floats.h"

namespace transom::ir {
namespace {

#ifdef __x86_64__

using Native = u64 (*)(u64 a, u64 b, u64 c, u32& mxcsr);

// The operands are in xmm0 to xmm2, and the first is in rax too.
#define NATIVE(code)                                                                          \
    [](u64 a, u64 b, u64 c, u32& mxcsr) {                                                     \
        u32 saved = 0;                                                                        \
        asm("stmxcsr %2; movq %0, %%xmm0; movq %3, %%xmm1; movq %4, %%xmm2; ldmxcsr %1;" code \
            "; stmxcsr %1; ldmxcsr %2"                                                        \
            : "+a"(a), "+m"(mxcsr), "+m"(saved)                                               \
            : "r"(b), "r"(c)                                                                  \
            : "xmm0", "xmm1", "xmm2", "cc");                                                  \
        return a;                                                                             \
    }
#define TO_FLOAT(code) NATIVE(code "; movq %%xmm0, %%rax")
#define TO_TRUTH(code) NATIVE(code " %%xmm1, %%xmm0; movd %%xmm0, %%eax; and $1, %%eax")
#define TO_RELATION(code) NATIVE(code " %%xmm1, %%xmm0; lahf; shr $8, %%eax; and $0x45, %%eax")

struct Case {
    Op op;
    Native native;
    i64 immediate = 0;
    bool signaling = false;
    IntegerKind integer = IntegerKind::Signed32;
};

// clang-format off
#define CASES(s, other) {                                                                        \
    {Op::fadd, TO_FLOAT("add" s " %%xmm1, %%xmm0")},                                             \
    {Op::fsub, TO_FLOAT("sub" s " %%xmm1, %%xmm0")},                                             \
    {Op::fmul, TO_FLOAT("mul" s " %%xmm1, %%xmm0")},                                             \
    {Op::fdiv, TO_FLOAT("div" s " %%xmm1, %%xmm0")},                                             \
    {Op::fmin, TO_FLOAT("min" s " %%xmm1, %%xmm0")},                                             \
    {Op::fmax, TO_FLOAT("max" s " %%xmm1, %%xmm0")},                                             \
    {Op::fsqrt, TO_FLOAT("sqrt" s " %%xmm0, %%xmm0")},                                           \
    {Op::fma, TO_FLOAT("vfmadd132" s " %%xmm1, %%xmm2, %%xmm0")},                                \
    {Op::fma, TO_FLOAT("vfnmadd132" s " %%xmm1, %%xmm2, %%xmm0"), fma_negate::product},          \
    {Op::fma, TO_FLOAT("vfmsub132" s " %%xmm1, %%xmm2, %%xmm0"), fma_negate::addend},            \
    {Op::fround, TO_FLOAT("round" s " $12, %%xmm0, %%xmm0")},                                    \
    {Op::fround, TO_FLOAT("round" s " $4, %%xmm0, %%xmm0"), 0, true},                            \
    {Op::fconvert, TO_FLOAT("cvt" other "2" s " %%xmm0, %%xmm0")},                               \
    {Op::fcompare, TO_TRUTH("cmpeq" s), static_cast<i64>(FloatCondition::Equal)},                \
    {Op::fcompare, TO_TRUTH("cmplt" s), static_cast<i64>(FloatCondition::Less), true},           \
    {Op::fcompare, TO_TRUTH("cmple" s), static_cast<i64>(FloatCondition::LessEqual), true},      \
    {Op::frelation, TO_RELATION("ucomi" s)},                                                     \
    {Op::frelation, TO_RELATION("comi" s), 0, true},                                             \
    {Op::float_to_int, NATIVE("cvt" s "2si %%xmm0, %%eax")},                                     \
    {Op::float_to_int, NATIVE("cvt" s "2si %%xmm0, %%rax"), 0, false, IntegerKind::Signed64},    \
    {Op::int_to_float, TO_FLOAT("cvtsi2" s " %%eax, %%xmm0")},                                   \
    {Op::int_to_float, TO_FLOAT("cvtsi2" s " %%rax, %%xmm0"), 0, false, IntegerKind::Signed64}}
// clang-format on

u32 mxcsr_for(u8 control) {
    constexpr std::array<u32, 4> rounding{0, 3, 1, 2};
    constexpr u32 all_masked = 0x1f80;
    return all_masked | rounding[control & float_control::rounding_mask] << 13 |
           (control & float_control::flush_to_zero ? 0x8000 : 0) |
           (control & float_control::denormals_are_zero ? 0x40 : 0);
}

u8 flags_in(u32 mxcsr) {
    using namespace float_flag;
    u8 flags = 0;
    for (const u8 flag : {invalid, denormal_operand, divide_by_zero, overflow, underflow, inexact}) {
        flags |= mxcsr & 1 ? flag : 0;
        mxcsr >>= 1;
    }
    return flags;
}

void expect_as_native(Type type, const Case& tested) {
    if (tested.op == Op::fma && !__builtin_cpu_supports("fma")) return;
    const FloatOptions options{.signaling = tested.signaling, .integer = tested.integer};
    const Inst inst{
        .op = tested.op, .type = type, .options = std::bit_cast<u16>(options), .immediate = tested.immediate};
    const bool reads_singles = (type == Type::F32) != (tested.op == Op::fconvert);
    EdgeFloats source;
    const auto next = [&]() -> u64 {
        if (tested.op == Op::int_to_float) return source.integer();
        return reads_singles ? source.next(soft_float::binary32) | source.bits() << 32
                             : source.next(soft_float::binary64);
    };
    for (int round = 0; round < 10'000; ++round) {
        const u64 a = next(), b = next(), c = next();
        FloatEnvironment environment{.control = static_cast<u8>(source.bits() % 16), .rules = sse_float_rules};
        u32 mxcsr = mxcsr_for(environment.control);
        const u64 expected = tested.native(a, b, c, mxcsr) & low_mask(inst.gives_float() ? bits_in(type) : 64);
        const u64 result = evaluate(inst, {a, b, c}, environment);
        ASSERT_EQ(std::pair(result, +environment.flags), std::pair(expected, +flags_in(mxcsr)))
            << fmt::format("{} {:#x} {:#x} {:#x}, control {}", info(inst.op).name, a, b, c, environment.control);
    }
}

TEST(EvaluateFloat, SinglesAgreeWithSse) {
    const Case cases[] = CASES("ss", "sd");
    for (const Case& tested : cases) expect_as_native(Type::F32, tested);
}

TEST(EvaluateFloat, DoublesAgreeWithSse) {
    const Case cases[] = CASES("sd", "ss");
    for (const Case& tested : cases) expect_as_native(Type::F64, tested);
}

#endif

std::pair<u64, int> on_arm(Op op, Operands operands, u16 control = 0, i64 immediate = 0) {
    FloatEnvironment environment{.control = control, .rules = arm_float_rules};
    const u64 result =
        evaluate({op, Type::F32, std::bit_cast<u16>(FloatOptions{}), 0, {}, immediate}, operands, environment);
    return {result, environment.flags};
}

TEST(EvaluateFloat, FollowsArmsRules) {
    using namespace float_flag;
    using Outcome = std::pair<u64, int>;
    constexpr u64 quiet = 0xffc0'0001, signaling = 0x7f80'0002, infinity = 0x7f80'0000, one = 0x3f80'0000;
    constexpr u64 least_normal = 0x0080'0000;
    constexpr u16 flushing = float_control::flush_to_zero | float_control::denormals_are_zero;
    EXPECT_EQ(on_arm(Op::fadd, {quiet, signaling}), Outcome(0x7fc0'0002, invalid));
    EXPECT_EQ(on_arm(Op::fsub, {infinity, infinity}), Outcome(canonical_nan_32, invalid));
    EXPECT_EQ(on_arm(Op::fma, {0, infinity, quiet}), Outcome(canonical_nan_32, invalid));
    EXPECT_EQ(on_arm(Op::fma, {canonical_nan_32, one, quiet}, 0, fma_negate::addend), Outcome(0x7fc0'0001, 0));
    EXPECT_EQ(on_arm(Op::fmul, {one + 1, least_normal - 1}), Outcome(least_normal, underflow | inexact));
    EXPECT_EQ(on_arm(Op::fmul, {one - 1, least_normal}, flushing), Outcome(0, underflow));
    EXPECT_EQ(on_arm(Op::fadd, {1, one}, flushing), Outcome(one, denormal_operand));
    EXPECT_EQ(on_arm(Op::fmin, {quiet, one}), Outcome(one, 0));
    EXPECT_EQ(on_arm(Op::fmin, {quiet, one}, 0, passes_nans_on), Outcome(quiet, 0));
    EXPECT_EQ(on_arm(Op::float_to_int, {quiet}), Outcome(0, invalid));
}

// 1 + 2^-24 lies halfway between two singles.
TEST(EvaluateFloat, StaticRoundingOverridesTheControlWord) {
    const auto sum = [](Rounding rounding) {
        const Inst inst{.op = Op::fadd, .type = Type::F32, .options = std::bit_cast<u16>(FloatOptions{rounding})};
        FloatEnvironment environment{.control = static_cast<u8>(Rounding::Up)};
        return static_cast<u64>(evaluate(inst, {0x3f80'0000, 0x3380'0000}, environment));
    };
    EXPECT_EQ(sum(Rounding::Current), 0x3f80'0001);
    EXPECT_EQ(sum(Rounding::NearestEven), 0x3f80'0000);
    EXPECT_EQ(sum(Rounding::NearestAway), 0x3f80'0001);
}

}  // namespace
}  // namespace transom::ir
