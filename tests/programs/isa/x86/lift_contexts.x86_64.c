/* The x87's stack and the direction flag survive whatever comes between the instructions that use them: code becoming
 * hot, calls, system calls, signals and faults, at each precision and with exceptions unmasked. */
#include <fpu_control.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>
#include <xmmintrin.h>

#include "check.h"

enum { rounds = 20000, direction_flag = 0x400, inexact = 0x20, page_size = 4096 };

static volatile int signals, bad_handlers;
static volatile long double in_handler = 1;
static double* protected_page;

static void check_fresh_state(void) {
    fpu_control_t control;
    _FPU_GETCW(control);
    bad_handlers += control != 0x37f || (__builtin_ia32_readeflags_u64() & direction_flag) != 0;
    in_handler = in_handler / 3 + 1;
}

static void on_timer(int signal) {
    (void)signal;
    check_fresh_state();
    signals++;
}

// The store has not popped its value yet.
static void on_fault(int signal, siginfo_t* info, void* opaque) {
    const struct _libc_fpstate* saved = ((ucontext_t*)opaque)->uc_mcontext.fpregs;
    check_fresh_state();
    bad_handlers += signal != SIGSEGV || info->si_addr != protected_page || __builtin_popcount(saved->ftw) != 3;
    mprotect(protected_page, page_size, PROT_READ | PROT_WRITE);
}

// Counts up by halves, two deep in the stack, with a call and a rare system call on the way.
static double count_in_halves(void) {
    static const double half = 0.5, three = 3;
    double sum;
    long count = rounds;
    __asm__ volatile(
        "   lea -128(%%rsp), %%rsp; lea 3f(%%rip), %%rdx\n"
        "   fld1; fdivl %[three]; fstp %%st(0); fldl %[half]; fldz\n"
        "1: call *%%rdx; faddp\n"
        "   test $1023, %[count]; jnz 2f\n"
        "   mov %[call], %%eax; syscall\n"
        "2: dec %[count]; jnz 1b\n"
        "   jmp 4f\n"
        "3: fld %%st(1); ret\n"
        "4: lea 128(%%rsp), %%rsp; fld %%st(0); fstpl (%[page]); fstp %%st(1)\n"
        : "=t"(sum), [count] "+r"(count)
        : [half] "m"(half), [three] "m"(three), [page] "r"(protected_page), [call] "i"(SYS_getuid)
        : "rax", "rcx", "rdx", "r11", "st(6)", "st(7)", "memory");
    return sum;
}

static void keep_stack(fpu_control_t control) {
    const fpu_control_t usual = 0x37f;
    mprotect(protected_page, page_size, PROT_READ);
    _mm_setcsr(0x1f80);
    _FPU_SETCW(control);
    volatile double sum = count_in_halves();
    uint16_t status;
    __asm__ volatile("fnstsw %0; fnclex" : "=m"(status));
    CHECK(_mm_getcsr() == 0x1f80, "control %#x: the x87 has changed MXCSR to %#x", control, _mm_getcsr());
    _FPU_SETCW(usual);
    CHECK(sum == rounds / 2 && *protected_page == sum, "control %#x: sum %g", control, sum);
    CHECK((status & 0x38ff) == inexact, "control %#x: status %#x", control, status);
}

// Squaring leaves a double's range and not the x87's, and square roots come back exactly.
static void leave_range_of_doubles(fpu_control_t control) {
    const fpu_control_t usual = 0x37f;
    int wrong = 0;
    _FPU_SETCW(control);
    for (int i = 0; i < rounds / 10; i++) {
        volatile long double third = 1, start = i % 2 ? 0x1p400L : 0x1p-400L;
        third /= 3;
        long double value = start;
        __asm__("fmul %%st(0); fmul %%st(0); fsqrt; fsqrt" : "+t"(value));
        wrong += value != start;
    }
    _FPU_SETCW(usual);
    CHECK(wrong == 0, "control %#x: %d values did not come back", control, wrong);
}

// One routine copies in whichever direction its caller has set.
static void keep_direction(void) {
    int wrong = 0;
    for (int i = 0; i < rounds; i++) {
        char text[] = "abcdefgh";
        const long backward = i % 3 == 0;
        char *from = text + (backward ? 5 : 2), *to = text + (backward ? 7 : 0);
        long count = 5;
        __asm__ volatile(
            "   lea -128(%%rsp), %%rsp\n"
            "   test %[backward], %[backward]; jz 1f; std\n"
            "1: call 2f; movsb; cld; jmp 3f\n"
            "2: rep movsb; ret\n"
            "3: lea 128(%%rsp), %%rsp\n"
            : "+S"(from), "+D"(to), "+c"(count)
            : [backward] "r"(backward)
            : "memory");
        wrong += strcmp(text, backward ? "ababcdef" : "cdefghgh") != 0;
    }
    EXPECT_EQUAL(wrong, 0);
}

int main(void) {
    protected_page = mmap(NULL, page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    signal(SIGALRM, on_timer);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
    do {
        static const fpu_control_t controls[] = {0x37f, 0x27f, 0x07f, 0x272, 0x372};
        for (unsigned i = 0; i < sizeof controls / sizeof *controls; i++) {
            keep_stack(controls[i]);
            leave_range_of_doubles(controls[i]);
        }
        keep_direction();
    } while (signals < 20 && !failures);
    EXPECT_EQUAL(bad_handlers, 0);
    return verdict();
}
