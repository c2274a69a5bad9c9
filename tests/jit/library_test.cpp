// The promises of jit.h, one by one.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <cfenv>
#include <csignal>
#include <fstream>
#include <thread>

#include "meanings.h"
#include "modules.h"
#include "support/edge_floats.h"

namespace transom::jit {
namespace {

using enum Type;

Module sum_up_to() {
    return one_function({I64, {I64}}, [](Function f) {
        const Variable sum = f.variable(I64), next = f.variable(I64);
        const Block test = f.block(), round = f.block(), done = f.block();
        f.start(test);
        f.branch(f.compare(Condition::LessEqual, f.get(next), f.parameter(0)), round, done);
        f.start(round);
        f.set(sum, f.add(f.get(sum), f.get(next)));
        f.set(next, f.add(f.get(next), 1));
        f.jump(test);
        f.start(done);
        f.ret(f.get(sum));
    });
}

TEST(Jit, DividesByAnyConstant) {
    EdgeFloats random;
    for (Bits round = 0; round < 1200; ++round) {
        const Type type = round % 2 ? I32 : I64;
        const Binary op = binaries[3 + round / 2 % 4];
        const Bits divisor = converted(type, I64, true, round < 400 ? round / 8 - 8 : random.integer());
        const Code code =
            one_function({I64, {I64}}, [&](Function f) {
                f.ret(f.convert_unsigned(I64, (f.*op.describe)(f.convert(type, f.parameter(0)), divisor)));
            }).compile();
        for (int i = 0; i < 100; ++i) {
            // An error shows first beside a large multiple of the divisor.
            const Bits any =
                converted(type, I64, true, i % 4 ? random.integer() : ~Bits{0} >> i / 4 % 2 * 33 >> i / 8 % 2);
            const Bits dividend = i % 2 || divisor == 0 ? any : any - any % divisor - i % 3;
            ASSERT_EQ(code.get<Bits(Bits)>("f")(dividend), meaning(op, type, dividend, divisor))
                << dividend << op.symbol << divisor;
        }
    }
}

// More of each kind than any host has registers for.
template <size_t... Indices>
auto long_list(std::index_sequence<Indices...>) {
    return std::tuple_cat(std::tuple(-i32{Indices} - 1, Indices + 0.5F, i64{Indices} << 33, Indices + 0.25)...);
}

template <typename... Parameters>
double weigh(Parameters... values) {
    double sum = 0;
    return ((sum = 3 * sum + static_cast<double>(values)), ...), sum;
}

template <typename... Parameters>
void pass_through(Parameters... values) {
    constexpr auto callee = weigh<Parameters...>;
    const Module module = one_function(Signature::of(callee), [&](Function f) {
        std::vector<Operand> arguments;
        arguments.reserve(sizeof...(values));
        for (size_t i = 0; i < sizeof...(values); ++i) arguments.emplace_back(f.parameter(i));
        f.call(callee, arguments);
        f.ret(f.call(callee, arguments));
    });
    for (const Options& options : every_way)
        EXPECT_EQ(module.compile(options).get<double(Parameters...)>("f")(values...), callee(values...));
}

TEST(Jit, PassesManyArgumentsBothWays) {
    std::apply([](auto... values) { pass_through(values...); }, long_list(std::make_index_sequence<16>()));
    pass_through(1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.5F, 10.5, -11, 12.5F);
}

TEST(Jit, CallsVariadicFunctions) {
    std::array<char, 200> text{};
    std::string format, expected;
    const Module module = one_function({I32}, [&](Function f) {
        for (int i = 0; i < 10; ++i) format += "%d %g ";
        std::vector<Operand> arguments{f.pointer(text.data()), text.size(), f.pointer(format.c_str())};
        for (int i = 0; i < 10; ++i) {
            arguments.insert(arguments.end(), {f.constant(I32, -i - 1), f.constant(F64, i + 0.5)});
            expected += std::to_string(-i - 1) + " " + std::to_string(i) + ".5 ";
        }
        f.ret(f.call(std::snprintf, arguments));
    });
    for (const Options& options : every_way) {
        text = {};
        EXPECT_EQ(module.compile(options).get<int()>("f")(), expected.size());
        EXPECT_EQ(text.data(), expected);
    }
}

TEST(Jit, GivesAlignedStackAreasOfAnySize) {
    for (const i32 size : {1, 100, 2040, 5000, 70'000, 2'000'000}) {
        const Module module = one_function({I64, {I32}}, [&](Function f) {
            const Value first = f.stack_area(size), second = f.stack_area(size);
            f.call(std::memset, {first, f.parameter(0), size});
            f.call(std::memset, {second, 2, size});
            const Value ends = f.add(f.load(Memory::U8, first, size - 1), f.load(Memory::U8, second));
            f.ret(f.add(f.convert(I64, ends), f.bit_and(f.bit_or(first, second), 15)));
        });
        for (const Options& options : every_way) EXPECT_EQ(module.compile(options).get<i64(int)>("f")(40), 42) << size;
    }
}

TEST(Jit, KeepsThousandsOfValuesAndVariablesAlive) {
    constexpr i64 count = 5000;
    const Module module = one_function({I64, {I64}}, [](Function f) {
        std::vector<Value> values(count);
        for (i64 i = 0; i < count; ++i) values[i] = f.call(labs, {f.add(f.parameter(0), i)});
        const Variable sum = f.variable(I64);
        for (const Value value : values) f.set(sum, f.add(f.get(sum), value));
        f.ret(f.get(sum));
    });
    for (const Options& options : every_way)
        EXPECT_EQ(module.compile(options).get<i64(i64)>("f")(1), count * (count + 1) / 2);
}

std::string permissions_of(const void* address) {
    std::ifstream maps("/proc/self/maps");
    uintptr_t start = 0, end = 0;
    char dash = 0;
    for (std::string permissions, rest;
         maps >> std::hex >> start >> dash >> end >> permissions && getline(maps, rest);) {
        if (reinterpret_cast<uintptr_t>(address) - start < end - start) return permissions;
    }
    return "none";
}

TEST(Jit, OwnsCodeThatCannotBeWritten) {
    std::optional<Code> code = sum_up_to().compile();
    const Code moved = std::move(*code);
    code = sum_up_to().compile();
    const void* const address = code->address_of("f", {I64, {I64}});
    EXPECT_EQ(permissions_of(address), "r-xp");
    code.reset();
    EXPECT_NE(permissions_of(address), "r-xp");
    EXPECT_EQ(moved.get<i64(i64)>("f")(100), 5050);
}

TEST(Jit, InstallsNoSignalHandler) {
    const auto handlers = [] {
        std::vector<void (*)(int)> all;
        for (int number = 1; number < NSIG; ++number) {
            struct sigaction action{};
            sigaction(number, nullptr, &action);
            all.push_back(action.sa_handler);
        }
        return all;
    };
    const auto before = handlers();
    const Code code = sum_up_to().compile();
    EXPECT_EQ(code.get<i64(i64)>("f")(3), 6);
    EXPECT_EQ(handlers(), before);
}

TEST(Jit, CompilesAndRunsInManyThreads) {
    const Code shared = sum_up_to().compile({.interpret = true});
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            for (i64 n = 0; n < 100; ++n) {
                EXPECT_EQ(sum_up_to().compile().get<i64(i64)>("f")(n), n * (n + 1) / 2);
                EXPECT_EQ(shared.get<i64(i64)>("f")(n), n * (n + 1) / 2);
            }
        });
    }
}

TEST(Jit, GivesEachCodeItsOwnData) {
    Module module;
    const i64 step = 5;
    const ModuleData odd = module.data("odd", 3), total = module.data("total", sizeof(i64));
    const ModuleData constant = module.constant_data("step", sizeof step, &step);
    Function f = module.function("f", {I64});
    const Value sum =
        f.add(f.load(Memory::I64, f.address_of_data(total)), f.load(Memory::I64, f.address_of_data(constant)));
    f.store(Memory::U8, f.address_of_data(odd), 255, 2);
    f.store(Memory::I64, f.address_of_data(total), sum);
    f.ret(sum);
    for (const Options& options : every_way) {
        const Code code = module.compile(options);
        EXPECT_EQ(code.get<i64()>("f")(), 5);
        EXPECT_EQ(code.get<i64()>("f")(), 10);
        EXPECT_EQ(*static_cast<i64*>(code.data("total")), 10);
        EXPECT_EQ(reinterpret_cast<u64>(code.data("total")) % 16, 0U);
    }
    const Code code = module.compile();
    EXPECT_DEATH(*static_cast<volatile i64*>(code.data("step")) = 0, "");
}

// A plain count under a lock made of atomics, and atomic counts of each size side by side.
TEST(Jit, LosesNoAtomicUpdate) {
    constexpr u32 rounds = 10'000, thread_count = 3, total = rounds * thread_count;
    struct Shared {
        u64 guarded, wide;
        u32 lock;
        u16 half;
        u8 byte;
    };
    const Module module = one_function({Void, {I64}}, [](Function f) {
        const auto field = [&](size_t offset) { return f.add(f.parameter(0), offset); };
        f.atomic(AtomicOperation::Add, Memory::I64, field(offsetof(Shared, wide)), 1);
        f.atomic(AtomicOperation::Add, Memory::U16, field(offsetof(Shared, half)), 1);
        f.atomic(AtomicOperation::Add, Memory::U8, field(offsetof(Shared, byte)), 1);
        const Value lock = field(offsetof(Shared, lock));
        const Block attempt = f.block(), wait = f.block(), inside = f.block();
        f.start(attempt);
        f.branch(f.compare_exchange(Memory::I32, lock, 0, 1), wait, inside);
        f.start(wait);
        f.call(sched_yield, {});
        f.jump(attempt);
        f.start(inside);
        f.store(Memory::I64, f.parameter(0), f.add(f.load(Memory::I64, f.parameter(0)), 1));
        f.atomic_store(Memory::I32, lock, 0);
        f.ret();
    });
    for (const Options& options : every_way) {
        const Code code = module.compile(options);
        Shared shared{};
        std::vector<std::jthread> threads(thread_count);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&, count = code.get<void(Shared*)>("f")] {
                for (u32 round = 0; round < rounds; ++round) count(&shared);
            });
        }
        threads.clear();
        EXPECT_EQ(shared.guarded, total);
        EXPECT_EQ(shared.wide, total);
        EXPECT_EQ(shared.half, total);
        EXPECT_EQ(shared.byte, total % 256);
    }
}

// MIPS loads from an address of unknown alignment in two parts, between which another thread may store.
TEST(Jit, LoadsAtomicallyInOnePiece) {
    std::string listing;
    one_function({I32, {I64}}, [](Function f) {
        f.ret(f.atomic_load(Memory::U16, f.parameter(0)));
    }).compile({.host_code = &listing});
    const auto is_listed = [&](const char* load) { return listing.find(load) != std::string::npos; };
    EXPECT_TRUE(std::ranges::any_of(std::array{"movzx", "ldrh", "lhu", "ld.hu"}, is_listed)) << listing;
}

TEST(Jit, Traps) {
    const Module module = one_function({}, [](Function f) { f.trap(); });
    for (const Options& options : every_way)
        EXPECT_EXIT(module.compile(options).get<void()>("f")(), testing::KilledBySignal(SIGILL), "");
}

TEST(Jit, ListsWhatItCompiles) {
    std::string ir, host_code;
    sum_up_to().compile({.ir = &ir, .host_code = &host_code});
    EXPECT_TRUE(ir.starts_with("== f\n") && ir.find("leave") != std::string::npos) << ir;
    EXPECT_TRUE(host_code.starts_with("== f\n") && host_code.find("add") != std::string::npos) << host_code;
}

void expect_error(const std::string& cause, const std::function<void()>& misuse) {
    try {
        misuse();
        ADD_FAILURE() << "no error for: " << cause;
    } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
}

TEST(Jit, NamesTheCauseOfMisuseInAFunction) {
    Module other;
    Function stranger = other.function("stranger", {I32, {I32}});
    const ModuleData foreign = other.data("foreign", 1);
    const std::vector<std::pair<std::string, std::function<void(Function)>>> misuses{
        {"add: F64 is given where I32 is wanted", [](Function f) { f.add(f.parameter(0), f.parameter(1)); }},
        {"add: the float 0.5 is given where I32", [](Function f) { f.add(f.parameter(0), 0.5); }},
        {"sub: the number 4294967296 is given", [](Function f) { f.sub(f.parameter(0), i64{1} << 32); }},
        {"mul: a bare number has no type", [](Function f) { f.mul(1, 2); }},
        {"rem: it takes only integers", [](Function f) { f.rem(f.parameter(1), 2); }},
        {"sqrt: it takes only floats", [](Function f) { f.sqrt(f.parameter(0)); }},
        {"compare: floats have no unsigned order", [](Function f) { f.compare(Condition::Below, f.parameter(1), 0); }},
        {"bit_cast: the types differ in size", [](Function f) { f.bit_cast(I32, f.parameter(1)); }},
        {"load: I32 is given where I64", [](Function f) { f.load(Memory::U8, f.parameter(0)); }},
        {"parameter: I32(I32, F64) has no number 2", [](Function f) { f.parameter(2); }},
        {"neg: a handle is empty", [](Function f) { f.neg({}); }},
        {"ret: a handle belongs to another function", [&](Function f) { f.ret(stranger.parameter(0)); }},
        {"call: the function belongs to another module", [&](Function f) { f.call(stranger, {1}); }},
        {"call: 1 arguments for I32(I32, F64)", [](Function f) { f.call(f, {1}); }},
        {"neg: an operand is the result of a Void", [](Function f) { f.neg(f.call(abort, {})); }},
        {"ret: the function must return a value", [](Function f) { f.ret(); }},
        {"ret: the block has ended", [](Function f) { f.ret(1), f.ret(2); }},
        {"branch: the condition is not an integer", [](Function f) { f.branch(f.parameter(1), f.block(), f.block()); }},
        {"stack_area: the frame would be larger", [](Function f) { f.stack_area(max_frame_size + 1); }},
        {"count_ones: it takes only integers", [](Function f) { f.count_ones(f.parameter(1)); }},
        {"add_checked: it takes only integers", [](Function f) { f.add_checked(1, f.parameter(1)); }},
        {"floor: it takes only floats", [](Function f) { f.floor(f.parameter(0)); }},
        {"fma: I32 is given where F64", [](Function f) { f.fma(2, f.parameter(1), f.parameter(0)); }},
        {"fma: a bare number has no type", [](Function f) { f.fma(1, 2, 3); }},
        {"atomic_load: it takes only U8, U16", [](Function f) { f.atomic_load(Memory::F64, f.stack_area(8)); }},
        {"address_of_data: the data belongs to another module", [&](Function f) { f.address_of_data(foreign); }},
        {"switch_on: it takes only integers", [](Function f) { f.switch_on(f.parameter(1), {}, f.block()); }},
        {"switch_on: the number 4294967296 is given",
         [](Function f) { f.switch_on(f.parameter(0), {{i64{1} << 32, f.block()}}, f.block()); }},
        {"switch_on: two cases have the value -1",
         [](Function f) { f.switch_on(f.parameter(0), {{-1, f.block()}, {0xffff'ffff, f.block()}}, f.block()); }},
        {"jump_indirect: it has no targets", [](Function f) { f.jump_indirect(f.parameter(0), {}); }},
        {"tail_call: the callee has another result type", [](Function f) { f.tail_call({I64}, f.pointer(&f), {}); }},
        {"tail_call: the callee is variadic", [](Function f) { f.tail_call({I32, {}, true}, f.pointer(&f), {}); }},
        {"tail_call: the callee has more parameters than max_tail_arguments",
         [](Function f) { f.tail_call({I32, std::vector(7, I32)}, f.pointer(&f), std::vector<Operand>(7, 0)); }},
        {"its last block has no jump", [](Function) {}},
        {"block 1 is jumped to, but never started", [](Function f) { f.jump(f.block()); }},
        {"start: the block was started before",
         [](Function f) {
             const Block block = f.block();
             f.start(block), f.start(block);
         }},
        {"a value is used on a path that does not compute it",
         [](Function f) {
             const Block sometimes = f.block(), always = f.block();
             f.branch(f.parameter(0), sometimes, always);
             f.start(sometimes);
             const Value value = f.neg(f.parameter(0));
             f.start(always);
             f.ret(value);
         }},
    };
    for (const auto& misuse : misuses)
        expect_error("function 'f': " + misuse.first,
                     [&] { one_function({I32, {I32, F64}}, misuse.second).compile(); });
}

TEST(Jit, RoundsAsItsCallerDoes) {
    for (const Options& options : every_way) {
        const Code code = one_function({F64, {F64, F64}}, [](Function f) {
                              f.ret(f.add(f.parameter(0), f.parameter(1)));
                          }).compile(options);
        const auto add = code.get<double(double, double)>("f");
        std::fesetround(FE_UPWARD);
        const double up = add(1, 0x1p-60);
        std::fesetround(FE_DOWNWARD);
        const double down = add(1, -0x1p-60);
        std::fesetround(FE_TONEAREST);
        EXPECT_EQ(up, 1 + 0x1p-52);
        EXPECT_EQ(down, 1 - 0x1p-53);
    }
}

TEST(Jit, WorksWhereWritableMemoryCannotBecomeCode) {
    constexpr int set_mdwe = 65, get_mdwe = 66;
    if (prctl(get_mdwe, 0, 0, 0, 0) < 0) GTEST_SKIP() << "this kernel cannot forbid it";
    const auto forbid_and_run = [] {
        const bool is_forbidden = prctl(set_mdwe, 1, 0, 0, 0) == 0;
        _exit(is_forbidden ? static_cast<int>(sum_up_to().compile().get<i64(i64)>("f")(10)) : 1);
    };
    EXPECT_EXIT(forbid_and_run(), testing::ExitedWithCode(55), "");
}

TEST(Jit, NamesTheCauseOfMisuseOfAModule) {
    expect_error("has one of that name already", [] { sum_up_to().function("f", {}); });
    expect_error("more parameters than", [] { Module().function("f", {I32, std::vector(max_parameters + 1, I32)}); });
    expect_error("a parameter cannot be Void", [] { Module().function("f", {I32, {Void}}); });
    expect_error("data 'd': the module has some of that name", [] {
        Module module;
        module.data("d", 1);
        module.data("d", 1);
    });
    expect_error("larger than max_data_size", [] { Module().data("d", max_data_size + 1); });
    expect_error("constant data needs its bytes", [] { Module().constant_data("d", 1, nullptr); });
    expect_error("there is no data 'd'", [] { Module().compile().data("d"); });
    expect_error("there is no function 'g'", [] { Module().compile().get<void()>("g"); });
    expect_error("'f' is I64(I64), not I32(F32)", [] { sum_up_to().compile().get<int(float)>("f"); });
}

}  // namespace
}  // namespace transom::jit
