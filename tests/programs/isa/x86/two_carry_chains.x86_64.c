/* adcx and adox keep two separate carries, with or without a redundant prefix, and around a hot loop. Like programs
 * that are built for a recent processor, this does not ask cpuid first: it needs Broadwell, Zen or later. */
#include <stdint.h>

#include "check.h"

enum { LIMBS = 5, COMBINATIONS = 625 };

static const uint64_t values[LIMBS] = {0, 1, ~0UL, 1UL << 63, 0x123456789abcdef};

static void straight(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    uint64_t low1 = a, low2 = c, high1 = 0, high2 = 0, zero;
    __asm__("xor %k4, %k4\n adcx %5, %0\n .byte 0x67\n adox %6, %1\n adcx %4, %2\n adox %4, %3"
            : "+&r"(low1), "+&r"(low2), "+&r"(high1), "+&r"(high2), "=&r"(zero)
            : "r"(b), "r"(d)
            : "cc");
    EXPECT(low1 == a + b && high1 == (a + b < a) && low2 == c + d && high2 == (c + d < c));
}

/* Adds a multiple of the values to the sum, with both carries crossing the loop's back edge. */
static void multiply_and_add(uint64_t* sum, uint64_t factor) {
    uint64_t low, high, previous, index = -LIMBS;
    __asm__ volatile(
        "xor %k2, %k2\n"
        "1: mulx (%4,%3,8), %0, %1\n adcx %2, %0\n adox (%5,%3,8), %0\n mov %0, (%5,%3,8)\n mov %1, %2\n"
        "lea 1(%3), %3\n jrcxz 2f\n jmp 1b\n"
        "2: adcx %3, %2\n adox %3, %2\n mov %2, (%5)"
        : "=&r"(low), "=&r"(high), "=&r"(previous), "+&c"(index)
        : "r"(values + LIMBS), "r"(sum + LIMBS), "d"(factor)
        : "cc", "memory");
}

static void looped(uint64_t a, uint64_t b, uint64_t c, uint64_t factor) {
    const uint64_t start[LIMBS] = {a, b, c, ~a, ~b};
    uint64_t sum[LIMBS + 1] = {a, b, c, ~a, ~b};
    multiply_and_add(sum, factor);
    unsigned __int128 wanted = 0;
    for (int i = 0; i < LIMBS; i++, wanted >>= 64) {
        wanted += (unsigned __int128)values[i] * factor + start[i];
        EXPECT_EQUAL(sum[i], (uint64_t)wanted);
    }
    EXPECT_EQUAL(sum[LIMBS], (uint64_t)wanted);
}

int main(void) {
    for (int i = 0; i < 20 * COMBINATIONS && !failures; i++) {
        const uint64_t a = values[i % 5], b = values[i / 5 % 5], c = values[i / 25 % 5], d = values[i / 125 % 5];
        straight(a, b, c, d);
        looped(a, b, c, d);
    }
    return verdict();
}
