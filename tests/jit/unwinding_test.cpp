// Exceptions and backtraces pass through compiled code, and perf can name it.
#include <gtest/gtest.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "modules.h"
#include "support/types.h"

namespace transom::jit {
namespace {

using enum Type;

void throw_at(i64 round) {
    if (round == 3) throw std::out_of_range("the third round");
}

// Its loop keeps so many variables across a call that it takes every register that a call preserves.
Module busy_caller(size_t area_size, void (*callee)(i64)) {
    Module module;
    Function f = module.function("inner", {F64, {I64}}), outer = module.function("outer", {F64, {I64}});
    outer.ret(outer.add(outer.call(f, {outer.parameter(0)}), 1));

    f.store(Memory::U8, f.stack_area(area_size), 0);
    std::vector<Variable> variables(24);
    for (size_t i = 0; i < variables.size(); ++i) variables[i] = f.variable(i % 2 ? F64 : I64);
    const Block round = f.block(), done = f.block();
    f.start(round);
    for (const Variable variable : variables) f.set(variable, f.add(f.get(variable), 1));
    f.call(callee, {f.get(variables[0])});
    f.branch(f.compare(Condition::Less, f.get(variables[0]), f.parameter(0)), round, done);
    f.start(done);
    f.ret(f.get(variables[1]));
    return module;
}

// This file is optimised, so these numbers wait in preserved registers.
[[gnu::noinline]] double sum_after_catching(double (*thrower)(i64)) {
    static volatile i64 integers[]{100, 200, 300, 400, 500, 600};
    static volatile double floats[]{0.5, 0.25, 0.125};
    const i64 a = integers[0], b = integers[1], c = integers[2], d = integers[3], e = integers[4], f = integers[5];
    const double x = floats[0], y = floats[1], z = floats[2];
    try {
        return thrower(10);
    } catch (const std::out_of_range&) {
        // Each meets a fresh load, so that the sum cannot be made beforehand.
        const auto kept = [](auto value) { return static_cast<double>(value * integers[0]); };
        return (kept(a) + kept(b) + kept(c) + kept(d) + kept(e) + kept(f) + kept(x) + kept(y) + kept(z)) / 100;
    }
}

TEST(JitUnwinding, AnExceptionPassesThrough) {
    for (const size_t area_size : {1, 100'000}) {
        for (const Options& options : every_way) {
            const Code code = busy_caller(area_size, throw_at).compile(options);
            EXPECT_EQ(sum_after_catching(code.get<double(i64)>("outer")), 2100.875);
            EXPECT_EQ(code.get<double(i64)>("outer")(2), 3);
        }
    }
}

TEST(JitUnwinding, OtherCodeMayComeAndGo) {
    const Module module = busy_caller(1, throw_at);
    std::vector<std::optional<Code>> codes(4);
    for (std::optional<Code>& code : codes) code = module.compile();
    for (const size_t ended : {1, 3, 0}) {
        codes[ended].reset();
        EXPECT_THROW(codes[2]->get<double(i64)>("outer")(10), std::out_of_range);
    }
}

#if defined(__x86_64__)
int steps = 0, lost_steps = 0;

// With the trap flag, each instruction raises SIGTRAP.
[[gnu::noinline]] double step_through(double (*function)(i64)) {
    constexpr u64 trap_flag = 0x100;
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | trap_flag);
    const double result = function(2);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~trap_flag);
    return result;
}

void look_for_stepper(int) {
    const auto visit = [](_Unwind_Context* frame, void* is_found) {
        *static_cast<bool*>(is_found) |= _Unwind_GetRegionStart(frame) == reinterpret_cast<u64>(&step_through);
        return _URC_NO_REASON;
    };
    bool is_found = false;
    _Unwind_Backtrace(visit, &is_found);
    ++steps;
    lost_steps += !is_found;
}

TEST(JitUnwinding, ABacktraceWorksFromEveryInstruction) {
    const Code code = busy_caller(5000, throw_at).compile();
    double (*volatile const stepper)(double (*)(i64)) = step_through;  // Keeps the compiler from using a clone.
    const auto earlier = std::signal(SIGTRAP, look_for_stepper);
    EXPECT_EQ(stepper(code.get<double(i64)>("outer")), 3);
    std::signal(SIGTRAP, earlier);
    EXPECT_GT(steps, 50);
    EXPECT_EQ(lost_steps, 0);
}
#endif

TEST(JitUnwinding, WritesPerfsMapOnRequest) {
    const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
    std::filesystem::remove(path);
    const Module module = busy_caller(1, throw_at);
    module.compile();
    EXPECT_FALSE(std::filesystem::exists(path));

    const Code code = module.compile({.perf_map = true});
    std::ifstream map(path);
    std::filesystem::remove(path);
    for (const std::string wanted : {"inner", "outer"}) {
        u64 start = 0, size = 0;
        std::string name;
        ASSERT_TRUE(map >> std::hex >> start >> size >> name);
        EXPECT_EQ(name, wanted);
        EXPECT_EQ(start, reinterpret_cast<u64>(code.get<double(i64)>(wanted)));
        EXPECT_GT(size, 0U);
    }
}

}  // namespace
}  // namespace transom::jit
