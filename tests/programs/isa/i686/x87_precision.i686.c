/* Precision control rounds sums, quotients and roots, but neither loads, integer copies, scaling nor remainders. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "check.h"


#define TRY(bits, instructions, a, b, wanted) do { \
    long double x = a, y = b, result; \
    uint16_t control = (bits == 24 ? 0x07f : bits == 53 ? 0x27f : 0x37f), usual = 0x37f; \
    asm volatile("fldcw %3\n fldt %2\n fldt %1\n" instructions "\n fstpt %0\n fstp %%st\n fldcw %4" \
                 : "=m"(result) : "m"(x), "m"(y), "m"(control), "m"(usual) : "st", "st(1)"); \
    CHECK(result == wanted, #instructions " with %d bits gave %La", bits, result); } while (0)

int main(void)
{
    uint16_t control, single = 0x07f;
    asm volatile("fnstcw %0" : "=m"(control));
    CHECK(control == 0x37f, "the first control word is %#x", control);
    TRY(24, "fdiv %%st(1), %%st", 1, 3, 0xa.aaaabp-5L);
    TRY(53, "fdiv %%st(1), %%st", 1, 3, 0xa.aaaaaaaaaaaa8p-5L);
    TRY(64, "fdiv %%st(1), %%st", 1, 3, 0xa.aaaaaaaaaaaaaabp-5L);
    TRY(24, "fadd %%st(1), %%st", 1, 0x1p-30L, 1);
    TRY(24, "fsqrt", 2, 0, 0xb.504f3p-3L);
    TRY(24, "fmul %%st(1), %%st", 0x1p1000L, 0x1p1000L, 0x1p2000L); /* The exponent's range stays wide. */
    TRY(24, "fabs", -1 - 0x1p-60L, 0, 1 + 0x1p-60L);
    TRY(24, "fscale", 1 + 0x1p-60L, 1, 2 + 0x1p-59L);
    TRY(24, "fprem", 3 + 0x1p-60L, 2, 1 + 0x1p-60L);
    int64_t from = 0x7edcba9876543211, to = 0;
    double precise = 1 + 0x1p-50, copy = 0;
    asm volatile("fldcw %4\n fildq %2\n fistpq %0\n fldl %3\n fstpl %1\n fldcw %5"
                 : "=m"(to), "=m"(copy) : "m"(from), "m"(precise), "m"(single), "m"(control) : "st");
    CHECK(to == from && !memcmp(&copy, &precise, 8), "a copy through the stack lost bits: %llx", to);
    return verdict();
}
