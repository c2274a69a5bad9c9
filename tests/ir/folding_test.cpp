// That the builder does simplify. That it never changes a result is the business of the random IR test.
#include "ir/folding.h"

#include "ir/small_function.h"

namespace transom::ir {
namespace {

using enum Condition;

class Folding : public SmallFunction {
protected:
    bool is(Value value, Op op, Value operand, u16 options = 0) const {
        return ir[value].op == op && ir[value].args[0] == operand && ir[value].options == options;
    }
};

TEST_F(Folding, ComputesConstantsAtTheirWidth) {
    EXPECT_EQ(ir.constant_of(ir.add(0xffff'ffff, 2)), 0x1'0000'0001);
    EXPECT_EQ(ir.constant_of(ir.add(0xffff'ffff, 2, Type::I32)), 1);
    EXPECT_EQ(ir.constant_of(ir.sar(-16, 34, Type::I32)), 0xffff'fffc);
    EXPECT_EQ(ir.constant_of(ir.div_signed(INT64_MIN, -1)), INT64_MIN);
    EXPECT_EQ(ir.constant_of(ir.rem_unsigned(7, 0)), 7);
    EXPECT_EQ(ir.constant_of(ir.compare(Less, 0x8000'0000, 0, Type::I32)), 1);
}

TEST_F(Folding, DropsIdentitiesButNotTheirZeroExtension) {
    for (const Op op : {Op::add, Op::sub, Op::bit_or, Op::bit_xor, Op::shl, Op::sar, Op::ror}) {
        EXPECT_EQ(ir.emit(op, Type::I64, {a, 0}), a) << info(op).name;
        EXPECT_TRUE(is(ir.emit(op, Type::I32, {a, 0}), Op::zero_extend, a, 32)) << info(op).name;
    }
    EXPECT_EQ(ir.mul(1, a), a);
    EXPECT_EQ(ir.bit_and(a, -1), a);
    EXPECT_EQ(ir.constant_of(ir.bit_xor(a, a)), 0);
}

TEST_F(Folding, FindsExtensions) {
    EXPECT_TRUE(is(ir.bit_and(a, 0xffff), Op::zero_extend, a, 16));
    EXPECT_TRUE(is(ir.shr(ir.shl(a, 32), 32), Op::zero_extend, a, 32));
    EXPECT_TRUE(is(ir.sar(ir.shl(a, 56), 56), Op::sign_extend, a, 8));
}

TEST_F(Folding, DropsOnlyExtensionsThatChangeNothing) {
    const Value byte = ir.load(Type::I64, {.size = 1}, {a});
    const Value word = ir.load(Type::I64, {.size = 4, .is_signed = true}, {a});
    EXPECT_EQ(unsigned_width(function, ir.add(byte, byte)), 9);
    EXPECT_EQ(signed_width(function, ir.bit_xor(word, byte)), 32);
    EXPECT_EQ(ir.zero_extend(byte, 8), byte);
    EXPECT_EQ(ir.sign_extend(byte, 16), byte);
    EXPECT_NE(ir.sign_extend(byte, 8), byte);
    EXPECT_EQ(ir.sign_extend(word, 32), word);
    EXPECT_NE(ir.zero_extend(word, 32), word);
}

TEST_F(Folding, NegatesComparisonsAndMergesThemIntoTheirUsers) {
    const Value less = ir.compare(Less, a, b);
    EXPECT_EQ(ir.compare(NotEqual, less, 0), less);
    EXPECT_TRUE(is(ir.compare(Equal, less, 0), Op::compare, a, u16(GreaterEqual)));
    EXPECT_TRUE(is(ir.bit_xor(less, 1), Op::compare, a, u16(GreaterEqual)));
    EXPECT_TRUE(is(ir.compare(Below, 5, a), Op::compare, a, u16(Above)));
    EXPECT_TRUE(is(ir.select(less, 1, b), Op::select, a, u16(Less)));
    EXPECT_EQ(ir.select(ir.compare(Equal, a, a), a, b), a);
}

TEST_F(Folding, KeepsAnAddressThatMayMoveFromBecomingANumber) {
    const Value next = ir.add(ir.address(pc), 4);
    EXPECT_TRUE(function.is_code_address(next));
    EXPECT_EQ(ir[next].immediate, pc + 4);
    EXPECT_EQ(ir.constant_of(ir.shr(next, 12)), std::nullopt);
    start(0x10000);
    EXPECT_EQ(ir.constant_of(ir.shr(ir.address(0x10004), 12)), 0x10);
}

TEST_F(Folding, KeepsWhatRaisesFlagsOrMayFault) {
    const Value zero = ir.float_constant(Type::F64, 0);
    EXPECT_EQ(ir[ir.floating(Op::fdiv, Type::F64, FloatOptions{.any_nan = true}, {zero, zero})].op, Op::fdiv);
    EXPECT_EQ(ir[ir.load(Type::I64, {}, {ir.constant(0)})].op, Op::load);
}

TEST_F(Folding, RemembersSlotsUntilAHelperReachesThem) {
    static constexpr Helper plain{"plain", nullptr, Helper::Reach::PlainState};
    static constexpr Helper reaching{"reaching", nullptr, Helper::Reach::Slots};
    ir.set(slot_a, b);
    ir.call_helper(plain);
    EXPECT_EQ(ir.get(slot_a), b);
    ir.call_helper(reaching);
    EXPECT_NE(ir.get(slot_a), b);
}

}  // namespace
}  // namespace transom::ir
