/* Each exception raises Linux's signal, with its code, trap number, error code and instruction pointer, and signal
 * frames carry the vector state in the processor's own format. */
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "check.h"

enum { TRAP_FLAG = 0x100, DIRECTION_FLAG = 0x400 };

static siginfo_t seen;
static greg_t registers[NGREG];
static volatile long start, resume, steps;

static void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

static void record(int signal, siginfo_t* info, void* context) {
    greg_t* live = ((ucontext_t*)context)->uc_mcontext.gregs;
    seen = *info;
    memcpy(registers, live, sizeof registers);
    live[REG_RIP] = resume;
}

/* `offset` is where the saved instruction pointer stands, from the start of `code`. */
#define EXPECT_TRAP(code, operand, signal, reason, number, error, offset)                \
    do {                                                                                 \
        seen.si_signo = 0;                                                               \
        handle(signal, record);                                                          \
        __asm__ volatile(                                                                \
            "lea 1f(%%rip), %%rax; mov %%rax, %0; lea 2f(%%rip), %%rax; mov %%rax, %1\n" \
            "1: " code "\n2:"                                                            \
            : "=m"(start), "=m"(resume)                                                  \
            : "c"(operand)                                                               \
            : "rax", "rdx", "xmm0", "memory");                                           \
        EXPECT_EQUAL(seen.si_signo, signal);                                             \
        EXPECT_EQUAL(seen.si_code, reason);                                              \
        EXPECT_EQUAL(registers[REG_TRAPNO], number);                                     \
        EXPECT_EQUAL(registers[REG_ERR], error);                                         \
        EXPECT_EQUAL(registers[REG_RIP] - start, offset);                                \
    } while (0)

static void exceptions(void) {
    char* page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    page[0] = 1;
    mprotect(page, 4096, PROT_READ);
    EXPECT_TRAP("int3", 0, SIGTRAP, SI_KERNEL, 3, 0, 1);
    EXPECT_TRAP("ud2", 0, SIGILL, ILL_ILLOPN, 6, 0, 0);
    EXPECT_EQUAL(seen.si_addr, start);
    EXPECT_TRAP("hlt", 0, SIGSEGV, SI_KERNEL, 13, 0, 0);
    EXPECT_TRAP("int $0x21", 0, SIGSEGV, SI_KERNEL, 13, 0x21 * 8 + 2, 0);
    EXPECT_TRAP("div %%ecx", 0, SIGFPE, FPE_INTDIV, 0, 0, 0);
    EXPECT_EQUAL(seen.si_addr, start);
    EXPECT_TRAP("movaps (%%rcx), %%xmm0", page + 1, SIGSEGV, SI_KERNEL, 13, 0, 0);
    EXPECT_TRAP("mov (%%rcx), %%eax", 0x40408UL << 44, SIGSEGV, SI_KERNEL, 13, 0, 0);
    EXPECT_TRAP("mov (%%rcx), %%eax", 64L, SIGSEGV, SEGV_MAPERR, 14, 4, 0);
    EXPECT_TRAP("mov %%eax, (%%rcx)", page, SIGSEGV, SEGV_ACCERR, 14, 7, 0);
    EXPECT_EQUAL(registers[REG_CR2], page);
    EXPECT_TRAP("jmp *%%rcx", page, SIGSEGV, SEGV_ACCERR, 14, 0x15, (long)page - start);
}

static void count_step(int signal, siginfo_t* info, void* context) {
    greg_t* live = ((ucontext_t*)context)->uc_mcontext.gregs;
    EXPECT(info->si_code == TRAP_TRACE && live[REG_TRAPNO] == 1 && info->si_addr == (void*)live[REG_RIP]);
    EXPECT_EQUAL(live[REG_RAX], ++steps);
    if (steps == 3) live[REG_EFL] &= ~TRAP_FLAG;
}

static void single_steps(void) {
    handle(SIGTRAP, count_step);
    __asm__ volatile(
        "xor %%eax, %%eax; sub $128, %%rsp; pushf; orl %0, (%%rsp); popf\n"
        "inc %%eax; inc %%eax; inc %%eax; inc %%eax; add $128, %%rsp"
        :
        : "i"(TRAP_FLAG)
        : "rax", "memory");
    EXPECT_EQUAL(steps, 3);
}

/* Often enough for the code to become hot, in both directions. */
static void popped_directions(void) {
    for (long i = 0; i < 50000 && !failures; i++) {
        const long first = i % 3 ? 0 : DIRECTION_FLAG, second = i % 5 ? 0 : DIRECTION_FLAG;
        char bytes[3], *next = bytes + 1, carry;
        __asm__ volatile("lea -128(%%rsp), %%rsp; push %3; push %2; popf; lodsb; popf; lodsb; setc %1; cld\n"
                         "lea 128(%%rsp), %%rsp"
                         : "+S"(next), "=r"(carry)
                         : "r"(first), "r"(second | (i & 1))
                         : "rax", "memory");
        EXPECT_EQUAL(next - bytes, 1 + (first ? -1 : 1) + (second ? -1 : 1));
        EXPECT_EQUAL(carry, i & 1);
    }
}

static void edit_vectors(int signal, siginfo_t* info, void* context) {
    mcontext_t* machine = &((ucontext_t*)context)->uc_mcontext;
    uint64_t* area = (uint64_t*)machine->fpregs;
    uint64_t *low_half = &area[160 / 8 + 2], *high_half = &area[576 / 8 + 2];
    EXPECT((uintptr_t)area % 64 == 0 && (uint32_t)area[464 / 8] == 0x46505853);
    EXPECT((machine->gregs[REG_EFL] & DIRECTION_FLAG) && !(__builtin_ia32_readeflags_u64() & DIRECTION_FLAG));
    EXPECT(machine->fpregs->mxcsr == 0x7f80 && __builtin_ia32_stmxcsr() == 0x1f80);
    EXPECT(low_half[0] == 1 && high_half[1] == 4);
    low_half[1] = 20;
    high_half[0] = 30;
    machine->gregs[REG_EFL] |= 1;
}

static void vector_state(void) {
    uint64_t lanes[4] = {1, 2, 3, 4};
    char carry;
    handle(SIGTRAP, edit_vectors);
    __builtin_ia32_ldmxcsr(0x7f80);
    __asm__ volatile("vmovdqu %0, %%ymm1; clc; std; int3; cld; setc %1; vmovdqu %%ymm1, %0; vzeroupper"
                     : "+m"(lanes), "=r"(carry)
                     :
                     : "xmm1", "memory");
    EXPECT(lanes[0] == 1 && lanes[1] == 20 && lanes[2] == 30 && lanes[3] == 4 && carry);
    EXPECT_EQUAL(__builtin_ia32_stmxcsr(), 0x7f80);
}

int main(void) {
    exceptions();
    single_steps();
    popped_directions();
    if (__builtin_cpu_supports("avx")) vector_state();
    return verdict();
}
