/* Priority-inheriting locks work with either clock, also when the lock word shares a page with code that is being run.
 */
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

enum { LOCK_PI2 = 13 };
static volatile unsigned* word;
static int (*volatile function)(void);

static void* contender(void* unused) {
    struct timespec limit;
    clock_gettime(CLOCK_MONOTONIC, &limit);
    limit.tv_nsec += 20000000, limit.tv_sec += limit.tv_nsec / 1000000000, limit.tv_nsec %= 1000000000;
    CHECK(syscall(SYS_futex, word, LOCK_PI2 | FUTEX_PRIVATE_FLAG, 0, &limit) == -1 && errno == ETIMEDOUT,
          "a timed lock gave '%s'", strerror(errno));
    word[1] = 1;
    CHECK(syscall(SYS_futex, word, FUTEX_LOCK_PI_PRIVATE, 0, NULL) == 0, "a waiting lock gave '%s'", strerror(errno));
    CHECK((*word & FUTEX_TID_MASK) == (unsigned)gettid(), "the word does not name its new owner");
    return unused;
}

static void heat(void) {
    for (int i = 0; i < 20000; i++) function();
}

int main(void) {
    pthread_t thread;
    char* page = map_anonymous(PAGE, RWX);
    emit_function(page, 1);
    flush_function(page);
    function = (int (*)(void))page, word = (unsigned*)(page + 2048);
    heat();
    EXPECT(syscall(SYS_futex, word, FUTEX_LOCK_PI_PRIVATE, 0, NULL) == 0);
    CHECK(*word == (unsigned)gettid(), "the word does not name its owner");
    pthread_create(&thread, NULL, contender, NULL);
    while (!word[1]) heat();
    usleep(20000), heat();
    EXPECT(syscall(SYS_futex, word, FUTEX_UNLOCK_PI_PRIVATE) == 0);
    pthread_join(thread, NULL);
    heat();
    EXPECT(syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 1, 1L, word + 1,
                   FUTEX_OP(FUTEX_OP_ADD, 6, FUTEX_OP_CMP_EQ, 0)) == 0);
    CHECK(word[1] == 7, "the second word is %u", word[1]);
    return verdict();
}
