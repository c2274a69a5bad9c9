/* No signal is lost or late, wherever it lands: just before a call blocks, while masks change, or while threads and
 * processes come and go. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "check.h"

enum { ROUNDS = 2000 };
static int wake[2], acknowledge[2];
static atomic_int received, out_of_order;
static volatile sig_atomic_t blocked, arrived_while_blocked;

static void send_wake(int signal) { EXPECT_EQUAL(write(wake[1], "x", 1), 1); }

/* Only the handler can end each read, so a read that starts with the signal undelivered never ends. */
static void* read_wakes(void* unused) {
    char byte;
    for (int i = 0; i < ROUNDS; i++) {
        EXPECT_EQUAL(write(acknowledge[1], "x", 1), 1);
        EXPECT_EQUAL(read(wake[0], &byte, 1), 1);
    }
    return NULL;
}

static void before_blocking(void) {
    pthread_t reader;
    char byte;
    EXPECT(pipe(wake) == 0 && pipe(acknowledge) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = send_wake, .sa_flags = SA_RESTART}, NULL);
    pthread_create(&reader, NULL, read_wakes, NULL);
    for (int i = 0; i < ROUNDS && read(acknowledge[0], &byte, 1) == 1; i++) pthread_kill(reader, SIGUSR1);
    pthread_join(reader, NULL);
}

static void count_in_order(int signal, siginfo_t* info, void* context) {
    out_of_order += info->si_value.sival_int != received++;
    arrived_while_blocked |= blocked;
}

static void count(int signal, siginfo_t* info, void* context) { received++; }

static pid_t start_sender(void (*handler)(int, siginfo_t*, void*)) {
    received = 0;
    sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    pid_t sender = fork();
    if (sender != 0) return sender;
    for (int i = 0; i < ROUNDS; i++) {
        while (sigqueue(getppid(), SIGRTMIN, (union sigval){i}) != 0) sched_yield();
        if (i % 8 == 0) usleep(50);
    }
    _exit(0);
}

static void while_masks_change(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGRTMIN);
    pid_t sender = start_sender(count_in_order);
    while (received < ROUNDS) {
        sigprocmask(SIG_BLOCK, &set, NULL);
        blocked = 1;
        getppid();
        blocked = 0;
        sigprocmask(SIG_UNBLOCK, &set, NULL);
    }
    EXPECT(status_of(sender) == 0 && !out_of_order && !arrived_while_blocked);
}

static void* do_nothing(void* unused) { return NULL; }

static void while_tasks_change(void) {
    pid_t sender = start_sender(count);
    while (waitpid(sender, NULL, WNOHANG) == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, do_nothing, NULL);
        pthread_join(thread, NULL);
        pid_t child = fork();
        if (child == 0) _exit(0);
        EXPECT_EQUAL(status_of(child), 0);
    }
    for (int tries = 0; received < ROUNDS && tries < 60000; tries++) usleep(1000);
    EXPECT_EQUAL(received, ROUNDS);
}

int main(void) {
    before_blocking();
    while_masks_change();
    while_tasks_change();
    return verdict();
}
