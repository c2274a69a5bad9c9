/* With SA_RESTART a blocked read resumes after each handler; without it the read fails with
 * EINTR. Sleeps and polls are never restarted, and ignored signals interrupt nothing. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

static int ends[2];
static volatile sig_atomic_t ticks, release_at;

static void on_tick(int sig) {
    if (++ticks == release_at && write(ends[1], "x", 1) != 1) _exit(1);
}

/* Starts a 2 ms timer; the handler makes the pipe readable on the given tick. */
static void start(void (*handler)(int), int flags, int tick) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    ticks = 0;
    release_at = tick;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
}

int main(void) {
    char byte = 0;
    struct timespec left = {0};
    CHECK(pipe(ends) == 0, "pipe failed");

    start(on_tick, SA_RESTART, 20);
    long got = read(ends[0], &byte, 1);
    CHECK(got == 1 && byte == 'x', "SA_RESTART read: %ld, errno %d after %d ticks", got, errno, ticks);

    start(on_tick, 0, 1000);
    got = read(ends[0], &byte, 1);
    CHECK(got == -1 && errno == EINTR, "plain read: %ld, errno %d", got, errno);

    start(on_tick, SA_RESTART, -1);
    got = nanosleep(&(struct timespec){3, 0}, &left);
    CHECK(got == -1 && errno == EINTR, "nanosleep: %ld, errno %d", got, errno);
    CHECK(left.tv_sec >= 1 && left.tv_sec <= 3, "nanosleep left %ld s of 3", (long)left.tv_sec);
    got = poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 3000);
    CHECK(got == -1 && errno == EINTR, "poll: %ld, errno %d", got, errno);

    start(SIG_IGN, 0, -1);
    got = nanosleep(&(struct timespec){0, 30000000}, NULL);
    CHECK(got == 0, "an ignored signal interrupted nanosleep");
    return verdict();
}
