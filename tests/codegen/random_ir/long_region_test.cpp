// A region may be longer than any of the host's short jumps can reach.
#include <gtest/gtest.h>

#include "host/native.h"
#include "ir/passes/liveness.h"
#include "support/system/pages.h"

namespace transom::host {
namespace {

using ir::Condition;
using ir::Op;

struct State {
    u64 sum, factor, turns, pc;
};
constexpr std::array<ir::SlotInfo, 3> slots{
    {{"sum", 0, ir::Type::I64}, {"factor", 8, ir::Type::I64}, {"turns", 16, ir::Type::I64}}};
constexpr std::array<ir::Slot, 3> ranking{0, 1, 2};
constexpr ir::StateLayout layout{
    .slots = slots, .ranking = ranking, .pc_offset = offsetof(State, pc), .size = sizeof(State)};
constexpr ir::Slot sum = 0, factor = 1, turns = 2;

// A loop with a branch over its body, a branch back over it, and a stop whose stub lies beyond it.
ir::Function make_loop(unsigned length) {
    ir::Function function{.layout = &layout, .insts = {ir::Inst{}}};
    const auto emit = [&](Op op, std::array<ir::Value, 4> args = {}, u16 options = 0, i64 immediate = 0) {
        function.insts.push_back({op, ir::Type::I64, options, 0, args, immediate});
        return static_cast<ir::Value>(function.insts.size() - 1);
    };
    const auto number = [&](i64 value) { return emit(Op::constant, {}, 0, value); };
    const auto when = [](Condition condition) { return static_cast<u16>(condition); };
    function.edges = {{.block = 1}, {.block = 0}, {.block = 1}};
    const ir::Value left = emit(Op::get, {}, turns);
    emit(Op::stop_if, {left, number(0)}, when(Condition::Less), static_cast<i64>(ir::StopReason::Exception));
    emit(Op::branch, {left, number(0)}, when(Condition::Equal), 0);
    ir::Value value = emit(Op::get, {}, sum);
    const ir::Value by = emit(Op::get, {}, factor);
    for (unsigned n = 0; n < length; ++n) value = emit(Op::mul, {value, by});
    emit(Op::set, {value}, sum);
    const ir::Value fewer = emit(Op::add, {left, number(-1)});
    emit(Op::set, {fewer}, turns);
    emit(Op::branch, {fewer, number(0)}, when(Condition::NotEqual), 1);
    const u32 end = emit(Op::jump, {}, 0, 2) + 1;
    emit(Op::stop, {}, 0, static_cast<i64>(ir::StopReason::Breakpoint));
    function.blocks = {{.begin = 1, .end = end}, {.begin = end, .end = end + 1, .first_edge = 3}};
    return function;
}

TEST(LongRegion, JumpsOfEveryLengthArrive) {
    constexpr u64 code_offset = 4096;
    const auto backend = make_native_backend();
    const Pages memory(4 << 20, PROT_READ | PROT_WRITE | PROT_EXEC);
    backend->start(layout, memory.data());
    for (const unsigned length : {10, 1020, 1021, 1022, 1023, 2000, 40'000, 270'000}) {
        ir::Function function = make_loop(length);
        ir::Liveness liveness;
        analyze_liveness(function, liveness);
        const codegen::Code& code = backend->compile(function, liveness, {});
        u8* const start = memory.data() + code_offset;
        std::ranges::copy(code.bytes, start);
        ASSERT_TRUE(backend->relocate(start, code.relocations, {},
                                      {.code = memory.start() + code_offset, .runtime = memory.start()}));
        backend->publish_code(memory.data(), code_offset + code.bytes.size());
        for (const i64 count : {-1, 0, 2}) {
            struct {
                codegen::ControlBlock control;
                State state;
            } task{.state = {1, 3, static_cast<u64>(count)}};
            task.control.return_stack = backend->empty_return_stack(memory.data() + memory.size());
            backend->run(task.control, start, 0);
            u64 expected = 1;
            for (i64 n = 0; n < count * length; ++n) expected *= 3;
            // A back end reports every stop that has a side table as a fault.
            EXPECT_EQ(task.control.stop.reason, count < 0 ? ir::StopReason::MemoryFault : ir::StopReason::Breakpoint);
            EXPECT_EQ(task.state.sum, expected) << length;
        }
    }
}

}  // namespace
}  // namespace transom::host
