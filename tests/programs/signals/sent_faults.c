/* A SIGSEGV, SIGBUS or SIGFPE that is sent to a program which blocks it behaves like any other signal: it finds the
 * thread that wants it, shows in a signalfd, and disturbs no timeout. */
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>

#include "check.h"
#include "kill_child.h"

static int number;
static sigset_t set;
static atomic_int handler_thread, is_done;

static void note_thread(int signal_number) { handler_thread = gettid(); }

static int is_pending(void) {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, number);
}

static void* unblock_and_pause(void* unused) {
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    while (!handler_thread) usleep(1000);
    EXPECT_EQUAL(handler_thread, gettid());
    is_done = 1;
    return NULL;
}

static void* wait_for_it(void* unused) {
    siginfo_t info;
    EXPECT_EQUAL(sigwaitinfo(&set, &info), number);
    EXPECT(info.si_code == SI_USER && info.si_pid == getpid());
    is_done = 1;
    return NULL;
}

static void* read_it(void* polls_first) {
    struct pollfd file = {signalfd(-1, &set, 0), POLLIN};
    struct signalfd_siginfo info;
    if (polls_first) EXPECT_EQUAL(poll(&file, 1, -1), 1);
    EXPECT_EQUAL(read(file.fd, &info, sizeof info), sizeof info);
    EXPECT(info.ssi_signo == number && info.ssi_code == SI_USER && info.ssi_pid == getpid());
    close(file.fd);
    is_done = 1;
    return NULL;
}

// The kernel offers the signal to the first thread, which makes no further call that could pass it on.
static void send_to(void* (*receiver)(void*), void* argument) {
    for (int is_sent_first = 0; is_sent_first < 2; is_sent_first++) {
        pthread_t thread;
        handler_thread = is_done = 0;
        if (is_sent_first) kill(getpid(), number);
        pthread_create(&thread, NULL, receiver, argument);
        usleep(10000);
        if (!is_sent_first) kill(getpid(), number);
        while (!is_done) continue;
        pthread_join(thread, NULL);
        EXPECT(!is_pending());
    }
}

enum { rounds = 3000 };

static void* read_each(void* acknowledgements) {
    const int file = signalfd(-1, &set, SFD_NONBLOCK);
    for (int round = 0; round < rounds; round++) {
        struct signalfd_siginfo info;
        while (read(file, &info, sizeof info) < 0) sched_yield();
        EXPECT(info.ssi_signo == number && info.ssi_code == SI_USER);
        EXPECT(!is_pending());
        sem_post(acknowledgements);
    }
    close(file);
    return NULL;
}

// The reader is busy while the signal is on its way to it.
static void each_is_read_once(void) {
    sem_t acknowledgements;
    pthread_t thread;
    sem_init(&acknowledgements, 0, 0);
    pthread_create(&thread, NULL, read_each, &acknowledgements);
    for (int round = 0; round < rounds; round++) {
        kill(getpid(), number);
        sem_wait(&acknowledgements);
    }
    pthread_join(thread, NULL);
}

// Before Linux 6.10, each part of a readv must have room for a whole record.
static int kernel_splits_records(void) {
    struct utsname system;
    int major, minor;
    EXPECT(uname(&system) == 0 && sscanf(system.release, "%d.%d", &major, &minor) == 2);
    return major > 6 || (major == 6 && minor >= 10);
}

static int by_number(const void* a, const void* b) {
    return (int)((const struct signalfd_siginfo*)a)->ssi_signo - (int)((const struct signalfd_siginfo*)b)->ssi_signo;
}

// One is for the thread and two are for the process, and the parts need not end where the records do.
static void several_are_read_at_once(void) {
    struct signalfd_siginfo infos[4];
    const int splits = kernel_splits_records();
    const size_t first = splits ? 10 : sizeof infos[0], second = splits ? 120 : sizeof infos[0];
    const struct iovec parts[] = {
        {infos, first}, {(char*)infos + first, second}, {(char*)infos + first + second, sizeof infos - first - second}};
    sigemptyset(&set);
    sigaddset(&set, SIGBUS);
    sigaddset(&set, SIGFPE);
    sigaddset(&set, SIGSEGV);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGBUS);
    kill(getpid(), SIGFPE);
    sigqueue(getpid(), SIGSEGV, (union sigval){7});
    const int file = signalfd(-1, &set, SFD_NONBLOCK);
    EXPECT_EQUAL(readv(file, parts, 3), 3 * sizeof infos[0]);
    qsort(infos, 3, sizeof infos[0], by_number);  // Standard signals come in no promised order.
    EXPECT(infos[0].ssi_signo == SIGBUS && infos[0].ssi_code == SI_TKILL);
    EXPECT(infos[1].ssi_signo == SIGFPE && infos[1].ssi_code == SI_USER && infos[1].ssi_pid == getpid());
    EXPECT(infos[2].ssi_signo == SIGSEGV && infos[2].ssi_code == SI_QUEUE && infos[2].ssi_int == 7);
    EXPECT_ERROR(read(file, infos, sizeof infos), EAGAIN);
}

static void* look_for_it(void* unused) { return is_pending() ? &number : NULL; }

static void one_for_a_thread_stays_there(void) {
    for (int is_queued = 0; is_queued < 2; is_queued++) {
        pthread_t thread;
        void* found;
        is_queued ? pthread_sigqueue(pthread_self(), number, (union sigval){0}) : raise(number);
        pthread_create(&thread, NULL, look_for_it, NULL);
        pthread_join(thread, &found);
        EXPECT(!found && is_pending());
        EXPECT_EQUAL(sigwaitinfo(&set, NULL), number);
    }
}

// The sender does not stop until the timeouts are over, so any that starts again never is.
static void timeouts_end(void) {
    const pid_t parent = getpid(), sender = fork();
    while (sender == 0 && kill(parent, number) == 0) usleep(1000);
    if (sender == 0) _exit(0);
    const struct timespec time = {0, 20000000};
    struct epoll_event event;
    int word = 0;
    EXPECT_EQUAL(nanosleep(&time, NULL), 0);
    EXPECT_EQUAL(poll(NULL, 0, 20), 0);
    EXPECT_EQUAL(epoll_wait(epoll_create1(0), &event, 1, 20), 0);
    EXPECT_ERROR(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &time), ETIMEDOUT);
    kill_child(sender, SIGKILL);
    status_of(sender);
}

static void check_signal(void) {
    alarm(60);
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_IGN);
    timeouts_end();
    signal(number, note_thread);
    sigprocmask(SIG_BLOCK, &set, NULL);
    send_to(unblock_and_pause, NULL);
    send_to(wait_for_it, NULL);
    send_to(read_it, NULL);
    send_to(read_it, "after a poll");
    each_is_read_once();
    one_for_a_thread_stays_there();
    timeouts_end();
}

int main(void) {
    number = SIGSEGV;
    EXPECT_EQUAL(status_of_running(check_signal), 0);
    number = SIGBUS;
    EXPECT_EQUAL(status_of_running(check_signal), 0);
    number = SIGFPE;
    EXPECT_EQUAL(status_of_running(check_signal), 0);
    EXPECT_EQUAL(status_of_running(several_are_read_at_once), 0);
    return verdict();
}
