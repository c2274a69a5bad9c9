// Once prctl has asked for it, accesses ignore the top bits of an address, and system calls can too.
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/uio.h>

#include "check.h"
#include "isa/riscv64/vectors.h"

enum { LENGTH_SHIFT = 24 };

static void* tagged(void* pointer, int bits) {
    return (void*)((uintptr_t)pointer | 0xa5a5UL << 48 >> (64 - bits) << (64 - bits));
}

static void check_length(int wanted, int bits) {
    static long cells[4];
    static char text[4];
    int ends[2];
    REQUIRE(pipe(ends) == 0, "pipe");
    EXPECT_EQUAL(prctl(PR_SET_TAGGED_ADDR_CTRL, wanted << LENGTH_SHIFT, 0L, 0L, 0L), 0);
    EXPECT_EQUAL(prctl(PR_GET_TAGGED_ADDR_CTRL, 0L, 0L, 0L, 0L), bits << LENGTH_SHIFT);
    volatile long* const alias = tagged(cells, bits);
    alias[0] = bits;
    EXPECT_EQUAL(__atomic_add_fetch(alias, 1, __ATOMIC_RELAXED), bits + 1);
    __asm__ volatile(V("vsetivli zero, 2, e64, m1, ta, ma\n vlse64.v v1, (%0), zero\n vse64.v v1, (%1)")
                     :
                     : "r"(alias), "r"(alias + 2)
                     : "memory");
    EXPECT(cells[2] == bits + 1 && cells[3] == bits + 1);
    EXPECT_ERROR(write(ends[1], tagged("abc", bits), 3), EFAULT);

    EXPECT_EQUAL(prctl(PR_SET_TAGGED_ADDR_CTRL, wanted << LENGTH_SHIFT | PR_TAGGED_ADDR_ENABLE, 0L, 0L, 0L), 0);
    EXPECT_EQUAL(write(ends[1], tagged("abc", bits), 3), 3);
    EXPECT_EQUAL(readv(ends[0], tagged(&(struct iovec){tagged(text, bits), 3}, bits), 1), 3);
    EXPECT(!strcmp(text, "abc"));
}

int main(void) {
    EXPECT_EQUAL(prctl(PR_GET_TAGGED_ADDR_CTRL, 0L, 0L, 0L, 0L), 0);
    EXPECT_ERROR(prctl(PR_SET_TAGGED_ADDR_CTRL, 17L << LENGTH_SHIFT, 0L, 0L, 0L), EINVAL);
    EXPECT_ERROR(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0L, 0L, 0L), EINVAL);
    check_length(1, 7);
    check_length(8, 16);
    return verdict();
}
