/* Return-address signing lives in the hint space, so it works on every processor: as nothing, or for real.
 * Where the feature is advertised, so do the combined returns, calls and loads. */
#include <stdint.h>
#include <stdio.h>
#include <sys/auxv.h>

#include "check.h"

#define PAUTH ".arch armv8.3-a\n"
long signed_a(long), signed_b(long), combined(long);
asm(".text\n" PAUTH
    "signed_a: bti c\n paciasp\n stp x29, x30, [sp, #-16]!\n add x0, x0, #1\n ldp x29, x30, [sp], #16\n autiasp\n ret\n"
    "signed_b: pacibsp\n stp x29, x30, [sp, #-16]!\n bl signed_a\n ldp x29, x30, [sp], #16\n autibsp\n ret\n"
    "combined: paciasp\n stp x29, x30, [sp, #-16]!\n adr x1, signed_b\n mov x2, #9\n pacib x1, x2\n blrab x1, x2\n"
    "ldp x29, x30, [sp], #16\n retaa");

int main(void) {
    static long words[2] = {5, 6};
    int advertised = !!(getauxval(AT_HWCAP) & HWCAP_PACA), changed = 0;
    CHECK(signed_b(1) == 2, "a signed return went astray");
    for (uintptr_t salt = 0; salt < 64; salt++) {
        uintptr_t sealed, stripped, opened;
        asm volatile(PAUTH
                     "mov x17, %3\n mov x16, %4\n pacia1716\n mov %0, x17\n mov x30, x17\n xpaclri\n mov %1, x30\n"
                     "autia1716\n mov %2, x17"
                     : "=&r"(sealed), "=&r"(stripped), "=&r"(opened)
                     : "r"(main), "r"(salt)
                     : "x16", "x17", "x30");
        changed += sealed != (uintptr_t)main;
        CHECK(stripped == (uintptr_t)main && opened == (uintptr_t)main, "a signed pointer does not come back");
    }
    CHECK(advertised ? changed > 0 : changed == 0, "%d of 64 pointers changed, but HWCAP_PACA is %d", changed,
          advertised);
    if (advertised) {
        long *pointer = words, value;
        CHECK(combined(1) == 2, "a combined call or return went astray");
        asm volatile(PAUTH "pacdza %1\n ldraa %0, [%1, #8]!" : "=&r"(value), "+r"(pointer) : : "memory");
        CHECK(value == 6 && pointer == words + 1, "ldraa gave %ld and %p", value, (void*)pointer);
    }
    return verdict();
}
