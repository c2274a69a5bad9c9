/* When a thread exits holding robust mutexes, the next locker of each gets EOWNERDEAD, even
 * one already waiting. Unlocking without repair makes the mutex unrecoverable. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

static pthread_mutex_t awaited, idle;
static sem_t holding;

static void* die_holding(void* unused) {
    pthread_mutex_lock(&awaited);
    pthread_mutex_lock(&idle);
    sem_post(&holding);
    usleep(30000);
    syscall(SYS_exit, 0); /* leave the clean-up to the kernel, not the C library */
    return NULL;
}

static void expect_lock(const char* what, pthread_mutex_t* mutex, int want) {
    int got = pthread_mutex_timedlock(mutex, &(struct timespec){time(NULL) + 60, 0});
    CHECK(got == want, "%s: lock returned %d, want %d", what, got, want);
}

int main(void) {
    pthread_mutexattr_t attributes;
    pthread_t owner;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    CHECK(!pthread_mutex_init(&awaited, &attributes) && !pthread_mutex_init(&idle, &attributes), "init failed");
    sem_init(&holding, 0, 0);
    pthread_create(&owner, NULL, die_holding, NULL);
    sem_wait(&holding);

    expect_lock("waiting while the owner exits", &awaited, EOWNERDEAD);
    pthread_join(owner, NULL);
    if (failures) return 1;
    pthread_mutex_consistent(&awaited);
    pthread_mutex_unlock(&awaited);
    expect_lock("after repair", &awaited, 0);

    expect_lock("after the owner exited", &idle, EOWNERDEAD);
    pthread_mutex_unlock(&idle);
    expect_lock("after unlocking without repair", &idle, ENOTRECOVERABLE);
    return verdict();
}
