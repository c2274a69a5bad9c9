/* Arithmetic follows the current IEEE 754 rounding mode and raises exactly the specified
 * exception flags, which stay set until cleared. A fused multiply-add rounds once. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

static volatile double one = 1, three = 3, zero = 0, huge = DBL_MAX, tiny = DBL_MIN, out;
static volatile double half_way = 2.5, above_one = 1 + DBL_EPSILON, not_a_number = NAN;
static volatile long wide = (1L << 53) + 1;

#define EXPECT_RESULT(expression, value, flags)                                                        \
    do {                                                                                               \
        feclearexcept(FE_ALL_EXCEPT);                                                                  \
        out = (expression);                                                                            \
        int raised = fetestexcept(FE_ALL_EXCEPT);                                                      \
        double got = out, want = (value);                                                              \
        CHECK((isnan(want) ? isnan(got) : !memcmp(&got, &want, 8)) && raised == (flags),               \
              "%s, " #expression ": %a flags %#x, want %a flags %#x", mode, got, raised, want, flags); \
    } while (0)

int main(void) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const char* names[] = {"nearest", "upward", "downward", "toward zero"};
    for (int i = 0; i < 4; i++) {
        const char* mode = names[i];
        int nearest = i == 0, up = i == 1, down = i == 2;
        fesetround(modes[i]);
        EXPECT_RESULT(one / three, up ? 0x1.5555555555556p-2 : 0x1.5555555555555p-2, FE_INEXACT);
        EXPECT_RESULT(-one / three, down ? -0x1.5555555555556p-2 : -0x1.5555555555555p-2, FE_INEXACT);
        EXPECT_RESULT(sqrt(three), up ? 0x1.bb67ae8584cabp0 : 0x1.bb67ae8584caap0, FE_INEXACT);
        EXPECT_RESULT(one - one, down ? -0.0 : 0.0, 0);
        EXPECT_RESULT((float)above_one, up ? 0x1.000002p0 : 1, FE_INEXACT);
        EXPECT_RESULT((double)wide, up ? 0x1.0000000000001p53 : 0x1p53, FE_INEXACT);
        EXPECT_RESULT(lrint(half_way), up ? 3 : 2, FE_INEXACT);
        EXPECT_RESULT(huge * three, nearest || up ? INFINITY : DBL_MAX, FE_OVERFLOW | FE_INEXACT);
        EXPECT_RESULT(tiny * tiny, up ? 0x1p-1074 : 0, FE_UNDERFLOW | FE_INEXACT);
        EXPECT_RESULT(tiny / (one + one), 0x1p-1023, 0);
        EXPECT_RESULT(-one / zero, -INFINITY, FE_DIVBYZERO);
        EXPECT_RESULT(zero / zero, NAN, FE_INVALID);
        EXPECT_RESULT(not_a_number + one, NAN, 0);
        EXPECT_RESULT(not_a_number == one ? 1.0 : 2.0, 2, 0);
        EXPECT_RESULT(fma(above_one, above_one, -0x1.0000000000002p0), 0x1p-104, 0);
    }
    feclearexcept(FE_ALL_EXCEPT);
    out = one / zero;
    out = one / three;
    out = one + one;
    fesetround(FE_TONEAREST);
    CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_INEXACT), "flags did not accumulate");
    return verdict();
}
