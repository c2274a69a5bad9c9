/* Tasks behave as on Linux: vfork, shared and cleared handlers, tid words, pidfds, a leader that ends first,
 * priority-inheriting mutexes and prctl. */
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "check.h"
#include "missing_calls.h"

#define CLEAR_HANDLERS (1UL << 32)

static _Alignas(16) char stack[1 << 16];
static volatile int shared;

static void handler(int signal) { shared = signal; }

static pid_t start(int (*body)(void*), int flags, int* word) {
    return clone(body, stack + sizeof stack, flags, NULL, word, NULL, word);
}

static void real_vfork(void) {
    signal(SIGUSR1, handler);
    shared = 0;
    pid_t child = vfork();
    if (child == 0) {
        usleep(10000);
        kill(getpid(), SIGUSR1);
        signal(SIGUSR1, SIG_IGN);
        _exit(3);
    }
    EXPECT_EQUAL(shared, SIGUSR1);
    EXPECT_EQUAL(status_of(child), 3 << 8);
    EXPECT(signal(SIGUSR1, SIG_DFL) == handler);
}

static int map_until_killed(void* unused) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 500}, NULL);
    for (;;) munmap(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
}

/* A translator must not leave its locks with the dead child. */
static void killed_in_shared_memory(void) {
    for (int round = 0; round < 40; round++) {
        EXPECT_EQUAL(status_of(start(map_until_killed, CLONE_VM | (round % 2 ? CLONE_VFORK : 0), NULL)), SIGALRM);
    }
}

static int install_handler(void* unused) { return signal(SIGUSR2, handler) == SIG_ERR; }

static void handlers(void) {
    EXPECT_EQUAL(status_of(start(install_handler, CLONE_VM, NULL)), 0);
    EXPECT(signal(SIGUSR2, SIG_DFL) == SIG_DFL);
    EXPECT_EQUAL(status_of(start(install_handler, CLONE_VM | CLONE_SIGHAND, NULL)), 0);
    EXPECT(signal(SIGUSR2, handler) == handler);

    uint64_t arguments[12] = {CLEAR_HANDLERS};
    signal(SIGSEGV, handler);
    signal(SIGBUS, SIG_IGN);
    pid_t child = syscall(SYS_clone3, arguments, sizeof arguments);
    if (child == 0) {
        EXPECT(signal(SIGUSR2, SIG_DFL) == SIG_DFL && signal(SIGBUS, SIG_DFL) == SIG_IGN);
        EXPECT_ERROR(syscall(SYS_uname, 64), EFAULT);
        _exit(failures + (signal(SIGSEGV, SIG_DFL) != SIG_DFL));
    }
    if (child < 0 && is_missing("clone3")) return;
    EXPECT_EQUAL(status_of(child), 0);
    arguments[11] = 1;
    EXPECT_ERROR(syscall(SYS_clone3, arguments, sizeof arguments), E2BIG);
    EXPECT_ERROR(syscall(SYS_clone3, arguments, 8), EINVAL);
}

static int wait_for_go(void* unused) {
    while (!shared) continue;
    return 0;
}

static void tid_words(void) {
    int word = 0;
    shared = 0;
    pid_t child = start(wait_for_go, CLONE_VM | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID, &word);
    EXPECT_EQUAL(word, child);
    shared = 1;
    while (*(volatile int*)&word) syscall(SYS_futex, &word, FUTEX_WAIT, child, NULL);
    EXPECT_EQUAL(status_of(child), 0);
}

static void pidfds(void) {
    int descriptor = -1;
    siginfo_t info;
    shared = 0;
    pid_t child = start(wait_for_go, CLONE_PIDFD | SIGCHLD, &descriptor);
    EXPECT_EQUAL(syscall(SYS_pidfd_send_signal, descriptor, SIGTERM, NULL, 0), 0);
    EXPECT_EQUAL(poll(&(struct pollfd){descriptor, POLLIN}, 1, -1), 1);
    EXPECT_EQUAL(waitid(P_PIDFD, descriptor, &info, WEXITED), 0);
    EXPECT(info.si_pid == child && info.si_code == CLD_KILLED && info.si_status == SIGTERM);
}

static void* outlive(void* leader) {
    pthread_join((pthread_t)leader, NULL);
    _exit(5);
}

static void leader_ends_first(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, outlive, (void*)pthread_self());
    pthread_exit(NULL);
}

static pthread_mutex_t mutex;

static void* add_under_mutex(void* unused) {
    for (int i = 0; i < 2000; i++) {
        pthread_mutex_lock(&mutex);
        shared++;
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

static void priority_inheritance(void) {
    pthread_mutexattr_t attributes;
    pthread_t thread;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    EXPECT_EQUAL(pthread_mutex_init(&mutex, &attributes), 0);
    shared = 0;
    pthread_create(&thread, NULL, add_under_mutex, NULL);
    add_under_mutex(NULL);
    pthread_join(thread, NULL);
    EXPECT_EQUAL(shared, 4000);
}

static int lower_limit(void* unused) { return setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, 1 << 30}); }

static void own_settings(void) {
    char name[16];
    struct rlimit before, after;
    EXPECT(prctl(PR_SET_NAME, "renamed") == 0 && prctl(PR_GET_NAME, name) == 0 && !strcmp(name, "renamed"));
    EXPECT_ERROR(prctl(100000, 0, 0, 0, 0), EINVAL);
    for (int number = 500; number < 512; number++) EXPECT_ERROR(syscall(number, 0, 0), ENOSYS);
    EXPECT_ERROR(syscall(100000), ENOSYS);
    /* Only a process with no other thread may do this. */
    EXPECT_EQUAL(unshare(CLONE_VM), 0);

    getrlimit(RLIMIT_DATA, &before);
    EXPECT_EQUAL(status_of(start(lower_limit, CLONE_VM | CLONE_VFORK, NULL)), 0);
    getrlimit(RLIMIT_DATA, &after);
    EXPECT_EQUAL(after.rlim_cur, before.rlim_cur);
}

int main(void) {
    own_settings();
    real_vfork();
    killed_in_shared_memory();
    handlers();
    tid_words();
    pidfds();
    EXPECT_EQUAL(status_of_running(leader_ends_first), 5 << 8);
    priority_inheritance();
    return verdict();
}
