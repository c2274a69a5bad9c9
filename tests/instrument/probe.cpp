// A tool that exercises tool.h. With no options it makes the rudest clean calls that it can, before every instruction.
#include <sys/syscall.h>
#include <transom/tool.h>
#include <unistd.h>

#include <array>
#include <cfenv>
#include <csignal>
#include <utility>

using namespace transom::tool;

namespace {

// To the compiler this is a function like any other, which may change every caller-saved register.
[[gnu::noipa]] void overwrite_registers() {
#if defined(__x86_64__)
    asm volatile(
        ".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n mov $-77, %\\r\n .endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n pcmpeqb %xmm\\n, %xmm\\n\n .endr\n"
        "add %rax, %rax");
#elif defined(__aarch64__)
    asm volatile(
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18\n mov x\\n, -77\n .endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
        "movi v\\n\\().16b, 77\n .endr\n"
        ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n mov v\\n\\().d[1], x0\n .endr\n"
        "cmp x0, 1");
#elif defined(__riscv)
    asm volatile(
        ".irp r, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n li \\r, -77\n fmv.d.x f\\r, \\r\n .endr\n"
        ".irp n, 7, 8, 9, 10, 11\n fmv.d.x ft\\n, t0\n .endr");
#elif defined(__mips64)
    asm volatile(
        ".set push\n .set noat\n"
        ".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 24, 25\n li $\\n, -77\n .endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23\n"
        "dmtc1 $4, $f\\n\n .endr\n .set pop");
#else
    asm volatile(
        ".irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20\n li.w $r\\n, -77\n .endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23\n"
        "movgr2fr.d $f\\n, $r4\n .endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n movgr2cf $fcc\\n, $r4\n .endr");
#endif
}

// The first is kept in a register, and the second in memory.
std::array<Counter, 2> counters;

void clobber(Thread& thread) {
    if (thread.count(counters[0]) != thread.count(counters[1])) fail("two counters of the same thing differ");
    volatile double zero = 0;
    volatile double third = (zero + 1) / 3;
    if (third != 0x1.5555555555555p-2 || third * 3 != 1) fail("a clean call has the guest's rounding mode");
    third = zero / zero;
    if (std::fegetround() == FE_TONEAREST) third = (zero + 1) / zero;
    overwrite_registers();
}

void check_context(Context& context, uint64_t address, uint64_t stack) {
    if (context.pc() != address || context.get(stack_pointer()) != stack) fail("wrong context at " + hex(address));
    overwrite_registers();
}

uint64_t sum = 0;
void add_up(Thread& /*thread*/, uint64_t a, uint64_t b, uint64_t c, uint64_t d) { sum += (a ^ b) * (c | 1) + d / 3; }

// 32-bit x86 passes no arguments in registers.
Register some_register(unsigned index) {
    return guest_architecture() == "i686" ? result_register() : argument_register(index);
}

class Clobber : public Tool {
public:
    Clobber() { counters = {new_counter(), new_counter()}; }

private:
    // The three kinds of call take turns in leading.
    void on_block(Block& block) override {
        for (Instruction& instruction : block.instructions) {
            if (instruction.address % 3 == 0) {
                instruction.before<check_context>(instruction.address, stack_pointer());
            } else if (instruction.address % 3 == 1) {
                instruction.after<add_up>(some_register(2), some_register(1), target(), some_register(0));
            }
            instruction.before<clobber>();
            const uint64_t amount = instruction.address % 7 == 0 ? ~instruction.address : instruction.address % 4;
            for (const Counter counter : counters) instruction.count(counter, amount);
        }
    }
};

void skip(Context& context, uint64_t next) { context.set_pc(next); }

void log_store(Thread& /*thread*/, uint64_t address) {
    uint64_t old = 0;
    if (read_memory(address, std::as_writable_bytes(std::span(&old, 1)))) write("store over " + hex(old) + "\n");
}

void log_access(Thread& /*thread*/, uint64_t address) { write("accessed " + hex(address) + "\n"); }

// Writes a line for each event, and changes what subject.c does.
class Events : public Tool {
public:
    Events() {
        wrap(
            "recurse", [](Context& context) { log("enter", context.argument(0)); },
            [](Context& context) { log("leave", context.get(result_register())); });
        wrap(
            "doubled", [](Context& context) { context.set(argument_register(0), 20); },
            [](Context& context) { context.set(result_register(), context.get(result_register()) + 2); });
        wrap("escape", nullptr, [](Context& /*context*/) { write("escape returned\n"); });
        wrap("survive", nullptr, [](Context& context) { log("survived", context.get(result_register())); });
        wrap("spin", [](Context& context) { log("spin", context.get(argument_register(0))); }, nullptr);
        wrap(
            "replace_code",
            [](Context& context) {
                std::array<std::byte, 8> code{};
                read_memory(context.get(argument_register(1)), code);
                log("code written", write_memory(context.get(argument_register(0)), code) ? 1 : 0);
            },
            nullptr);
        wrap(
            "fill",
            [](Context& context) {
                write_memory(context.get(argument_register(0)), std::as_bytes(std::span("tool")));
                log("bad write", write_memory(8, std::as_bytes(std::span("tool"))) ? 1 : 0);
            },
            nullptr);
    }

private:
    static void log(const std::string& what, uint64_t number) { write(what + " " + std::to_string(number) + "\n"); }

    void on_module(const Module& module) override { write("module " + module.path + "\n"); }
    void on_thread_start(Context& /*context*/) override { write("thread start\n"); }
    void on_thread_exit(Context& /*context*/) override { write("thread exit\n"); }
    void on_signal(Context& context, int signal) override { log("signal in " + function_name(context.pc()), signal); }
    void on_fork(Context& /*context*/) override { write("fork\n"); }
    void on_exit() override { write("exit\n"); }

    void on_system_call_result(Context& /*context*/, const SystemCall& call, int64_t result) override {
        if (call.name == "close") log("close " + std::to_string(call.arguments[0]), -result);
    }

    void on_block(Block& block) override {
        const std::string function = function_name(block.address);
        for (Instruction& instruction : block.instructions) {
            if (function == "trap" && instruction.kind == Instruction::Kind::Trap) {
                instruction.before<skip>(instruction.address + (guest_architecture() == "x86_64" ? 2 : 4));
            }
            if (function == "unreserved" && !instruction.accesses.empty()) {
                instruction.after<log_access>(access_address(0));
            }
            if (function == "store" && !instruction.accesses.empty() && instruction.accesses[0].writes) {
                instruction.before<log_store>(access_address(0));
            }
        }
    }
};

// Counts what runs between two functions.
class Phases : public Tool {
public:
    Phases() {
        set_instrumenting(false);
        wrap("begin", [](Context& /*context*/) { write("begin\n"), set_instrumenting(true); }, nullptr);
        wrap("finish", [](Context& /*context*/) { set_instrumenting(false); }, nullptr);
    }

private:
    void on_block(Block& block) override {
        const std::string function = function_name(block.address);
        for (Instruction& instruction : block.instructions) {
            if (function == "spin") instruction.count(in_spin_);
            if (function == "begin" && instruction.kind == Instruction::Kind::Return) instruction.count(in_begin_);
        }
    }

    void on_exit() override { write(std::to_string(total(in_begin_)) + " " + std::to_string(total(in_spin_)) + "\n"); }

    Counter in_spin_ = new_counter();
    Counter in_begin_ = new_counter();
};

// Counts the tasks that end, and kills the first of them in the middle of that.
class FatalExit : public Tool {
    void on_thread_exit(Context& /*context*/) override {
        if (++exits_ == 1) kill(getpid(), SIGKILL);
    }
    void on_exit() override { write(std::to_string(exits_) + " ended\n"); }

    int exits_ = 0;
};

// Counts one block twice over, and kills the first task that is offered it between the two.
class FatalBlock : public Tool {
    void on_block(Block& block) override {
        if (function_name(block.address) != "leave") return;
        block.instructions[0].count(before_);
        if (!std::exchange(has_killed_, true)) kill(getpid(), SIGKILL);
        block.instructions[0].count(after_);
    }
    void on_exit() override { write(std::to_string(total(before_)) + " " + std::to_string(total(after_)) + "\n"); }

    Counter before_ = new_counter();
    Counter after_ = new_counter();
    bool has_killed_ = false;
};

// Has the second task killed while it writes far more than fits in its remaining time.
class FatalWrite : public Tool {
    void on_thread_start(Context& /*context*/) override {
        write("start\n");
        if (++starts_ != 2) return;
        const std::string bytes(size_t{64} << 20, '.');
        sigevent event{};
        event.sigev_signo = SIGKILL;
        int timer = 0;
        const itimerspec soon{{}, {0, 2'000'000}};
        syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer);
        syscall(SYS_timer_settime, timer, 0, &soon, nullptr);
        write(bytes);
    }

    int starts_ = 0;
};

uint64_t threshold = 3;

void log_small(Thread& /*thread*/, uint64_t number) {
    write("small " + std::to_string(number) + "\n");
    threshold = 0;
}

void log_round(Thread& /*thread*/, uint64_t number, uint64_t other) {
    write("round " + std::to_string(number + other) + "\n");
}

void clear_flags(Context& context) {
    write("flags " + hex(context.flags()) + "\n");
    context.set_flags(0);
}

// Looks closely at the functions that subject.c calls for "details".
class Details : public Tool {
public:
    Details() {
        wrap("indirect", [](Context& context) { write("indirect is " + function_name(context.pc()) + "\n"); }, nullptr);
    }

private:
    static std::string names_of(const std::vector<Register>& registers) {
        std::string names;
        for (const Register which : registers) names.append(" ").append(register_name(which));
        return names;
    }

    void on_module(const Module& module) override {
        if (module.find_symbol("no such name")) fail("a symbol from nowhere");
        wrap(module.find_symbol("one")->address, nullptr,
             [number = module.number](Context& /*context*/) { write("one in " + std::to_string(number) + "\n"); });
    }

    void on_unload(const Module& module) override { write("unload " + std::to_string(module.number) + "\n"); }

    void on_block(Block& block) override {
        const std::optional<Symbol> symbol = block.module ? block.module->symbol_at(block.address) : std::nullopt;
        if (!symbol || symbol->address != block.address) return;
        if (symbol->name == "is_negative") {
            const RegisterUse use = block.instructions[0].registers();
            write(block.instructions[0].operation() + " reads" + names_of(use.read) + " writes" +
                  names_of(use.written) + "\n");
            if (block.instructions[1].registers().writes_flags && block.instructions[2].registers().reads_flags) {
                block.instructions[2].before<clear_flags>();
            }
        }
        if (symbol->name == "spin") {
            const Register left = argument_register(0);
            block.instructions[0].before_if<log_round>({left, Condition::NoBits, 511}, left, uint64_t{1});
            block.instructions[0].after_if<log_small>({left, Condition::Below, contents_of(threshold)}, left);
        }
    }
};

}  // namespace

std::unique_ptr<Tool> transom::tool::make_tool(std::string_view options) {
    if (options == "events") return std::make_unique<Events>();
    if (options == "phases") return std::make_unique<Phases>();
    if (options == "details") return std::make_unique<Details>();
    if (options == "fatal_exit") return std::make_unique<FatalExit>();
    if (options == "fatal_block") return std::make_unique<FatalBlock>();
    if (options == "fatal_write") return std::make_unique<FatalWrite>();
    return std::make_unique<Clobber>();
}
