// Seeded random IR gives the same state and memory at every stop, whether the interpreter runs it as it was written or
// the engine compiles it: in each tier, with and without the host's features, near its guest and far from it.
//
// TRANSOM_SEEDS=FIRST,COUNT picks other seeds. A program that fails is shrunk, and its translations are printed.
// For one that crashes, TRANSOM_DUMP=1 prints them as they are made.
#include <gtest/gtest.h>

#include <csignal>
#include <set>

#include "engine/engine.h"
#include "ir/interpreter.h"
#include "linux/host/host.h"
#include "program.h"
#include "random_rules.h"
#include "seeds.h"
#include "support/access/guarded_access.h"
#include "support/check.h"
#include "support/edge_floats.h"
#include "support/host_backends.h"
#include "support/output.h"
#include "support/plain_code.h"

namespace transom::random_ir {
namespace {

using engine::Tiering;
using ir::Op;
using ir::StopReason;
using memory::CodePage;

u64 current_seed = 0;
engine::Cpu* running = nullptr;
bool was_misaligned = false;

// An interruption must leave no trace.
u64 interrupt(void*, u64, u64, u64, u64) {
    if (running) running->interrupt();
    return 0;
}
constexpr ir::Helper interrupt_helper{"interrupt", interrupt, ir::Helper::Reach::PlainState};

void on_signal(int signal, siginfo_t* info, void* context) {
    if (const u64 recovery = guarded_access_recovery(os::host::context_pc(context))) {
        return os::host::set_context_pc(context, recovery);
    }
    codegen::HostRegisters registers = os::host::context_registers(context);
    was_misaligned = signal == SIGBUS && os::host::context_fault(*info, context).code == BUS_ADRALN;
    if ((signal != SIGSEGV && signal != SIGFPE && !was_misaligned) || !running ||
        !running->recover_from_fault(registers, u64(info->si_addr))) {
        write_all(standard_error, "seed " + std::to_string(current_seed) + ": signal " + std::to_string(signal) +
                                      " at " + hexadecimal(registers.pc) + "\n");
        _exit(1);
    }
    os::host::set_context_registers(context, registers);
}

void catch_signals() {
    static std::array<u8, 1 << 18> memory;
    const stack_t stack{.ss_sp = memory.data(), .ss_size = memory.size()};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    action.sa_sigaction = on_signal;
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGALRM}) {
        sigaction(signal, &action, nullptr);
    }
}

struct Snapshot {
    ir::Stop stop;
    State state;
    std::array<u64, data_size / sizeof(u64)> data;
};

std::string differences(const Snapshot& wanted, const Snapshot& found) {
    std::string text;
    const auto compare = [&](const char* name, size_t index, u64 a, u64 b) {
        if (a != b)
            text += "  " + (name + std::to_string(index)) + ": " + hexadecimal(b) + ", not " + hexadecimal(a) + "\n";
    };
    compare("reason ", 0, static_cast<u64>(wanted.stop.reason), static_cast<u64>(found.stop.reason));
    if (wanted.stop.reason != StopReason::MemoryFault) compare("detail ", 0, wanted.stop.detail, found.stop.detail);
    const State &a = wanted.state, &b = found.state;
    compare("pc ", 0, a.pc, b.pc);
    compare("float flags ", 0, a.float_flags, b.float_flags);
    compare("float control ", 0, a.float_control, b.float_control);
    for (size_t n = 0; n < slot::count; ++n) {
        if (n != slot::payload || a.slots[slot::has_payload][0]) compare("s", n, a.slots[n][0], b.slots[n][0]);
        compare("upper half of s", n, a.slots[n][1], b.slots[n][1]);
    }
    for (size_t n = 0; n < a.plain.size(); ++n) compare("plain word ", n, a.plain[n], b.plain[n]);
    for (size_t n = 0; n < wanted.data.size(); ++n) compare("data word ", n, wanted.data[n], found.data[n]);
    return text;
}

// Room for a program's code, which is never looked at, and its data.
Pages map_program(u64 seed) {
    const u64 page = host_page_size();
    const u64 size = (1 + data_page_count) * page;
    if (seed % 3 != 0) {
        return Pages(size, PROT_READ | PROT_WRITE,
                     seed % 3 == 1 ? Pages::Placement::NearGuest : Pages::Placement::Apart);
    }
    void* const low = reinterpret_cast<void*>(ir::fixed_address_limit / 4);
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    check(mmap(low, size, PROT_READ | PROT_WRITE, flags, -1, 0) == low, "the low addresses are taken");
    return Pages::adopt(static_cast<u8*>(low), size);
}

class Trial {
public:
    Trial(u64 seed, i64 fuel)
        : memory_(map_program(seed)),
          program_(make_program(seed, memory_.start(), memory_.start() + host_page_size(), interrupt_helper)) {
        EdgeFloats random(seed);
        const auto word = [&](u64 kind) -> u64 {
            return kind % 4 == 0   ? random.next(soft_float::binary32) | ir::nan_box_bits
                   : kind % 4 == 1 ? random.next(soft_float::binary64)
                                   : random.integer();
        };
        const u64 page = host_page_size();
        for (u64 at = 0; at < data_size; at += sizeof(u64)) write_unaligned(data() + page + at, word(random.bits()));
        check(memory_.protect(2 * page, page, PROT_READ) && memory_.protect(3 * page, 2 * page, PROT_NONE), "mprotect");
        for (Snapshot& start : starts_) {
            for (u64& value : start.data) value = word(random.bits());
            for (ir::Slot n = 0; n < slot::data; ++n) {
                start.state.slots[n][0] = n < slot::floats ? random.integer() : word(random.bits() % 2);
                if (n >= slot::vectors) start.state.slots[n][1] = random.integer();
            }
            for (ir::Slot n = slot::uppers; n < slot::count; ++n)
                start.state.slots[n] = {random.integer(), random.integer()};
            start.state.slots[slot::data][0] = program_.data;
            start.state.slots[slot::fuel][0] = fuel;
            start.state.float_control =
                random_control(program_.layout.floats, random.bits()) | program_.traps << float_control::traps_shift;
            start.state.pc = program_.code;
        }
        interpret();
    }

    const Program& program() const { return program_; }
    const std::vector<Snapshot>& expected() const { return expected_; }

    // Describes the first stop at which the engine differs from the interpreter.
    std::string failure(codegen::Backend& backend, const engine::Options& options, CodePage::Kind kind) {
        PlainCode code(kind);
        engine::Engine engine(guest_, &backend, code, options);
        if (current_seed % 4 != 0) engine.keep_store_order();
        engine::Cpu cpu(engine);
        running = &cpu;
        std::string text;
        size_t count = 0;
        const auto resume = [&] {
            ir::Stop stop;
            while (stop.reason == StopReason::Interrupt) {
                stop = cpu.run();
                if (!std::exchange(was_misaligned, false)) continue;
                // As if it had happened often, so that the longer code is tested too.
                for (int i = 0; i < 1000; ++i) engine.note_misaligned_access(static_cast<State*>(cpu.state())->pc);
                stop = cpu.step();
            }
            return stop;
        };
        run(*static_cast<State*>(cpu.state()), resume, [&](const Snapshot& found) {
            text = differences(expected_[count++], found);
            return text.empty();
        });
        running = nullptr;
        return text.empty() ? text : "at " + hexadecimal(expected_[count - 1].state.pc) + ":\n" + text;
    }

    template <typename Fails>
    void shrink(Fails fails) {
        for (u64 item = align_down(program_.instructions.rbegin()->first, item_size); item >= program_.code;
             item -= item_size) {
            const Program before = program_;
            if (!program_.try_emptying(item)) continue;
            interpret();
            if (!fails()) program_ = before;
        }
        interpret();
    }

private:
    u8* data() const { return reinterpret_cast<u8*>(program_.data); }

    template <typename Resume, typename Observe>
    void run(State& state, Resume resume, Observe observe) {
        for (Snapshot now : starts_) {
            state = now.state;
            write_unaligned(data(), now.data);
            while (now.stop.reason != StopReason::Breakpoint) {
                now = {resume(), state, read_unaligned<decltype(now.data)>(data())};
                if (!observe(now)) return;
                if (now.stop.reason != StopReason::SystemCall) state.pc = align_up(state.pc + 1, item_size);
            }
        }
    }

    void interpret() {
        expected_.clear();
        State state{};
        ir::Interpreter interpreter;
        const auto resume = [&] {
            FloatEnvironment environment{.control = guest_.float_control(&state), .rules = program_.layout.floats};
            ir::Stop stop{StopReason::Redispatch};
            while (stop.reason == StopReason::Redispatch) {
                stop = interpreter.run(program_.instructions.at(state.pc), &state, environment);
            }
            guest_.accrue_float_flags(&state, environment.flags);
            return stop;
        };
        run(state, resume, [&](const Snapshot& snapshot) { return expected_.push_back(snapshot), true; });
    }

    Pages memory_;
    Program program_;
    Guest guest_{program_};
    std::array<Snapshot, 4> starts_{};
    std::vector<Snapshot> expected_;
};

// Runs every `stride`th seed.
void compare(std::initializer_list<Tiering> tierings, i64 fuel, u64 stride) {
    catch_signals();
    const auto [first, count] = random_ir::Seeds::chosen();
    const auto backends = host_backends();
    for (u64 seed = first; seed < first + count; ++seed) {
        if (seed % stride != 0) continue;
        current_seed = seed;
        alarm(100);
        Trial trial(seed, fuel);
        std::mt19937_64 random(seed);
        for (const Tiering tiering : tierings) {
            codegen::Backend& backend = *backends[random() % backends.size()];
            engine::Options options{.return_stack = random() % 4 != 0,
                                    .tiering = tiering,
                                    .hot_threshold = 60,
                                    .code_cache_bytes = 16 << 20};
            const auto kind = random() % 16 == 0 ? CodePage::Kind::Volatile : CodePage::Kind::Watched;
            const auto fails = [&] { return !trial.failure(backend, options, kind).empty(); };
            if (getenv("TRANSOM_DUMP")) options.dump_ir = options.dump_host = true;
            if (!fails()) continue;
            trial.shrink(fails);
            options.dump_guest = options.dump_ir = options.dump_host = true;
            FAIL() << "TRANSOM_SEEDS=" << seed << ",1 on " << backend.name() << ", "
                   << trial.failure(backend, options, kind);
        }
    }
    alarm(0);
}

void compare_on_every_backend(u64 seed) {
    catch_signals();
    current_seed = seed;
    Trial trial(seed, 4);
    for (const auto& backend : host_backends()) {
        const engine::Options options{.tiering = Tiering::HotOnly, .code_cache_bytes = 16 << 20};
        EXPECT_EQ(trial.failure(*backend, options, CodePage::Kind::Watched), "") << backend->name();
    }
}

TEST(RandomIr, AgreesInEachTier) { compare({Tiering::ColdOnly, Tiering::HotOnly}, 4, 1); }

TEST(RandomIr, AgreesWhileItBecomesHot) { compare({Tiering::Adaptive}, 80, 3); }

// This program spills a value, moves it to a slot's home, overwrites that, and then needs the same spill cell again.
TEST(RandomIr, KeepsAValueThatReturnsToItsSpillCell) { compare_on_every_backend(8152); }

// Its rules have both canonical NaNs and a flag for denormal operands.
TEST(RandomIr, DoesNotReportADenormalResultAsAnOperand) { compare_on_every_backend(68136); }

// A stop compares an extended value, which AArch64 would merge into the comparison, and computes its detail from it.
TEST(RandomIr, KeepsWhatAStopsDetailIsComputedFrom) { compare_on_every_backend(2731); }

TEST(RandomIr, CoversEveryScalarOperationAndStop) {
    catch_signals();
    // These come from the engine and the passes.
    std::set<Op> seen{Op::poll, Op::count_entry, Op::verify_code, Op::count, Op::count_changes, Op::store_pair};
    std::set<StopReason> reasons;
    for (u64 seed = 0; seed < 100; ++seed) {
        const Trial trial(seed, 1);
        for (const auto& [pc, function] : trial.program().instructions) {
            for (const ir::Inst& inst : function.insts) seen.insert(inst.op);
        }
        for (const Snapshot& snapshot : trial.expected()) reasons.insert(snapshot.stop.reason);
    }
    for (const Op op : ir::all_operations) {
        EXPECT_TRUE(is_vector(op) || is_in(op, ir::Family::Procedure, ir::Family::Draft, ir::Family::X87) ||
                    op == Op::branch_floats || seen.contains(op))
            << info(op).name;
    }
    using enum StopReason;
    EXPECT_EQ(reasons, (std::set{SystemCall, MemoryFault, Breakpoint, Exception, FloatTrap}));
}

}  // namespace
}  // namespace transom::random_ir
