#include "codegen/side_table.h"

#include "ir/small_function.h"
#include "support/bits.h"

namespace transom::codegen {
namespace {

using ir::StopReason;

class SideTable : public ir::SmallFunction {
protected:
    SideTable() {
        convention.assign(slot_a, 3);
        task.control.captured.general[3] = 33;
        task.control.captured.general[7] = 77;
    }

    ir::Stop restore(u32 offset, u64 address = pc) {
        state = {.a = 1, .b = 2, .f = 3};
        return restore_state(bytes, offset, address, layout, convention, task.control);
    }

    void add_slot(ir::Slot slot, Location location) {
        writer.add_slot(slot);
        writer.add_location(location);
    }

    struct {
        ControlBlock control;
        State state;
    } task{};
    State& state = task.state;
    Assignment convention;
    std::vector<u8> bytes;
    SideTableWriter writer{bytes};
};

TEST_F(SideTable, TakesUnlistedSlotsFromTheConventionsPlaces) {
    writer.begin(0, -4, StopReason::Interrupt);
    writer.end();
    EXPECT_EQ(restore(0).reason, StopReason::Interrupt);
    EXPECT_EQ(state.a, 33);
    EXPECT_EQ(state.b, 2);
    EXPECT_EQ(state.pc, pc - 4);
}

TEST_F(SideTable, ReadsEveryHomeBeforeWritingAny) {
    writer.begin(0, 0, StopReason::MemoryFault);
    add_slot(slot_a, Location::in_cell(slot_b));
    add_slot(slot_b, Location::in_cell(slot_a));
    writer.end();
    restore(0);
    EXPECT_EQ(state.a, 2);
    EXPECT_EQ(state.b, 1);
}

TEST_F(SideTable, CopiesAsMuchAsASlotHolds) {
    const u128 wide = u128{5} << 64 | 6;
    task.control.captured.vector[2] = wide;
    write_unaligned(static_cast<u8*>(task.control.state()) + offset_of(ir::max_slots + 1, layout), wide);
    writer.begin(0, 0, StopReason::MemoryFault);
    add_slot(slot_v, Location::in_cell(ir::max_slots + 1));
    add_slot(slot_f, Location::in_register(first_vector_register + 2));
    writer.end();
    restore(0);
    EXPECT_TRUE(state.v == wide);
    EXPECT_EQ(state.f, 6);
}

TEST_F(SideTable, WorksOutRecipesWhereverTheCodeHasMoved) {
    const ir::Value address = ir.address(pc - 100);
    const ir::Value difference = ir.sub(address, a);
    writer.begin(0, 8, StopReason::Exception);
    writer.add_slot(slot_b);
    writer.add_operation(function, function[difference]);
    writer.add_operation(function, function[address]);
    writer.add_location(Location::in_register(7));
    writer.add_detail();
    writer.add_operation(function, {.op = ir::Op::constant, .immediate = INT64_MIN});
    writer.end();
    EXPECT_EQ(restore(0, 5 * pc).detail, u64{1} << 63);
    EXPECT_EQ(state.b, 5 * pc - 100 - 77);
    EXPECT_EQ(state.pc, 5 * pc + 8);
}

TEST_F(SideTable, FindsEachRecordAmongMany) {
    constexpr u32 count = 200;
    for (u32 n = 0; n < count; ++n) {
        writer.begin(n * n, static_cast<i32>(n), StopReason::MemoryFault);
        writer.add_slot(slot_b);
        writer.add_operation(function, {.op = ir::Op::constant, .immediate = i64{n} << n % 50});
        writer.end();
    }
    for (u32 n = 0; n < count; ++n) {
        restore(n * n);
        EXPECT_EQ(state.pc, pc + n);
        EXPECT_EQ(state.b, u64{n} << n % 50);
    }
    EXPECT_DEATH(restore(2), "no side table expects it");
}

}  // namespace
}  // namespace transom::codegen
