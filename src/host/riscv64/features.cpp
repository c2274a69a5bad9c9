#include "host/riscv64/backend.h"

#if defined(__riscv)
#include <sys/auxv.h>
#include <ucontext.h>

#include <csignal>

#include "support/system/system_call.h"
#endif

namespace transom::host::riscv64 {

#if defined(__riscv)
namespace {

void skip_instruction(int, siginfo_t*, void* context) {
    static_cast<ucontext_t*>(context)->uc_mcontext.__gregs[REG_PC] += sizeof(u32);
}

// Gives 0 if the instruction traps.
template <unsigned funct3, unsigned funct7>
u64 try_instruction(u64 a, u64 b) {
    u64 result = 0;
    asm volatile(".insn r OP, %3, %4, %0, %1, %2" : "+r"(result) : "r"(a), "r"(b), "i"(funct3), "i"(funct7));
    return result;
}

// Linux tells of these extensions only since 6.5, and many boards run an older one. Vectors are left out, as such a
// kernel may offer a draft of them.
Features try_extensions() {
    struct sigaction skipping{}, action{};
    skipping.sa_sigaction = skip_instruction;
    skipping.sa_flags = SA_SIGINFO;
    sigset_t only_illegal, mask;
    sigfillset(&only_illegal);
    sigdelset(&only_illegal, SIGILL);
    sigaction(SIGILL, &skipping, &action);
    sigprocmask(SIG_SETMASK, &only_illegal, &mask);
    const Features found{.zba = try_instruction<2, 0x10>(3, 1) == 7,      // sh1add
                         .zbb = try_instruction<6, 0x05>(3, 5) == 5,      // max
                         .zbc = try_instruction<1, 0x05>(3, 3) == 5,      // clmul
                         .zbs = try_instruction<1, 0x14>(1, 3) == 9,      // bset
                         .zicond = try_instruction<5, 0x07>(3, 1) == 3};  // czero.eqz
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    sigaction(SIGILL, &action, nullptr);
    return found;
}

}  // namespace

Features Features::detect(bool may_handle_signals) {
    constexpr long riscv_hwprobe = 258;
    struct {
        i64 key = 4;  // RISCV_HWPROBE_KEY_IMA_EXT_0
        u64 bits = 0;
    } extensions;
    if (system_call(riscv_hwprobe, &extensions, 1, 0, 0, 0) != 0)
        return may_handle_signals ? try_extensions() : Features{};
    const auto has = [&](unsigned bit) { return (extensions.bits >> bit & 1) != 0; };
    // The hardware capabilities also tell whether this process may use vectors.
    const bool may_use_vectors = getauxval(AT_HWCAP) >> ('V' - 'A') & 1;
    return {.zba = has(3),
            .zbb = has(4),
            .zbc = has(7),
            .zbs = has(5),
            .zicond = has(35),
            .vectors = has(2) && may_use_vectors};
}
#else
Features Features::detect(bool) { return {}; }
#endif

}  // namespace transom::host::riscv64
