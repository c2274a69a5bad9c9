// A tracer attaches or seizes, sees each signal first, and can drop or replace it.
#include <linux/capability.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>

#include "supervision/tracer.h"

static volatile int handled;

static void note(int signal, siginfo_t* info, void* context) { handled = handled * 16 + signal; }

static int take_signals(void) {
    catch_with(SIGUSR1, note, 0);
    catch_with(SIGUSR2, note, 0);
    signal(SIGHUP, SIG_IGN);
    sigqueue(getpid(), SIGUSR1, (union sigval){.sival_int = 42});
    raise(SIGTERM);
    raise(SIGHUP);
    raise(SIGTERM);
    if (handled == SIGUSR1 * 16 + SIGUSR2) raise(SIGTERM);
    return 0;
}

static void pass_drop_and_replace(void) {
    const pid_t child = start_traced(take_signals, 0);
    ADVANCE(PTRACE_CONT, child, SIGUSR1);
    EXPECT(signal_of(child).si_code == SI_QUEUE && signal_of(child).si_value.sival_int == 42);
    ptrace(PTRACE_CONT, child, 0, SIGUSR1);
    EXPECT_STOP(child, SIGTERM);
    EXPECT(signal_of(child).si_code == SI_TKILL && signal_of(child).si_pid == child);
    ADVANCE(PTRACE_CONT, child, SIGHUP);
    ptrace(PTRACE_CONT, child, 0, SIGHUP);
    EXPECT_STOP(child, SIGTERM);
    ptrace(PTRACE_CONT, child, 0, SIGUSR2);
    EXPECT_STOP(child, SIGTERM);
    ptrace(PTRACE_CONT, child, 0, SIGTERM);
    EXPECT_EQUAL(status_of(child), SIGTERM);
}

static int close_memory(void) {
    prctl(PR_SET_DUMPABLE, 0);
    raise(SIGWINCH);
    raise(SIGTERM);
    raise(SIGHUP);
    return 0;
}

// Without privileges, a tracer then cannot reach the tracee's memory, but still decides about its signals.
static void undumpable_tracee(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    EXPECT_EQUAL(syscall(SYS_capset, &header, &(struct __user_cap_data_struct[2]){0}), 0);
    const pid_t child = start_traced(close_memory, 0);
    ADVANCE(PTRACE_CONT, child, SIGWINCH);
    ptrace(PTRACE_CONT, child, 0, SIGWINCH);
    EXPECT_STOP(child, SIGTERM);
    ADVANCE(PTRACE_CONT, child, SIGHUP);
    ptrace(PTRACE_CONT, child, 0, SIGHUP);
    EXPECT_EQUAL(status_of(child), SIGHUP);
}

static int crash(void) { return *(volatile int*)24; }

static void fault(void) {
    const pid_t child = start_traced(crash, 0);
    ADVANCE(PTRACE_CONT, child, SIGSEGV);
    EXPECT(signal_of(child).si_code == SEGV_MAPERR && signal_of(child).si_addr == (void*)24);
    ADVANCE(PTRACE_CONT, child, SIGSEGV);
    kill_child(child, SIGKILL);
    EXPECT_EQUAL(status_of(child), SIGKILL);
}

// The child ends when the pipe has a byte. No stop may make its read fail.
static pid_t start_reader(int* ends) {
    char byte;
    REQUIRE(pipe(ends) == 0, "pipe");
    const pid_t child = fork();
    if (child == 0) _exit(read(ends[0], &byte, 1) != 1);
    return must_have_started(child);
}

static void attach(void) {
    int ends[2];
    const pid_t child = start_reader(ends);
    EXPECT_ERROR(ptrace(PTRACE_CONT, child, 0, 0), ESRCH);
    EXPECT_EQUAL(ptrace(PTRACE_ATTACH, child, 0, 0), 0);
    EXPECT_STOP(child, SIGSTOP);
    EXPECT_ERROR(ptrace(PTRACE_ATTACH, child, 0, 0), EPERM);
    ptrace(PTRACE_CONT, child, 0, SIGSTOP);
    EXPECT_STOP(child, SIGSTOP);
    EXPECT_ERROR(ptrace(PTRACE_GETSIGINFO, child, 0, &(siginfo_t){0}), EINVAL);
    EXPECT(get_word(child, WORD_PC) != 0);
    kill_child(child, SIGCONT);
    ADVANCE(PTRACE_CONT, child, SIGCONT);
    EXPECT_EQUAL(ptrace(PTRACE_DETACH, child, 0, 0), 0);
    EXPECT_EQUAL(write(ends[1], "x", 1), 1);
    EXPECT_EQUAL(status_of(child), 0);
}

static void seize(void) {
    int ends[2];
    const pid_t child = start_reader(ends);
    EXPECT_EQUAL(ptrace(PTRACE_SEIZE, child, 0, PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL), 0);
    EXPECT_ERROR(ptrace(PTRACE_CONT, child, 0, 0), ESRCH);
    ADVANCE(PTRACE_INTERRUPT, child, EVENT(STOP));
    kill_child(child, SIGSTOP);
    ADVANCE(PTRACE_CONT, child, SIGSTOP);
    ptrace(PTRACE_CONT, child, 0, SIGSTOP);
    EXPECT_STOP(child, SIGSTOP | PTRACE_EVENT_STOP << 8);
    EXPECT_EQUAL(ptrace(PTRACE_LISTEN, child, 0, 0), 0);
    EXPECT_EQUAL(write(ends[1], "x", 1), 1);
    usleep(10000);
    EXPECT_EQUAL(waitpid(child, NULL, WNOHANG), 0);
    kill_child(child, SIGCONT);
    EXPECT_STOP(child, EVENT(STOP));
    ADVANCE(PTRACE_CONT, child, SIGCONT);
    ADVANCE(PTRACE_CONT, child, EVENT(EXIT));
    FINISH(child, 0);
}

// As a leak checker does, from a process that shares the memory.
enum { STACK_SIZE = 1 << 18, THREADS = 3 };
static char stacks[THREADS + 1][STACK_SIZE] __attribute__((aligned(4096)));
static volatile int thread_ids[THREADS], may_stop;

static void* keep_busy(void* index) {
    sigset_t all;
    sigfillset(&all);
    if (index == (void*)1) pthread_sigmask(SIG_BLOCK, &all, NULL);
    thread_ids[(long)index] = gettid();
    for (;;) {
        if (index == (void*)2) {
            munmap(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
        } else {
            EXPECT_EQUAL(nanosleep(&(struct timespec){.tv_sec = 1000}, NULL), 0);
        }
    }
}

static int stop_the_world(void* unused) {
    while (!may_stop) sched_yield();
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < THREADS; i++) {
            int status = 0;
            EXPECT_EQUAL(ptrace(PTRACE_ATTACH, thread_ids[i], 0, 0), 0);
            syscall(SYS_wait4, thread_ids[i], &status, __WALL, NULL);
            EXPECT_EQUAL(status, SIGSTOP << 8 | 0x7f);
            EXPECT(get_word(thread_ids[i], WORD_SP) - (uintptr_t)stacks[i] < STACK_SIZE);
        }
        for (int i = 0; i < THREADS; i++) EXPECT_EQUAL(ptrace(PTRACE_DETACH, thread_ids[i], 0, 0), 0);
    }
    return 0;
}

static void trace_own_threads(void) {
    for (long i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, stacks[i], STACK_SIZE);
        pthread_create(&thread, &attributes, keep_busy, (void*)i);
        while (!thread_ids[i]) usleep(100);
    }
    const pid_t tracer =
        clone(stop_the_world, stacks[THREADS] + STACK_SIZE, CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_UNTRACED, 0);
    prctl(PR_SET_PTRACER, must_have_started(tracer), 0, 0, 0);
    may_stop = 1;
    EXPECT_EQUAL(status_of(tracer), 0);
}

int main(void) {
    pass_drop_and_replace();
    EXPECT_EQUAL(status_of_running(undumpable_tracee), 0);
    fault();
    attach();
    seize();
    EXPECT_EQUAL(status_of_running(trace_own_threads), 0);
    return verdict();
}
