/* Exclusive pairs of either width lose no update and never tear, also when the status register is one that was just
 * loaded and when the pair is split by a branch. A store without a reservation fails. */
#include <pthread.h>
#include <stdio.h>

#include "check.h"

enum { ROUNDS = 3000000 };
static unsigned long wide[2] __attribute__((aligned(16)));
static unsigned narrow[2] __attribute__((aligned(8)));
static volatile int torn;

static void* count(void* unused) {
    for (int i = 0; i < ROUNDS; i++) {
        unsigned long low, high;
        asm volatile(
            "1: ldaxp x4, x5, [%2]\n add %0, x4, #1\n b 2f\n brk #0\n2: sub %1, x5, #1\n"
            "stlxp w5, %0, %1, [%2]\n cbnz w5, 1b"
            : "=&r"(low), "=&r"(high)
            : "r"(wide)
            : "x4", "x5", "memory");
        if (low + high != 0) torn = 1;
        asm volatile("1: ldxp w4, w5, [%0]\n add w6, w4, #1\n add w7, w5, #3\n stxp w4, w6, w7, [%0]\n cbnz w4, 1b"
                     :
                     : "r"(narrow)
                     : "x4", "x5", "x6", "x7", "memory");
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    unsigned status;
    pthread_create(&thread, NULL, count, NULL);
    count(NULL);
    pthread_join(thread, NULL);
    CHECK(!torn && wide[0] == 2 * ROUNDS && wide[1] == -2UL * ROUNDS, "the wide pair is %ld, %ld", wide[0], wide[1]);
    CHECK(narrow[0] == 2 * ROUNDS && narrow[1] == 6 * ROUNDS, "the narrow pair is %u, %u", narrow[0], narrow[1]);
    asm volatile("ldxp x4, x5, [%1]\n clrex\n stxp %w0, xzr, xzr, [%1]"
                 : "=&r"(status)
                 : "r"(wide)
                 : "x4", "x5", "memory");
    CHECK(status == 1 && wide[0] == 2 * ROUNDS, "a store succeeded after clrex");
    return verdict();
}
