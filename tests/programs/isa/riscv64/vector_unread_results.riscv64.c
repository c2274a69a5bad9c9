// A loop fills nearly all vector registers with sums that only a rare branch reads. Putting the sums off until that
// branch is taken would keep hundreds of their operands alive.
#include "check.h"
#include "isa/riscv64/vectors.h"

enum { GROUPS = 7, TERMS = 5, TURNS = 50000, LARGEST_GROUP = 4 * 1024 / 64 };

#define EACH_GROUP(code) ".irp group, 4, 8, 12, 16, 20, 24, 28\n" code "\n.endr\n"
#define LOAD(group) "vle64.v v" group ", (t1)\n add t1, t1, %[stride]\n"
#define ADD_TERM LOAD("0") "vadd.vv v\\group, v\\group, v0\n"
#define ADD_UP "mv t1, %[terms]\n" EACH_GROUP(LOAD("\\group") ADD_TERM ADD_TERM ADD_TERM ADD_TERM)
#define CLEAR EACH_GROUP("vmv.v.i v\\group, 0")
#define STORE "mv t1, %[sums]\n" EACH_GROUP("vse64.v v\\group, (t1)\n add t1, t1, %[stride]")

static unsigned long terms[GROUPS][TERMS][LARGEST_GROUP], sums[GROUPS][LARGEST_GROUP];

int main(void) {
    unsigned long next = 1, length, turns = TURNS;
    for (int group = 0; group < GROUPS; ++group)
        for (int term = 0; term < TERMS; ++term)
            for (int n = 0; n < LARGEST_GROUP; ++n) terms[group][term][n] = next *= 0x9e3779b97f4a7c15;

    __asm__ volatile(V("1: vsetvli %[length], zero, e64, m4, ta, ma\n" ADD_UP "addi %[turns], %[turns], -1\n"
                       "beqz %[turns], 2f\n" CLEAR "j 1b\n 2:" STORE)
                     : [length] "=&r"(length), [turns] "+&r"(turns)
                     : [terms] "r"(terms), [sums] "r"(sums), [stride] "r"(sizeof sums[0])
                     : "t1", "memory");

    for (int group = 0; group < GROUPS; ++group) {
        for (unsigned long n = 0; n < length; ++n) {
            unsigned long sum = 0;
            for (int term = 0; term < TERMS; ++term) sum += terms[group][term][n];
            EXPECT_EQUAL(sums[group][n], sum);
        }
    }
    return verdict();
}
