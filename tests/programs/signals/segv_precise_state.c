/* A SIGSEGV handler sees the exact faulting instruction, with every earlier effect and no
 * later one, and execution resumes from whatever it writes into the context. */
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "check.h"

/* log[0] = a = seed + 1; b = 2a; r = *source; a = b = 7; log[1] = 7; resume: return r + b */
long probe(long* source, volatile long* log, long seed);
extern char probe_load[], probe_resume[];
#ifdef __riscv
__asm__(
    ".text\nprobe: addi t0, a2, 1\n sd t0, 0(a1)\n add t1, t0, t0\n"
    "probe_load: ld a0, 0(a0)\n li t0, 7\n li t1, 7\n sd t0, 8(a1)\n"
    "probe_resume: add a0, a0, t1\n ret");
#define REGS(uc) ((long*)(uc)->uc_mcontext.__gregs)
enum { PC = 0, A = 5, B = 6, RESULT = 10 };
#elif defined(__aarch64__)
__asm__(
    ".text\n.globl probe_load, probe_resume\n" /* The linker would give local labels one shared GOT entry. */
    "probe: add x9, x2, 1\n str x9, [x1]\n add x10, x9, x9\n"
    "probe_load: ldr x0, [x0]\n mov x9, 7\n mov x10, 7\n str x9, [x1, 8]\n"
    "probe_resume: add x0, x0, x10\n ret");
#define REGS(uc) ((long*)&(uc)->uc_mcontext + 1) /* x0 to x30, sp, pc */
enum { PC = 32, A = 9, B = 10, RESULT = 0 };
#elif defined(__i386__)
__asm__(
    ".text\nprobe: push %ebx\n mov 8(%esp), %eax\n mov 12(%esp), %edx\n mov 16(%esp), %ecx\n"
    "inc %ecx\n mov %ecx, (%edx)\n lea (%ecx,%ecx), %ebx\n"
    "probe_load: mov (%eax), %eax\n mov $7, %ecx\n mov $7, %ebx\n mov %ecx, 4(%edx)\n"
    "probe_resume: add %ebx, %eax\n pop %ebx\n ret");
#define REGS(uc) ((long*)(uc)->uc_mcontext.gregs)
enum { PC = REG_EIP, A = REG_ECX, B = REG_EBX, RESULT = REG_EAX };
#else
__asm__(
    ".text\nprobe: lea 1(%rdx), %r8\n mov %r8, (%rsi)\n lea (%r8,%r8), %r9\n"
    "probe_load: mov (%rdi), %rax\n mov $7, %r8d\n mov $7, %r9d\n mov %r8, 8(%rsi)\n"
    "probe_resume: add %r9, %rax\n ret");
#define REGS(uc) ((long*)(uc)->uc_mcontext.gregs)
enum { PC = REG_RIP, A = REG_R8, B = REG_R9, RESULT = REG_RAX };
#endif

static volatile long trace[2], seen_pc, seen_a, seen_b, seen_code;
static void* volatile seen_address;

static void on_fault(int sig, siginfo_t* info, void* context) {
    long* regs = REGS((ucontext_t*)context);
    seen_pc = regs[PC];
    seen_a = regs[A];
    seen_b = regs[B];
    seen_code = info->si_code;
    seen_address = info->si_addr;
    regs[RESULT] = 5000;
    regs[B] = 40;
    regs[PC] = (long)probe_resume;
}

int main(void) {
    long good = 100, *bad = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    for (long i = 0; i < 200000 && !failures; i++) {
        int faults = i % 1000 == 0;
        trace[1] = 0;
        long got = probe(faults ? bad + 5 : &good, trace, i);
        CHECK(got == (faults ? 5040 : 107), "round %ld returned %ld", i, got);
        if (!faults) continue;
        CHECK(seen_pc == (long)probe_load, "pc %#lx, want %p", seen_pc, probe_load);
        CHECK(seen_a == i + 1 && seen_b == 2 * (i + 1), "round %ld: registers %ld %ld", i, seen_a, seen_b);
        CHECK(seen_address == bad + 5 && seen_code == SEGV_ACCERR, "address %p code %ld", seen_address, seen_code);
        CHECK(trace[0] == i + 1 && trace[1] == 0, "round %ld: memory %ld %ld", i, trace[0], trace[1]);
    }
    return verdict();
}
