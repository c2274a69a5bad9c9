/* A SIGSEGV, SIGBUS or SIGFPE that is sent to a program which blocks it behaves like any other signal: it finds the
 * thread that wants it, shows in a signalfd, and disturbs no timeout. */
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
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
    return verdict();
}
