/* The selectors that Linux gives every process, the GS base, far control flow, and the stack instructions. */
#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/syscall.h>

#include "check.h"

/* Runs `code` below the red zone, with `input` in rcx, and gives what it leaves in rax. */
#define RUN(code, input)                                                           \
    ({                                                                             \
        long rax_ = 0, rcx_ = (long)(input);                                       \
        __asm__ volatile("lea -128(%%rsp), %%rsp\n" code "\nlea 128(%%rsp), %%rsp" \
                         : "+a"(rax_), "+c"(rcx_)                                  \
                         :                                                         \
                         : "rdx", "rbx", "rsi", "memory");                         \
        rax_;                                                                      \
    })

static void selectors(void) {
    EXPECT_EQUAL(RUN("mov %%cs, %%eax", 0), 0x33);
    EXPECT_EQUAL(RUN("mov %%ss, %%eax; mov %%eax, %%ss", 0), 0x2b);
    EXPECT_EQUAL(RUN("mov %%ecx, %%es; mov %%es, %%eax; xor %%ecx, %%ecx; mov %%ecx, %%es", 0x2b), 0x2b);
    EXPECT_EQUAL(RUN("push %%rcx; pop %%gs; push %%gs; pop %%rax", 0x2b), 0x2b);
    EXPECT_EQUAL(RUN("lgs (%%rcx), %%eax; mov %%gs, %%edx; add %%edx, %%eax", ((int[]){0x100, 0x33})), 0x133);
    EXPECT_EQUAL(RUN("lsl %%ecx, %%eax", 0x2b), 0xffffffff);
    EXPECT_EQUAL(RUN("lar %%ecx, %%eax", 0x33) & 0xf0ff00, 0xa0fb00);
    EXPECT_EQUAL(RUN("lar %%ecx, %%eax; setz %%al", 0x10), 0);
    EXPECT_EQUAL(RUN("verr %%cx; setz %%al; verw %%cx; setz %%ah", 0x33), 1);
}

static void load_kernel_selector(void) { RUN("mov %%ecx, %%ds", 0x18); }
static void read_control_register(void) { RUN("mov %%cr0, %%rax", 0); }
static void exceed_length_limit(void) { RUN(".fill 15, 1, 0x66; nop", 0); }

static void gs_base(void) {
    static const long words[] = {10, 11, 12, 13};
    syscall(SYS_arch_prctl, ARCH_SET_GS, words);
    EXPECT_EQUAL(RUN("mov %%gs:8, %%rax", 0), 11);
    EXPECT_EQUAL(RUN("mov %%gs:7(%%rcx,%%rcx,8), %%rax", 1), 12);
    EXPECT_EQUAL(RUN("mov %%gs:32(%%ecx), %%rax", 0x1fffffff8), 13);
    EXPECT_EQUAL(RUN(".byte 0x65; lea 8(%%rcx), %%rax", 1), 9);
    EXPECT_EQUAL(RUN("mov %%rcx, %%rsi; gs lodsq", 16), 12);
    EXPECT_EQUAL(RUN("mov %%rcx, %%rbx; mov $8, %%al; gs xlat", 16), 13);
    if (getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE) {
        EXPECT_EQUAL(RUN("rdgsbase %%rax; add $8, %%rax; wrgsbase %%rax; mov %%gs:0, %%rax", 0), 11);
        EXPECT_EQUAL(RUN("rdfsbase %%rax; sub %%fs:0, %%rax", 0), 0);
    }
}

static void far_flow(void) {
    EXPECT_EQUAL(RUN("push $0x33; lea 1f(%%rip), %%rdx; push %%rdx; lretq; ud2; 1: inc %%eax", 0), 1);
    /* The program is linked at a low address, which fits the four bytes of these far pointers. */
    EXPECT_EQUAL(RUN("movl $1f, (%%rcx); ljmp *(%%rcx); ud2; 1: inc %%eax", ((int[]){0, 0x33})), 1);
    EXPECT_EQUAL(RUN("movl $1f, (%%rcx); lcall *(%%rcx); jmp 2f; 1: mov 4(%%rsp), %%ax; lretl; 2:", ((int[]){0, 0x33})),
                 0x33);
    EXPECT_EQUAL(RUN("mov %%rsp, %%rdx; push $0x2b; push %%rdx; push %%rcx; push $0x33; push $1f; iretq; ud2\n"
                     "1: pushf; pop %%rax; mov %%rsp, %%rsi; mov %%eax, %%ebx; lodsb; cld\n"
                     "sub %%rsp, %%rsi; lea (%%rbx,%%rsi), %%rax",
                     0x200ed7),
                 0x200ed7 - 1);
}

static void stack(void) {
    EXPECT_EQUAL(RUN("push %%rsp; pop %%rax; sub %%rsp, %%rax", 0), 0);
    EXPECT_EQUAL(RUN("push $1; push $2; pop (%%rsp); pop %%rax", 0), 2);
    EXPECT_EQUAL(RUN("mov %%rsp, %%rax; push %%rax; pop %%rsp; sub %%rsp, %%rax", 0), 0);
    EXPECT_EQUAL(RUN("push %%rcx; call 1f; jmp 2f; 1: mov 8(%%rsp), %%rax; ret $8; 2:", 9), 9);
    EXPECT_EQUAL(RUN("call 1f; 1: pop %%rax; sub $1b, %%rax", 0), 0);
    EXPECT_EQUAL(RUN("enter $16, $0; mov %%rcx, -8(%%rbp); enter $0, $2; mov -8(%%rbp), %%rax; leave; leave", 6), 6);
    EXPECT_EQUAL(RUN("1: add %%ecx, %%eax; loop 1b", 4), 10);
    EXPECT_EQUAL(RUN("1: inc %%eax; cmp $3, %%eax; loopne 1b; jrcxz 2f; add %%ecx, %%eax; 2:", 10), 10);
}

int main(void) {
    selectors();
    EXPECT_EQUAL(status_of_running(load_kernel_selector), SIGSEGV);
    EXPECT_EQUAL(status_of_running(read_control_register), SIGSEGV);
    EXPECT_EQUAL(status_of_running(exceed_length_limit), SIGSEGV);
    gs_base();
    far_flow();
    stack();
    return verdict();
}
