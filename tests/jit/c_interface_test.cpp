// What jit_c.h adds to jit.h: numbered handles, arrays, flags, and errors that stay in the module.
#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <memory>

#include "transom/jit_c.h"

namespace {

using Module = std::unique_ptr<TransomModule, decltype(&transom_module_free)>;
using Code = std::unique_ptr<TransomCode, decltype(&transom_code_free)>;

constexpr TransomType one_integer = TRANSOM_I64;
constexpr TransomSignature signature{TRANSOM_I64, &one_integer, 1, 0};

Module new_module() { return {transom_module_new(), transom_module_free}; }

int64_t tripled(int64_t number) { return 3 * number; }

// Counts its calls. For 0 it gives a constant's triple, for 1 its own result for 0, and else whether x * x overflows.
void describe_sample(TransomModule* module) {
    const int64_t seven = 7;
    const TransomData calls = transom_data(module, "calls", 8, nullptr);
    const TransomData constant = transom_constant_data(module, "seven", 8, &seven);
    TransomFunction* const f = transom_function(module, "f", &signature);
    const auto number = [f](int64_t value) { return transom_integer(f, TRANSOM_I64, value); };
    const TransomValue x = transom_parameter(f, 0);
    transom_atomic(f, TRANSOM_ATOMIC_ADD, TRANSOM_MEMORY_I64, transom_address_of_data(f, calls), number(1));
    const std::array<TransomCase, 2> cases{{{0, transom_block(f, TRANSOM_HOT)}, {1, transom_block(f, TRANSOM_HOT)}}};
    const TransomBlock otherwise = transom_block(f, TRANSOM_COLD), last = transom_block(f, TRANSOM_HOT);
    transom_switch_on(f, x, cases.data(), cases.size(), otherwise);

    transom_start(f, cases[0].target);
    const TransomValue loaded = transom_load(f, TRANSOM_MEMORY_I64, transom_address_of_data(f, constant), 0);
    transom_ret(f,
                transom_call_address(f, &signature, transom_pointer(f, reinterpret_cast<void*>(tripled)), &loaded, 1));
    transom_start(f, cases[1].target);
    const TransomValue zero = transom_convert(f, TRANSOM_I64, transom_floor(f, transom_float(f, TRANSOM_F64, 0.75)));
    transom_tail_call(f, f, &zero, 1);
    transom_start(f, otherwise);
    transom_jump_indirect(f, number(transom_label(f, last)), &last, 1);
    transom_start(f, last);
    transom_ret(f, transom_convert(f, transom_type(f, x), transom_mul_checked(f, x, x).overflows));
}

TEST(JitInC, CompilesAndRuns) {
    const Module module = new_module();
    describe_sample(module.get());
    for (const unsigned flags : {0U, unsigned{TRANSOM_INTERPRET}, unsigned{TRANSOM_LIST_IR}}) {
        const Code code(transom_compile(module.get(), flags), transom_code_free);
        ASSERT_STREQ(transom_module_error(module.get()), nullptr);
        const auto f = reinterpret_cast<int64_t (*)(int64_t)>(transom_code_function(code.get(), "f", &signature));
        EXPECT_EQ(f(0), 21);
        EXPECT_EQ(f(1), 21);
        EXPECT_EQ(f(1 << 30), 0);
        EXPECT_EQ(f(int64_t{1} << 32), 1);
        EXPECT_EQ(*static_cast<int64_t*>(transom_code_data(code.get(), "calls")), 5);
        EXPECT_EQ(std::string(transom_code_listing(code.get())).starts_with("== f"), flags == TRANSOM_LIST_IR);

        const TransomSignature other{};
        EXPECT_EQ(transom_code_function(code.get(), "f", &other), nullptr);
        EXPECT_EQ(transom_code_function(code.get(), "g", &signature), nullptr);
        EXPECT_EQ(transom_code_data(code.get(), "f"), nullptr);
    }
}

TEST(JitInC, KeepsTheFirstError) {
    using Misuse = std::function<void(TransomModule*, TransomFunction*)>;
    const std::vector<std::pair<std::string, Misuse>> misuses{
        {"function 'g': neg: a handle is empty", [](auto, auto f) { transom_neg(f, {12345}); }},
        {"function 'g': sqrt: it takes only floats", [](auto, auto f) { transom_sqrt(f, transom_parameter(f, 0)); }},
        {"5 is no TransomType", [](auto, auto f) { transom_variable(f, 5); }},
        {"-1 is no TransomMemory", [](auto, auto f) { transom_load(f, -1, transom_parameter(f, 0), 0); }},
        {"a function is null", [](auto, auto f) { transom_address_of(f, nullptr); }},
        {"transom_compile has no flag 64", [](auto module, auto) { transom_compile(module, 64); }},
        {"function 'g': its last block has no jump, branch, ret or trap", [](auto, auto) {}},
    };
    for (const auto& [message, misuse] : misuses) {
        const Module module = new_module();
        misuse(module.get(), transom_function(module.get(), "g", &signature));
        describe_sample(module.get());
        EXPECT_EQ(transom_compile(module.get(), 0), nullptr);
        EXPECT_STREQ(transom_module_error(module.get()), message.c_str());
    }
}

TEST(JitInC, TakesNullForAModuleWithoutMemory) {
    describe_sample(nullptr);
    EXPECT_EQ(transom_compile(nullptr, 0), nullptr);
    EXPECT_STREQ(transom_module_error(nullptr), "out of memory");
}

}  // namespace
