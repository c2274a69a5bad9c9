/* Locked instructions lose no update under contention, whether aligned or not. */
#include <pthread.h>
#include <stdint.h>

#include "check.h"

enum { THREADS = 3, ROUNDS = 20001, TOTAL = THREADS * ROUNDS };

static struct __attribute__((packed, aligned(64))) {
    uint64_t pair[2], halves;
    uint8_t bits;
    /* None of these is aligned, but all are in one cache line: some kernels punish a split lock. */
    uint64_t sum, negated;
    uint32_t borrowed, inverted;
    uint16_t stepped;
} shared = {.negated = 5};

static void* work(void* index) {
    for (int i = 0; i < ROUNDS; i++) {
        long one = 1;
        __asm__ volatile("lock xadd %1, %0" : "+m"(shared.sum), "+r"(one));
        __asm__ volatile("lock negq %0" : "+m"(shared.negated));
        __asm__ volatile("stc; lock sbbl $1, %0" : "+m"(shared.borrowed));
        __asm__ volatile("lock notl %0" : "+m"(shared.inverted));
        __asm__ volatile("lock incw %0" : "+m"(shared.stepped));
        __asm__ volatile("lock btc %1, %0" : "+m"(shared.halves) : "r"(64 + (long)index) : "memory");
        __asm__ volatile("1: lea 1(%%rax), %%rbx; lea 2(%%rdx), %%rcx; lock cmpxchg16b %0; jnz 1b"
                         : "+m"(shared.pair)
                         :
                         : "rax", "rbx", "rcx", "rdx");
        __asm__ volatile("1: lea 1(%%rax), %%rbx; lea 2(%%rdx), %%rcx; lock cmpxchg8b %0; jnz 1b"
                         : "+m"(shared.halves)
                         :
                         : "rax", "rbx", "rcx", "rdx");
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void*)i);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    EXPECT_EQUAL(shared.sum, TOTAL);
    EXPECT_EQUAL(shared.negated, -5);
    EXPECT_EQUAL((int)shared.borrowed, -2 * TOTAL);
    EXPECT_EQUAL(shared.inverted, 0xffffffff);
    EXPECT_EQUAL(shared.stepped, (uint16_t)TOTAL);
    EXPECT_EQUAL(shared.bits, (1 << THREADS) - 1);
    EXPECT(shared.pair[0] == TOTAL && shared.pair[1] == 2 * TOTAL);
    EXPECT_EQUAL(shared.halves, 2L * TOTAL << 32 | TOTAL);
    return verdict();
}
