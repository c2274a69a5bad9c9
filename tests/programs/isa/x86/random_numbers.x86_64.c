/* rdrand and rdseed fill exactly their operand with bits that vary, and report success in the carry flag alone. */
#include <cpuid.h>
#include <stdint.h>

#include "check.h"

enum { STATUS_FLAGS = 0x8d5, CARRY = 1, SAMPLES = 64 };

/* The register starts as all ones. `varying` has the bits that are random, and `kept` those that stay set. */
#define TRY(instruction, varying, kept)                                                       \
    do {                                                                                      \
        uint64_t ever_set = 0, always_set = -1;                                               \
        for (int successes = 0, tries = 0; successes < SAMPLES && tries < 1000000; tries++) { \
            uint64_t value = -1, flags;                                                       \
            __asm__ volatile("lea -128(%%rsp), %%rsp; push %2; popf\n" instruction            \
                             "\npushf; pop %1; lea 128(%%rsp), %%rsp"                         \
                             : "+r"(value), "=r"(flags)                                       \
                             : "i"(STATUS_FLAGS & ~CARRY)                                     \
                             : "cc");                                                         \
            EXPECT_EQUAL(flags& STATUS_FLAGS & ~CARRY, 0);                                    \
            if (!(flags & CARRY)) continue;                                                   \
            successes++;                                                                      \
            ever_set |= value;                                                                \
            always_set &= value;                                                              \
        }                                                                                     \
        EXPECT_EQUAL(ever_set, (varying) | (kept));                                           \
        EXPECT_EQUAL(always_set, kept);                                                       \
    } while (0)

#define TRY_EACH_SIZE(name)                 \
    do {                                    \
        TRY(name " %w0", 0xffff, ~0xffffL); \
        TRY(name " %k0", 0xffffffff, 0L);   \
        TRY(name " %q0", -1L, 0L);          \
    } while (0)

int main(void) {
    unsigned a, b, c, d;
    if (__get_cpuid(1, &a, &b, &c, &d) && (c & bit_RDRND)) TRY_EACH_SIZE("rdrand");
    if (__get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_RDSEED)) TRY_EACH_SIZE("rdseed");
    return verdict();
}
