// When the kernel has no more mappings or addresses to give, pthread_create fails with EAGAIN and the program goes on.
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "check.h"
#include "generated_code.h"

// A step is the largest page of any host.
enum { MOST_THREADS = 10000, MOST_MAPPINGS = 1 << 21, STEP = 64 << 10 };

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void* pass_gate(void* unused) {
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    return unused;
}

// Code that has not run before, for which a translator needs memory.
static void do_new_work(void) {
    char text[64];
    volatile double number = 27;
    snprintf(text, sizeof text, "%.3f", cbrt(number) + strtod("0.5", NULL) + lgamma(number - 26));
    EXPECT(strcmp(text, "3.500") == 0);
}

static void start_threads_until_refused(void) {
    static pthread_t threads[MOST_THREADS];
    int count = 0, error = 0;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_mutex_lock(&gate);
    while (count < MOST_THREADS && (error = pthread_create(&threads[count], &attributes, pass_gate, NULL)) == 0)
        count++;
    EXPECT_EQUAL(error, EAGAIN);
    EXPECT(count > 0);
    while (map_anonymous(PAGE, count++ % 2 ? PROT_READ : RW) != MAP_FAILED) continue;
    do_new_work();
    pthread_mutex_unlock(&gate);
    pthread_join(threads[0], NULL);
}

// Leaves this many mappings to spare.
static void use_up_mappings(int spare) {
    char* area = map_anonymous((size_t)MOST_MAPPINGS * STEP, PROT_NONE);
    size_t used = 1;
    while (used < MOST_MAPPINGS && mprotect(area + used * STEP, STEP, PROT_READ) == 0) used += 2;
    EXPECT(used < MOST_MAPPINGS);
    EXPECT_EQUAL(munmap(area + (used - spare) * STEP, (MOST_MAPPINGS - used + spare) * STEP), 0);
}

// With an argument, the caller has set a hard limit on addresses instead.
int main(int count, char** words) {
    if (count == 1) use_up_mappings(100);
    start_threads_until_refused();
    return verdict();
}
