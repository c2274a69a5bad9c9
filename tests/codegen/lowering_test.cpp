// What the lowering pass makes of an operation stops as the operation itself would.
#include "codegen/lowering/lower.h"
#include "ir/interpreter.h"
#include "ir/small_function.h"

namespace transom::ir {
namespace {

class NarrowHost final : public codegen::Repertoire {
public:
    bool has_code_for(const Function& /*function*/, const Inst& inst) const override { return inst.type != Type::V256; }
    bool has_vector_registers() const override { return true; }
};

using Lowering = SmallFunction;

TEST_F(Lowering, ATrapInTheUpperHalfKeepsBackTheFlagsOfTheLowerResult) {
    constexpr u64 largest = 0x7f7f'ffff, signaling_nan = 0x7f80'0001;
    const Value upper = ir.float_constant(Type::V128, splat(Lane::F32, signaling_nan));
    const Value both = ir.join(ir.get(slot_v), upper);
    const auto options = std::bit_cast<u16>(FloatOptions{.traps = true, .lane = Lane::F32});
    ir.set(slot_v, ir.upper_half(ir.emit(Op::fmul, Type::V256, {both, both}, options)));
    ir.end_block(Op::stop, {}, static_cast<i64>(StopReason::Breakpoint));
    lower(function, NarrowHost());

    State state{.v = splat(Lane::F32, largest)};
    FloatEnvironment environment{.control = float_flag::invalid << float_control::traps_shift};
    EXPECT_EQ(Interpreter().run(function, &state, environment).reason, StopReason::FloatTrap);
    EXPECT_EQ(environment.flags, float_flag::invalid);
    EXPECT_TRUE(state.v == splat(Lane::F32, largest));
}

}  // namespace
}  // namespace transom::ir
