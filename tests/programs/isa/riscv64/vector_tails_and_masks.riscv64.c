/* Undisturbed tails and masked-off elements keep their values; agnostic ones do that or become all ones.
 * With a length of zero nothing is written. */
#include <stdint.h>
#include <stdio.h>

#include "check.h"
#include "isa/riscv64/vectors.h"

enum { OLD = 0x11, ANY = -1 };
static uint32_t result[2048];
static const uint32_t source[4] = {100, 101, 102, 103};

static void expect(const char* what, const int wanted[4], int rest) {
    unsigned long bytes;
    asm volatile(V("csrr %0, vlenb") : "=r"(bytes));
    for (unsigned i = 0; i < bytes / 4; i++) {
        int want = i < 4 ? wanted[i] : rest;
        if (want == ANY ? result[i] != OLD && result[i] != ~0U : result[i] != (uint32_t)want) {
            CHECK(0, "%s: element %u is %#x", what, i, result[i]);
            break;
        }
    }
}

#define TRY(setting, instruction, rest, ...)                                                                    \
    do {                                                                                                        \
        asm volatile(                                                                                           \
            V("vsetivli zero, 4, e32, m1, ta, ma\n vle32.v v2, (%1)\n vsetvli t0, zero, e32, m1, ta, ma\n"      \
              "vmv.v.x v1, %2\n vmv.v.i v0, 5\n vsetivli zero, " setting "\n" instruction "\n vs1r.v v1, (%0)") \
            :                                                                                                   \
            : "r"(result), "r"(source), "r"(OLD)                                                                \
            : "t0", "memory");                                                                                  \
        expect(setting ": " instruction, (const int[]){__VA_ARGS__}, rest);                                     \
    } while (0)

int main(void) {
    TRY("3, e32, m1, tu, mu", "vle32.v v1, (%1)", OLD, 100, 101, 102, OLD);
    TRY("3, e32, m1, tu, mu", "vle32.v v1, (%1), v0.t", OLD, 100, OLD, 102, OLD);
    TRY("3, e32, m1, ta, mu", "vadd.vi v1, v2, 1, v0.t", ANY, 101, OLD, 103, ANY);
    TRY("3, e32, m1, tu, ma", "vadd.vi v1, v2, 1, v0.t", OLD, 101, ANY, 103, OLD);
    TRY("1, e32, mf2, tu, mu", "vmv.v.i v1, 7", OLD, 7, OLD, OLD, OLD);
    TRY("4, e32, m1, tu, mu", "vredsum.vs v1, v2, v1, v0.t", OLD, OLD + 202, OLD, OLD, OLD);
    TRY("3, e32, m1, tu, mu", "vslideup.vi v1, v2, 2", OLD, OLD, OLD, 100, OLD);
    TRY("2, e32, m1, tu, mu", "vslidedown.vi v1, v2, 2", OLD, 102, 103, OLD, OLD);
    TRY("4, e32, m1, tu, mu", "vcompress.vm v1, v2, v0", OLD, 100, 102, OLD, OLD);
    TRY("0, e32, m1, ta, ma", "vadd.vv v1, v2, v2", OLD, OLD, OLD, OLD, OLD);
    TRY("0, e32, m1, ta, ma", "vmadc.vi v1, v2, -1", OLD, OLD, OLD, OLD, OLD);
    TRY("0, e32, m1, ta, ma", "vmv.s.x v1, zero", OLD, OLD, OLD, OLD, OLD);
    TRY("0, e32, m1, ta, ma", "vredsum.vs v1, v2, v2", OLD, OLD, OLD, OLD, OLD);
    return verdict();
}
