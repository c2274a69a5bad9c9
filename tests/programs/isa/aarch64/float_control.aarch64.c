/* Flush-to-zero, default NaN and the rounding mode apply to scalars and vectors. NaNs, minima and conversions follow
 * Arm's rules, and each operation leaves its own flags. */
#include <stdint.h>
#include <stdio.h>

#include "check.h"

enum { UP = 1 << 22, FZ = 1 << 24, DN = 1 << 25, INVALID = 1, UNDERFLOW = 8, INEXACT = 16, DENORMAL = 128 };

#define TRY(instruction, control, a, b, wanted, wanted_flags)                                               \
    do {                                                                                                    \
        uint32_t result;                                                                                    \
        unsigned long flags;                                                                                \
        asm volatile("dup v1.4s, %w2\n dup v2.4s, %w3\n msr fpsr, xzr\n msr fpcr, %4\n" instruction         \
                     "\n"                                                                                   \
                     "mrs %1, fpsr\n msr fpcr, xzr\n fmov %w0, s0"                                          \
                     : "=&r"(result), "=&r"(flags)                                                          \
                     : "r"(a), "r"(b), "r"((long)(control))                                                 \
                     : "v0", "v1", "v2");                                                                   \
        CHECK(result == wanted && flags == (wanted_flags),                                                  \
              instruction " of %#x, %#x under %#x gave %#x with flags %#lx", a, b, control, result, flags); \
    } while (0)

int main(void) {
    TRY("fmul s0, s1, s2", 0, 0x00800000, 0x3f000000, 0x00400000, 0);
    TRY("fmul s0, s1, s2", FZ, 0x00800000, 0x3f000000, 0, UNDERFLOW);
    TRY("fmul v0.4s, v1.4s, v2.4s", FZ, 0x80400000, 0x40800000, 0x80000000, DENORMAL);
    TRY("fmul s0, s1, s2", 0, 0x00800001, 0x3f7ffffe, 0x00800000, UNDERFLOW | INEXACT); /* Tiny before rounding. */
    TRY("fadd v0.4s, v1.4s, v2.4s", UP, 0x3f800000, 0x30000000, 0x3f800001, INEXACT);
    TRY("fsqrt s0, s1", 0, 0xbf800000, 0, 0x7fc00000, INVALID);
    TRY("fadd s0, s1, s2", 0, 0x7fc00001, 0xff800002, 0xffc00002, INVALID);
    TRY("fadd v0.4s, v1.4s, v2.4s", DN, 0xffc00001, 0x3f800000, 0x7fc00000, 0);
    TRY("fmax s0, s1, s2", 0, 0x7fc00001, 0x3f800000, 0x7fc00001, 0);
    TRY("fmaxnm s0, s1, s2", 0, 0x3f800000, 0x7fc00001, 0x3f800000, 0);
    TRY("fmin v0.4s, v1.4s, v2.4s", 0, 0x80000000, 0, 0x80000000, 0);
    TRY("fcvtzs s0, s1", 0, 0x4f800000, 0, 0x7fffffff, INVALID);
    TRY("fcvtzs v0.4s, v1.4s", 0, 0x7fc00000, 0, 0, INVALID);
    TRY("fcvtzu s0, s1", 0, 0xbf800000, 0, 0, INVALID);
    TRY("fcvtas s0, s1", 0, 0x40200000, 0, 3, INEXACT);
    return verdict();
}
