/* pthread_cancel ends a thread that is blocked at a cancellation point or spinning with
 * asynchronous cancellation on, and runs its cleanup handlers innermost first. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

#include "check.h"

enum { READ, SLEEP, CONDITION, SPIN, KINDS };
static const char* names[] = {"read", "sleep", "condition wait", "spin"};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static sem_t started;
static int ends[2];
static volatile long order;

static void note(void* digit) { order = order * 10 + (long)digit; }
static void unlock(void* mutex) { pthread_mutex_unlock(mutex); }

static void* victim(void* kind) {
    char byte;
    pthread_mutex_lock(&lock);
    pthread_cleanup_push(unlock, &lock);
    pthread_cleanup_push(note, (void*)1);
    pthread_cleanup_push(note, (void*)2);
    sem_post(&started);
    if ((long)kind == SPIN) pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    for (;;) {
        if ((long)kind == READ && read(ends[0], &byte, 1) >= 0) break;
        if ((long)kind == SLEEP) sleep(100);
        if ((long)kind == CONDITION) pthread_cond_wait(&never, &lock);
    }
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(1);
    return NULL;
}

int main(void) {
    CHECK(pipe(ends) == 0, "pipe failed");
    sem_init(&started, 0, 0);
    for (long round = 0; round < 20 * KINDS && !failures; round++) {
        long kind = round % KINDS;
        pthread_t thread;
        void* result = NULL;
        order = 0;
        pthread_create(&thread, NULL, victim, (void*)kind);
        sem_wait(&started);
        if (round / KINDS % 2) usleep(1000);
        pthread_cancel(thread);
        int error = pthread_join(thread, &result);
        CHECK(!error && result == PTHREAD_CANCELED, "%s: join error %d, result %p", names[kind], error, result);
        CHECK(order == 21, "%s: cleanup order %ld, want 21", names[kind], order);
    }
    return verdict();
}
