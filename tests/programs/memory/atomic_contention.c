/* Atomic updates of every width lose nothing under contention, and a full fence orders a store
 * before a later load, so two threads can never both miss each other's store. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "check.h"

enum { THREADS = 4, SLOTS = 1 << 20, BATCH = 128 };
static struct {
    _Atomic uint8_t low, high;
    _Atomic uint16_t half;
    _Atomic uint32_t word;
} packed;
static _Atomic uint64_t by_exchange;
static atomic_int stop, lock, progress[2], flags[2][SLOTS];
static char missed[2][SLOTS];
static long guarded;

/* Spreads threads over the allowed processors so that they really overlap. */
static void pin(long id) {
    cpu_set_t allowed, one;
    if (sched_getaffinity(0, sizeof allowed, &allowed)) return;
    id %= CPU_COUNT(&allowed);
    CPU_ZERO(&one);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && id-- == 0) CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
}

static void* hammer(void* id) {
    long rounds = 0;
    for (pin((long)id); !stop || rounds < 1000; rounds++) {
        packed.low += 1;
        packed.high -= 1;
        packed.half += 3;
        packed.word += 5;
        uint64_t old = by_exchange;
        while (!atomic_compare_exchange_weak(&by_exchange, &old, old + 0x100000001));
        while (atomic_exchange_explicit(&lock, 1, memory_order_acquire)) sched_yield();
        guarded++;
        atomic_store_explicit(&lock, 0, memory_order_release);
    }
    return (void*)rounds;
}

static void* store_then_load(void* id) {
    long me = (long)id;
    pin(me);
    for (int i = 0; i < SLOTS && !stop; i++) {
        if (i % BATCH == 0)
            for (progress[me] = i + 1; progress[!me] <= i && !stop;);
        atomic_store_explicit(&flags[me][i], 1, memory_order_relaxed);
        atomic_thread_fence(memory_order_seq_cst);
        missed[me][i] = !atomic_load_explicit(&flags[!me][i], memory_order_relaxed);
    }
    return NULL;
}

/* Runs the threads for a quarter of a second and adds up their results. */
static long run(void* (*body)(void*), long count) {
    pthread_t threads[THREADS];
    long sum = 0;
    stop = 0;
    for (long i = 0; i < count; i++) pthread_create(&threads[i], NULL, body, (void*)i);
    usleep(250000);
    stop = 1;
    for (long i = 0; i < count; i++) {
        void* result;
        pthread_join(threads[i], &result);
        sum += (long)result;
    }
    return sum;
}

int main(void) {
    long total = run(hammer, THREADS), both_missed = 0;
    CHECK(packed.low == (uint8_t)total && packed.high == (uint8_t)-total, "byte updates were lost");
    CHECK(packed.half == (uint16_t)(3 * total), "16-bit updates were lost");
    CHECK(packed.word == (uint32_t)(5 * total), "32-bit sum %u, want %ld", packed.word, 5 * total);
    CHECK(by_exchange == total * 0x100000001UL, "compare-exchange left %#lx after %ld", by_exchange, total);
    CHECK(guarded == total, "the lock protected %ld of %ld updates", guarded, total);
    run(store_then_load, 2);
    for (int i = 0; i < SLOTS; i++) both_missed += missed[0][i] && missed[1][i];
    CHECK(both_missed == 0, "a load passed the fence %ld times", both_missed);
    return verdict();
}
