#include "ir/printer.h"

#include "ir/small_function.h"

namespace transom::ir {
namespace {

using Printer = SmallFunction;

TEST_F(Printer, ShowsEachKindOfOperandAndEdge) {
    static constexpr Helper helper{"helper", nullptr, Helper::Reach::Arguments};
    const Value loaded = ir.load(Type::I32, {.size = 2, .is_signed = true}, {no_value, -8, b, 2});
    ir.set(slot_a, ir.call_helper(helper, {loaded, 255}));
    ir.set(slot_f, ir.float_constant(Type::F64, canonical_nan_64));
    ir.discard(slot_b);
    ir.branch(ir.compare(Condition::Below, a, b), {.pc = pc, .block = 0, .probability = 0.25F, .polls = true});
    ir.end_block(Op::jump, {.pc = pc + 16});
    ir.start_block(pc + 32);
    ir.end_block(Op::jump_indirect, ir.address(pc + 48));

    EXPECT_EQ(to_string(function),
              "block 0 @100000000:\n"
              "  v1 = get a\n"
              "  v2 = get b\n"
              "  v3 = load.i32 s16 scale 4 _, v2 #-8\n"
              "  v5 = call_helper helper v3, 0xff\n"
              "  set a v5\n"
              "  set.f64 f {0x7ff8000000000000}\n"
              "  set b undefined\n"
              "  v11 = compare <u v1, v2\n"
              "  branch <u (25%) v1, v2 -> block 0, polling\n"
              "  jump -> @100000010\n"
              "block 1 @100000020:\n"
              "  jump_indirect @100000030\n");
}

}  // namespace
}  // namespace transom::ir
