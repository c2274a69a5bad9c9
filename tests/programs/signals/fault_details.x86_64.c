/* What a handler learns beyond the signal: the resume flag, stack faults, the direction of an access, alignment checks,
 * and exactly which instructions the trap flag follows. */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "check.h"

enum { TRAP_FLAG = 0x100, DIRECTION_FLAG = 0x400, RESUME_FLAG = 0x10000, ALIGNMENT_FLAG = 0x40000, PAGE = 4096 };

static siginfo_t seen;
static greg_t registers[NGREG];
static volatile long resume, stack, steps, stepped_to[16];

static void record(int signal, siginfo_t* info, void* context) {
    /* A handler inherits the alignment check. */
    __asm__ volatile("lea -128(%%rsp), %%rsp; push $0; popf; lea 128(%%rsp), %%rsp" ::: "cc", "memory");
    greg_t* live = ((ucontext_t*)context)->uc_mcontext.gregs;
    seen = *info;
    memcpy(registers, live, sizeof registers);
    live[REG_RIP] = resume;
    live[REG_EFL] &= ~ALIGNMENT_FLAG;
}

static void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
}

#define RUN(code, operand)                                                                               \
    __asm__ volatile("mov %%rsp, %1; lea -128(%%rsp), %%rsp; lea 9f(%%rip), %%rax; mov %%rax, %0\n" code \
                     "\n9: mov %1, %%rsp; lea -128(%%rsp), %%rsp; push $0; popf; mov %1, %%rsp"          \
                     : "=m"(resume), "=m"(stack)                                                         \
                     : "c"(operand)                                                                      \
                     : "rax", "rdx", "memory")

#define EXPECT_SIGNAL(code, operand, signal, number, flag)    \
    do {                                                      \
        seen.si_signo = 0;                                    \
        RUN(code, operand);                                   \
        EXPECT_EQUAL(seen.si_signo, signal);                  \
        if (!(signal)) break;                                 \
        EXPECT_EQUAL(registers[REG_TRAPNO], number);          \
        EXPECT_EQUAL(registers[REG_EFL] & RESUME_FLAG, flag); \
    } while (0)

static void faults_and_traps(void) {
    const long non_canonical = 0x4040L << 48;
    EXPECT_SIGNAL("ud2", 0, SIGILL, 6, RESUME_FLAG);
    EXPECT_SIGNAL("div %%ecx", 0, SIGFPE, 0, RESUME_FLAG);
    EXPECT_SIGNAL("jmp *%%rcx", 64L, SIGSEGV, 14, RESUME_FLAG);
    EXPECT_SIGNAL("int3", 0, SIGTRAP, 3, 0);
    EXPECT_SIGNAL("int $4", 0, SIGSEGV, 4, 0);
    EXPECT_SIGNAL("mov %%rcx, %%rsp; push %%rax", non_canonical, SIGBUS, 12, RESUME_FLAG);
    EXPECT_SIGNAL("mov %%rcx, %%rsp; ret", non_canonical, SIGBUS, 12, RESUME_FLAG);
    EXPECT_SIGNAL("push (%%rcx)", non_canonical, SIGSEGV, 13, RESUME_FLAG);
    EXPECT_SIGNAL("incl (%%rcx)", 64L, SIGSEGV, 14, RESUME_FLAG);
    EXPECT_EQUAL(registers[REG_ERR], 6);
}

static void extended_store(void) {
    char* pages = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE, PAGE, PROT_READ);
    EXPECT_SIGNAL("fldpi; fstpt (%%rcx)", pages + PAGE - 8, SIGSEGV, 14, RESUME_FLAG);
    __asm__ volatile("fninit");
    EXPECT_EQUAL(*(long*)(pages + PAGE - 8), 0);
}

static void alignment_checks(void) {
    static long words[4];
    char* bytes = (char*)words;
#define CHECKED "push $0x40000; popf;"
    EXPECT_SIGNAL(CHECKED "mov (%%rcx), %%eax; mov 1(%%rcx), %%al; lea 1(%%rcx), %%rax", bytes + 4, 0, 0, 0);
    EXPECT_SIGNAL(CHECKED "mov (%%rcx), %%rax", bytes + 4, SIGBUS, 17, RESUME_FLAG);
    EXPECT(seen.si_code == BUS_ADRALN && seen.si_addr == NULL);
    EXPECT_SIGNAL(CHECKED "lock incw (%%rcx)", bytes + 1, SIGBUS, 17, RESUME_FLAG);
    EXPECT_SIGNAL(CHECKED "dec %%rsp; push %%rax", 0, SIGBUS, 17, RESUME_FLAG);
    EXPECT_EQUAL(words[0], 0);
}

static void note_step(int signal, siginfo_t* info, void* context) {
    greg_t* live = ((ucontext_t*)context)->uc_mcontext.gregs;
    EXPECT(info->si_code == TRAP_TRACE && !(live[REG_EFL] & RESUME_FLAG));
    stepped_to[steps++] = resume - live[REG_RIP];
    if (live[REG_RIP] == resume) live[REG_EFL] &= ~TRAP_FLAG;
}

/* Each step is given as the number of bytes from it to the end of the code. */
#define EXPECT_STEPS(code, operand, ...)                                     \
    do {                                                                     \
        const long wanted[] = {__VA_ARGS__};                                 \
        steps = 0;                                                           \
        RUN(code, operand);                                                  \
        EXPECT_EQUAL(steps, sizeof wanted / sizeof *wanted);                 \
        EXPECT(memcmp((const void*)stepped_to, wanted, sizeof wanted) == 0); \
    } while (0)

static void single_steps(void) {
    handle(SIGTRAP, note_step);
#define STEPPING "push $0x100; popf;"
#define FRAME "mov %%rsp, %%rdx; push $0x2b; push %%rdx; push %%rcx; push $0x33; lea 1f(%%rip), %%rax; push %%rax;"
    EXPECT_STEPS(FRAME "iretq; 1: nop; nop", (long)TRAP_FLAG, 1, 0);
    EXPECT_STEPS(FRAME STEPPING "iretq; 1: nop; nop", (long)TRAP_FLAG, 2, 1, 0);
    EXPECT_STEPS(FRAME STEPPING "iretq; 1: cld; nop", (long)TRAP_FLAG | DIRECTION_FLAG, 2, 1, 0);
    EXPECT_STEPS(FRAME STEPPING "iretq; 1: nop; nop", 0L, 2);
    EXPECT_STEPS("push $0;" STEPPING "popf; nop", 0, 1);
    EXPECT_STEPS(STEPPING "mov %%ecx, %%ss; nop; nop", 0x2b, 1, 0);
}

int main(void) {
    static char handler_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    const int signals[] = {SIGILL, SIGFPE, SIGSEGV, SIGBUS, SIGTRAP};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) handle(signals[i], record);
    faults_and_traps();
    extended_store();
    alignment_checks();
    single_steps();
    return verdict();
}
