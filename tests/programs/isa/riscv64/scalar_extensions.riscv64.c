// Scalar instructions that RVA23U64 makes mandatory. They are spelled as numbers, so any assembler will do.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static sigjmp_buf back;
static int missing;
static char block[4096] __attribute__((aligned(4096)));
static void illegal(int signal) { siglongjmp(back, signal); }
#define TRY(name, code, input, expected)                                             \
    if (sigsetjmp(back, 1)) {                                                        \
        printf("%s: SIGILL\n", name), missing++;                                     \
    } else {                                                                         \
        register unsigned long a0 __asm__("a0") = (unsigned long)(input);            \
        __asm__ volatile(code : "+r"(a0) : : "memory", "fa0");                       \
        if (a0 != (unsigned long)(expected)) printf("%s: wrong\n", name), missing++; \
    }

int main(void) {
    signal(SIGILL, illegal);
    TRY("Zcb c.zext.b", ".2byte 0x9d61", 0x1234, 0x34)
    TRY("Zfa fli.d", ".4byte 0xf2180553; fmv.x.d a0, fa0", 0, 0x3ff0000000000000)
    TRY("Zfhmin fcvt.h.s", "fmv.w.x fa0, a0; .4byte 0x44057553; .4byte 0xe4050553", 0x3f800000, 0x3c00)
    TRY("Zicboz cbo.zero", "sb a0, 1(a0); .4byte 0x0045200f; lbu a0, 1(a0)", block + 1, 0)
    TRY("Zimop mop.r.0", ".4byte 0x81c54573", 7, 0)
    TRY("Zcmop c.mop.1", ".2byte 0x6081", 7, 7)
    TRY("Zawrs wrs.sto", ".4byte 0x01d00073", 7, 7)
    if (missing) return 1;
    puts("ok");
    return 0;
}
