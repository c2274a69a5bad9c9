// Switches, indirect jumps and tail calls, in the sizes and shapes that random modules do not reach.
#include <gtest/gtest.h>

#include "modules.h"
#include "support/types.h"

namespace transom::jit {
namespace {

using enum Type;

// Gives the number of the case, or -1.
Module spaced_cases(i64 count, i64 first, i64 spacing) {
    return one_function({I64, {I64}}, [=](Function f) {
        std::vector<Function::Case> cases(count);
        for (i64 i = 0; i < count; ++i) cases[i] = {first + i * spacing, f.block()};
        const Block otherwise = f.block();
        f.switch_on(f.parameter(0), cases, otherwise);
        for (i64 i = 0; i < count; ++i) {
            f.start(cases[i].target);
            f.ret(i);
        }
        f.start(otherwise);
        f.ret(-1);
    });
}

int occurrences(const std::string& text, const std::string& word) {
    int count = 0;
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
    return count;
}

TEST(JitJumps, ADenseSwitchIsOneTestAndATable) {
    std::string ir;
    spaced_cases(200, -7, 2).compile({.ir = &ir});
    EXPECT_EQ(occurrences(ir, "branch"), 1) << ir;
    EXPECT_EQ(occurrences(ir, "jump_indirect"), 1) << ir;
}

TEST(JitJumps, FindsEachOfThousandsOfCases) {
    constexpr i64 count = 3000, first = -5000;
    for (const i64 spacing : {2, 1000}) {
        const Code code = spaced_cases(count, first, spacing).compile();
        const auto find = code.get<i64(i64)>("f");
        for (i64 i = -1; i <= count; ++i) {
            ASSERT_EQ(find(first + i * spacing), i < count ? i : -1);
            ASSERT_EQ(find(first + i * spacing + 1), -1);
        }
    }
}

// Each handler goes straight on to the next, whose label it reads from the program.
TEST(JitJumps, RunsThreadedCode) {
    constexpr u32 handler_count = 64;
    std::vector<u32> program;
    u64 expected = 0;
    const Module module = one_function({I64, {I64}}, [&](Function f) {
        const Variable next = f.variable(I64), total = f.variable(I64);
        std::vector<Block> handlers(handler_count + 1);
        for (Block& handler : handlers) handler = f.block();
        for (u32 i = 0; i < 500; ++i) {
            const u32 number = i * i * 7 / 3 % handler_count;
            program.push_back(f.label(handlers[number]));
            expected = expected * 3 + number;
        }
        program.push_back(f.label(handlers.back()));

        const auto go_on = [&] {
            const Value label = f.load(Memory::I32, f.get(next));
            f.set(next, f.add(f.get(next), sizeof(u32)));
            f.jump_indirect(label, handlers);
        };
        f.set(next, f.parameter(0));
        go_on();
        for (u32 number = 0; number < handler_count; ++number) {
            f.start(handlers[number]);
            f.set(total, f.add(f.mul(f.get(total), 3), number));
            go_on();
        }
        f.start(handlers.back());
        f.ret(f.get(total));
    });
    for (const Options& options : every_way)
        EXPECT_EQ(module.compile(options).get<u64(u32*)>("f")(program.data()), expected);
}

// Two functions count down by calling each other, one directly and one through a pointer. Each call rotates the other
// arguments, of which some are on the stack, and the last gives them to `record` with the address of its frame.
TEST(JitJumps, TailCallsTakeNoStack) {
    constexpr size_t carried = 11;
    struct Record {
        u64 frame;
        std::array<i64, carried> arguments;
    } record{};
    Module module;
    const Signature signature{Void, std::vector(carried + 1, I64)};
    const std::array functions{module.function("even", signature), module.function("odd", signature)};
    for (const size_t which : {0, 1}) {
        Function f = functions[which];
        const Value area = f.stack_area(which ? 10'000 : 16);
        const Block onward = f.block(), done = f.block();
        f.branch(f.parameter(0), onward, done);
        f.start(onward);
        std::vector<Operand> arguments{f.sub(f.parameter(0), 1)};
        for (size_t i = 1; i <= carried; ++i) arguments.emplace_back(f.parameter(1 + i % carried));
        which ? f.tail_call(functions[0], arguments) : f.tail_call(signature, f.address_of(functions[1]), arguments);
        f.start(done);
        f.store(Memory::I64, f.pointer(&record.frame), area);
        for (size_t i = 0; i < carried; ++i) f.store(Memory::I64, f.pointer(&record.arguments[i]), f.parameter(1 + i));
        f.ret();
    }
    for (const Options& options : every_way) {
        const Code code = module.compile(options);
        const auto even = code.get<void(i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64)>("even");
        std::vector<u64> frames;
        for (const i64 count : {0, 20'000}) {
            even(count, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
            frames.push_back(record.frame);
            for (size_t i = 0; i < carried; ++i)
                EXPECT_EQ(record.arguments[i], static_cast<i64>((i + count) % carried));
        }
        EXPECT_EQ(frames[0], frames[1]);
    }
}

}  // namespace
}  // namespace transom::jit
