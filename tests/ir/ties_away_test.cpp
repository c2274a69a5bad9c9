// What the builder makes of a static rounding mode gives the result and the flags of soft float.
#include <fmt/core.h>

#include "ir/evaluate.h"
#include "ir/interpreter.h"
#include "ir/small_function.h"
#include "support/edge_floats.h"

namespace transom::ir {
namespace {

class TiesAway : public SmallFunction {
protected:
    // Gives the number of cases that rounding to even gets wrong.
    unsigned check(Op op, Type type, i64 immediate = 0) {
        const Type from = op == Op::fconvert ? Type::F64 : type;
        const size_t count = std::string_view(info(op).operands).size();
        start(pc);
        std::array<Operand, 4> operands{ir.emit(Op::from_bits, from, {a}), ir.emit(Op::from_bits, from, {b}),
                                        ir.get(slot_f)};
        std::fill(operands.begin() + count, operands.end(), Operand());
        const FloatOptions away{.rounding = Rounding::NearestAway};
        ir.set(slot_a, ir.emit(Op::bits_of, type, {ir.floating(op, type, away, operands, immediate)}));
        ir.end_block(Op::stop, {}, static_cast<i64>(StopReason::Breakpoint));

        unsigned ties = 0;
        for (int round = 0; round < 4000 && !HasFailure(); ++round) {
            State state{.a = next(from), .b = next(from), .f = next(from)};
            const Operands values{state.a, state.b, state.f};
            FloatEnvironment expected{.control = static_cast<u16>(round % 4)}, found = expected, nearest;
            const u64 result = evaluate({op, type, std::bit_cast<u16>(away), 0, {}, immediate}, values, expected);
            ties +=
                result != evaluate({op, type, std::bit_cast<u16>(FloatOptions{}), 0, {}, immediate}, values, nearest);
            interpreter_.run(function, &state, found);
            EXPECT_EQ(std::tuple(state.a, found.flags, found.control),
                      std::tuple(result, expected.flags, expected.control))
                << fmt::format("{} {:#x} {:#x} {:#x}", info(op).name, values[0], values[1], values[2]);
        }
        return ties;
    }

private:
    // Ties need operands of like size, or tiny ones, with few bits or with all.
    u64 next(Type type) {
        const bool is_single = type == Type::F32;
        const unsigned fraction_bits = is_single ? 23 : 52;
        const u64 kind = random_.bits() % 8;
        if (kind == 0) return random_.next(is_single ? soft_float::binary32 : soft_float::binary64);
        const std::array<u64, 4> dropped{0, 0, fraction_bits - random_.bits() % 3, is_single ? 11U : 28U};
        const u64 fraction = random_.bits() & low_mask(fraction_bits) & ~low_mask(dropped[random_.bits() % 4]);
        const u64 exponent = kind == 1 ? 0 : power_of_two(type, static_cast<int>(random_.bits() % 3));
        return random_.bits() % 2 << (bits_in(type) - 1) | exponent | fraction;
    }

    EdgeFloats random_;
    Interpreter interpreter_;
};

TEST_F(TiesAway, AgreesWithSoftFloat) {
    for (const Type type : {Type::F32, Type::F64}) {
        for (const Op op : {Op::fadd, Op::fsub, Op::fmul, Op::fdiv}) EXPECT_GT(check(op, type), 0) << info(op).name;
        for (const i64 negations : {0, 1, 2, 3}) EXPECT_GT(check(Op::fma, type, negations), 0);
        EXPECT_EQ(check(Op::fsqrt, type), 0);
    }
    EXPECT_GT(check(Op::fconvert, Type::F32), 0);
}

}  // namespace
}  // namespace transom::ir
