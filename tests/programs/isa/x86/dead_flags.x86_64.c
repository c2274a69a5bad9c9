/* Until a program installs a handler with SA_SIGINFO, a translator may drop the flags that no instruction will read.
 * That must change no result, and a handler that comes after the code has become hot must see exact flags. */
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "check.h"

enum { STATUS_FLAGS = 0x8d5, CONTROL_FLAGS = 0x40500, ROUNDS = 20000, PAGE = 4096 };

/* The flags of the first comparison are dead at the load. Those of the second are live across the store. */
uint64_t count_below(uint64_t a, uint64_t b, const uint64_t* from, uint64_t* to, uint64_t rounds);
__asm__(
    ".intel_syntax noprefix\n"
    "count_below:\n"
    "  xor eax, eax\n"
    "1:cmp rdi, rsi\n"
    "  mov r9, [rdx]\n"
    "  cmp r9, rdi\n"
    "  mov [rcx], rsi\n"
    "  adc rax, 0\n"
    "  ucomisd xmm0, xmm0\n" /* Its flags are kept in another form. */
    "  jmp 2f\n"
    "2:sub r8, 1\n"
    "  jnz 1b\n"
    "  ret\n"
    ".att_syntax");

static uint64_t* page;
static volatile uint64_t faults, flags_seen;

static void allow_access(int signal) {
    (void)signal;
    faults++;
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
}

static void note_flags(int signal, siginfo_t* info, void* context) {
    (void)info;
    flags_seen = ((ucontext_t*)context)->uc_mcontext.gregs[REG_EFL];
    allow_access(signal);
}

static uint64_t flags_of_comparison(uint64_t a, uint64_t b) {
    const uint64_t difference = a - b, overflow = ((a ^ b) & (a ^ difference)) >> 63;
    return (a < b) | !__builtin_parity(difference & 0xff) << 2 | ((a & 15) < (b & 15)) << 4 | (a == b) << 6 |
           difference >> 63 << 7 | overflow << 11;
}

static void run(uint64_t a, uint64_t b, const uint64_t* from, uint64_t* to, uint64_t expected_faults) {
    faults = 0;
    if (expected_faults) mprotect(page, PAGE, PROT_NONE);
    EXPECT_EQUAL(count_below(a, b, from, to, ROUNDS), *from < a ? ROUNDS : 0);
    EXPECT_EQUAL(__builtin_ia32_readeflags_u64() & CONTROL_FLAGS, 0);
    EXPECT_EQUAL(*to, b);
    EXPECT_EQUAL(faults, expected_faults);
}

static void run_all(int can_fault, int sees_flags) {
    static const uint64_t operands[] = {0, 1, 0x10, 0xffff, 1UL << 63, -1UL};
    const uint64_t middle = 0x20;
    uint64_t spare;
    for (int i = 0; i < 36; i++) {
        const uint64_t a = operands[i / 6], b = operands[i % 6];
        *page = middle;
        run(a, b, page, &spare, can_fault);
        if (sees_flags) EXPECT_EQUAL(flags_seen & STATUS_FLAGS, flags_of_comparison(a, b));
        run(a, b, &middle, page, can_fault);
        if (sees_flags) EXPECT_EQUAL(flags_seen & STATUS_FLAGS, flags_of_comparison(middle, a));
    }
}

int main(void) {
    page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    run_all(0, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = allow_access}, NULL);
    run_all(1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = note_flags, .sa_flags = SA_SIGINFO}, NULL);
    run_all(1, 1);
    return verdict();
}
