/* A timer signal interrupts loops that make no system call, whatever kind of jump closes
 * them, and returning from the handler leaves the interrupted computation unchanged. */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/time.h>

#include "check.h"

static sigjmp_buf escape;
static volatile sig_atomic_t ticks, escape_armed;
static volatile double scratch = 1;

static void on_tick(int sig) {
    ticks++;
    scratch = scratch * 1.5 / (scratch + 0.25);
    if (escape_armed) {
        escape_armed = 0;
        siglongjmp(escape, 1);
    }
}

static void jump_to_self(void) { for (;;); }

static void indirect_jump_to_self(void) {
#ifdef __riscv
    __asm__ volatile("lla t1, 1f\n1: jr t1" ::: "t1");
#elif defined(__aarch64__)
    __asm__ volatile("adr x9, 1f\n1: br x9" ::: "x9");
#elif defined(__i386__)
    __asm__ volatile("call 1f\n1: pop %%eax\n add $2f - 1b, %%eax\n2: jmp *%%eax" ::: "eax");
#else
    __asm__ volatile("lea 1f(%%rip), %%rax\n1: jmp *%%rax" ::: "rax");
#endif
}

static void call_to_self(void) {
#ifdef __riscv
    __asm__ volatile("1: jal 1b" ::: "ra");
#elif defined(__aarch64__)
    __asm__ volatile("1: bl 1b" ::: "x30");
#elif defined(__i386__)
    __asm__ volatile("push %%eax\n1: pop %%eax\n call 1b" ::: "eax");
#else
    __asm__ volatile("push %%rax\n1: pop %%rax\n call 1b" ::: "rax");
#endif
}

/* Runs until the tick count or the step count is reached, and returns a digest. */
__attribute__((noipa)) static uint64_t churn(int last_tick, uint64_t* steps) {
    uint64_t x = 88172645463325252, carries = 0, n;
    double sum = 0;
    for (n = 0; n < *steps && ticks < last_tick; n++) {
        carries += __builtin_add_overflow(x, x << 13 | 1, &x);
        x ^= x >> 7;
        sum += x & 255;
    }
    *steps = n;
    return x ^ carries ^ (uint64_t)sum;
}

int main(void) {
    static void (*volatile loops[])(void) = {jump_to_self, indirect_jump_to_self, call_to_self};
    signal(SIGALRM, on_tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    for (volatile int i = 0; i < 30; i++)
        if (!sigsetjmp(escape, 1)) {
            escape_armed = 1;
            loops[i % 3]();
        }
    uint64_t steps = UINT64_MAX, interrupted = churn(ticks + 60, &steps);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    uint64_t quiet = churn(INT32_MAX, &steps);
    CHECK(interrupted == quiet, "after %lu steps: %#lx with signals, %#lx without", steps, interrupted, quiet);
    return verdict();
}
