/* Division never traps: zero divisors and signed overflow have defined results. Word operations
 * ignore upper input bits and sign-extend, and shift counts wrap at the operand width. */
#include <stdint.h>
#include <stdio.h>

#include "check.h"

#define MIN64 0x8000000000000000UL
#define MIN32 0xffffffff80000000UL
#define JUNK 0x5a5a5a5a00000000UL

/* Runs the operation into a third register and into each of its sources. */
#define EXPECT_RESULT(op, a, b, want)                                                                 \
    do {                                                                                              \
        uint64_t fresh = 77, left = (a), right = (b);                                                 \
        __asm__ volatile(op " %0, %3, %4\n" op " %1, %1, %4\n" op " %2, %3, %2"                       \
                         : "+&r"(fresh), "+&r"(left), "+&r"(right)                                    \
                         : "r"((uint64_t)(a)), "r"((uint64_t)(b)));                                   \
        CHECK(fresh == (uint64_t)(want) && left == fresh && right == fresh,                           \
              op " " #a ", " #b ": %#lx %#lx %#lx, want %#lx", fresh, left, right, (uint64_t)(want)); \
    } while (0)

int main(void) {
    for (int round = 0; round < 20000 && !failures; round++) {
        EXPECT_RESULT("div", 42, 0, -1);
        EXPECT_RESULT("divu", 42, 0, -1);
        EXPECT_RESULT("rem", -42, 0, -42);
        EXPECT_RESULT("remu", 42, 0, 42);
        EXPECT_RESULT("div", MIN64, -1, MIN64);
        EXPECT_RESULT("rem", MIN64, -1, 0);
        EXPECT_RESULT("div", -7, 2, -3);
        EXPECT_RESULT("rem", -7, 2, -1);
        EXPECT_RESULT("divw", 42, JUNK, -1);
        EXPECT_RESULT("divuw", 42, JUNK, -1);
        EXPECT_RESULT("remw", JUNK | 0x80000000, JUNK, MIN32);
        EXPECT_RESULT("remuw", JUNK | 0x80000000, JUNK, MIN32);
        EXPECT_RESULT("divw", JUNK | 0x80000000, 0xffffffff, MIN32);
        EXPECT_RESULT("remw", JUNK | 0x80000000, 0xffffffff, 0);
        EXPECT_RESULT("divuw", 0xfffffffe, JUNK | 1, -2);
        EXPECT_RESULT("mulh", MIN64, MIN64, 1UL << 62);
        EXPECT_RESULT("mulhu", -1, -1, -2);
        EXPECT_RESULT("mulhsu", -1, -1, -1);
        EXPECT_RESULT("mulhsu", 2, -1, 1);
        EXPECT_RESULT("mulhsu", MIN64, -1, MIN64);
        EXPECT_RESULT("mulw", JUNK | 0x10000, 0x8000, MIN32);
        EXPECT_RESULT("addw", 0x7fffffff, JUNK | 1, MIN32);
        EXPECT_RESULT("sll", 1, 65, 2);
        EXPECT_RESULT("sllw", 1, 63, MIN32);
        EXPECT_RESULT("srlw", JUNK | 0x80000000, 32, MIN32);
        EXPECT_RESULT("srlw", -1, 33, 0x7fffffff);
        EXPECT_RESULT("sraw", JUNK | 0x80000000, 31, -1);
    }
    return verdict();
}
