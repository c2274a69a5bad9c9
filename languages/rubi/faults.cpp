#include "rubi/faults.h"

#include <err.h>
#include <pthread.h>

#include <csignal>

namespace languages::rubi {
namespace {

constexpr std::size_t stack_size = std::size_t{256} << 20;
constexpr std::size_t guard_size = 1 << 20;

struct Guarded {
    const transom::jit::Code* code;
    const Runtime* runtime;
    std::uintptr_t stack_top;
} guarded;

const void* instruction_of(const mcontext_t& context) {
#if defined(__x86_64__)
    return reinterpret_cast<const void*>(context.gregs[REG_RIP]);
#elif defined(__riscv)
    return reinterpret_cast<const void*>(context.__gregs[REG_PC]);
#elif defined(__loongarch64)
    return reinterpret_cast<const void*>(context.__pc);
#else
    return reinterpret_cast<const void*>(context.pc);
#endif
}

// If it returns, the fault repeats and ends the process.
void report_fault(int, siginfo_t* fault, void* context) {
    if (const auto address = guarded.runtime->memory.address_of(fault->si_addr)) {
        guarded.runtime->fail_at_address(
            guarded.code->mark_at(instruction_of(static_cast<ucontext_t*>(context)->uc_mcontext)), *address);
    }
    if (guarded.stack_top - reinterpret_cast<std::uintptr_t>(fault->si_addr) < stack_size + guard_size) {
        guarded.runtime->fail(std::nullopt, "runaway recursion: the calls have filled a stack of 256 MiB");
    }
}

}  // namespace

int with_large_stack(const std::function<int()>& job) {
    std::pair call(&job, 0);
    const auto start = [](void* argument) -> void* {
        auto& [function, result] = *static_cast<decltype(call)*>(argument);
        result = (*function)();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_attr_setguardsize(&attributes, guard_size);
    pthread_t thread{};
    errno = pthread_create(&thread, &attributes, start, &call);
    if (errno != 0) err(EXIT_FAILURE, "cannot make a stack of 256 MiB");
    pthread_join(thread, nullptr);
    return call.second;
}

void run_guarded(void (*main)(), const transom::jit::Code& code, const Runtime& runtime) {
    static std::array<char, 1 << 17> handler_stack;
    stack_t alternate{};
    alternate.ss_sp = handler_stack.data();
    alternate.ss_size = handler_stack.size();
    stack_t previous{};
    guarded = {&code, &runtime, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
    struct sigaction action{};
    action.sa_sigaction = report_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    sigaltstack(&alternate, &previous);
    sigaction(SIGSEGV, &action, nullptr);
    main();
    std::signal(SIGSEGV, SIG_DFL);
    sigaltstack(&previous, nullptr);
}

}  // namespace languages::rubi
