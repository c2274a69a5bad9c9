/* A handler starts with a fresh x87 and SSE state, finds the interrupted one in its frame, and
 * returning brings back the x87 stack, both control words, their separate flags, and MMX registers. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>

#include "check.h"

static volatile unsigned short control, status, framed_control;
static volatile unsigned mxcsr, framed_mxcsr;

static void handler(int sig, siginfo_t* info, void* context) {
    __asm__ volatile("fnstcw %0\n fnstsw %1\n stmxcsr %2" : "=m"(control), "=m"(status), "=m"(mxcsr));
    framed_control = ((ucontext_t*)context)->uc_mcontext.fpregs->cwd;
    framed_mxcsr = ((ucontext_t*)context)->uc_mcontext.fpregs->mxcsr;
    __asm__ volatile("fldpi\n fldpi\n fchs\n fsqrt\n pxor %mm3, %mm3\n emms");
}

int main(void) {
    unsigned short wanted_control = 0x0a7f, control_after, status_after, usual_control = 0x37f;
    unsigned wanted_mxcsr = 0x3f88, mxcsr_after, usual_mxcsr = 0x1f80;
    long long top = 7, below = 0x123456789abcdef, mmx = below;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
    __asm__ volatile(
        "fninit\n fldcw %5\n ldmxcsr %6\n fld1\n fldz\n fdivr %%st(1), %%st\n fcompp\n fildq %1\n fildq %0\n int3\n"
        "fnstcw %2\n fnstsw %3\n stmxcsr %4\n fistpq %0\n fistpq %1\n fldcw %7\n ldmxcsr %8"
        : "+m"(top), "+m"(below), "=m"(control_after), "=m"(status_after), "=m"(mxcsr_after)
        : "m"(wanted_control), "m"(wanted_mxcsr), "m"(usual_control), "m"(usual_mxcsr)
        : "memory");
    CHECK(control == 0x37f && status == 0 && mxcsr == 0x1f80, "the handler began with %#x, %#x, %#x", control, status,
          mxcsr);
    CHECK(framed_control == wanted_control && framed_mxcsr == wanted_mxcsr, "the frame has %#x, %#x", framed_control,
          framed_mxcsr);
    CHECK(control_after == wanted_control && mxcsr_after == wanted_mxcsr, "afterwards: %#x, %#x", control_after,
          mxcsr_after);
    CHECK((status_after & 0x383f) == (6 << 11 | 4), "afterwards the status is %#x", status_after);
    CHECK(top == 7 && below == 0x123456789abcdef, "the stack came back as %llx, %llx", top, below);
    __asm__ volatile("movq %0, %%mm3\n int3\n movq %%mm3, %0\n emms" : "+r"(mmx) : : "mm3", "memory");
    CHECK(mmx == 0x123456789abcdef, "an MMX register came back as %llx", mmx);
    return verdict();
}
