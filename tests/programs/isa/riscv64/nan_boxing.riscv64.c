/* Single-precision results fill the upper 32 register bits with ones. An operand not boxed that
 * way counts as the canonical NaN, except in moves and stores. NaN results are canonical. */
#include <stdint.h>
#include <stdio.h>

#include "check.h"

#define BOX(bits) (0xffffffff00000000 | (bits))
#define ONE 0x3f800000UL
#define NAN_S 0x7fc00000UL
#define NAN_D 0x7ff8000000000000UL
#define UNBOXED (0xfffffffe00000000 | ONE)
enum { INVALID = 16 };

/* Loads raw bits into ft0 and ft1, runs code that leaves a result in %0, and checks the flags. */
#define EXPECT_X(code, a, b, want, want_flags)                                                                        \
    do {                                                                                                              \
        uint64_t got, flags, memory = 0;                                                                              \
        __asm__ volatile("fmv.d.x ft0, %2\n fmv.d.x ft1, %3\n fsflags zero\n" code "\n frflags %1"                    \
                         : "=&r"(got), "=&r"(flags)                                                                   \
                         : "r"((uint64_t)(a)), "r"((uint64_t)(b)), "r"(&memory)                                       \
                         : "ft0", "ft1", "ft2", "memory");                                                            \
        CHECK(got == (want) && flags == (want_flags), "line %d: %#lx flags %#lx, want %#lx flags %#x", __LINE__, got, \
              flags, (uint64_t)(want), want_flags);                                                                   \
    } while (0)
#define EXPECT_F(code, ...) EXPECT_X(code "\n fmv.x.d %0, ft2", __VA_ARGS__)

int main(void) {
    EXPECT_F("fadd.s ft2, ft0, ft1", BOX(ONE), BOX(ONE), BOX(0x40000000), 0);
    EXPECT_F("fmv.w.x ft2, %2", 0x1234567800000000 | ONE, 0, BOX(ONE), 0);
    EXPECT_F("sd %2, 0(%4)\n flw ft2, 0(%4)", 0x7f800001, 0, BOX(0x7f800001), 0);
    EXPECT_F("fcvt.s.w ft2, %2", 1, 0, BOX(ONE), 0);
    EXPECT_F("fcvt.s.d ft2, ft0", 0x3ff0000000000000, 0, BOX(ONE), 0);

    EXPECT_F("fadd.s ft2, ft0, ft1", UNBOXED, BOX(ONE), BOX(NAN_S), 0);
    EXPECT_F("fmul.s ft2, ft0, ft1", BOX(ONE), ONE, BOX(NAN_S), 0);
    EXPECT_F("fsqrt.s ft2, ft0", UNBOXED, 0, BOX(NAN_S), 0);
    EXPECT_F("fmadd.s ft2, ft0, ft0, ft1", BOX(ONE), UNBOXED, BOX(NAN_S), 0);
    EXPECT_F("fsgnjn.s ft2, ft0, ft0", UNBOXED, 0, BOX(0xffc00000), 0);
    EXPECT_F("fmin.s ft2, ft0, ft1", UNBOXED, BOX(0x40000000), BOX(0x40000000), 0);
    EXPECT_F("fcvt.d.s ft2, ft0", UNBOXED, 0, NAN_D, 0);
    EXPECT_X("fclass.s %0, ft0", UNBOXED, 0, 1 << 9, 0);
    EXPECT_X("feq.s %0, ft0, ft0", UNBOXED, 0, 0, 0);
    EXPECT_X("fle.s %0, ft0, ft0", UNBOXED, 0, 0, INVALID);

    EXPECT_X("fmv.x.w %0, ft0", 0x12345678bf800000, 0, 0xffffffffbf800000, 0);
    EXPECT_X("fsw ft0, 0(%4)\n ld %0, 0(%4)", UNBOXED, 0, ONE, 0);
    EXPECT_X("fclass.d %0, ft0", BOX(ONE), 0, 1 << 9, 0);

    EXPECT_F("fadd.s ft2, ft0, ft1", BOX(0xffc12345), BOX(ONE), BOX(NAN_S), 0);
    EXPECT_F("fadd.d ft2, ft0, ft1", 0x7ff0000000000001, 0, NAN_D, INVALID);
    EXPECT_F("fdiv.d ft2, ft0, ft1", 0, 0, NAN_D, INVALID);
    EXPECT_F("fcvt.s.d ft2, ft0", 0xfff8123400000000, 0, BOX(NAN_S), 0);
    EXPECT_F("fsgnj.s ft2, ft0, ft1", BOX(0xff800001), BOX(ONE), BOX(0x7f800001), 0);
    return verdict();
}
