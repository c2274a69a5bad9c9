// A tracee runs on while its tracer does something other than wait, and SIGCHLD tells of each stop.
#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <time.h>

#include "supervision/tracer.h"

static int ends[2];
static volatile int* progress;
static sigset_t child_signal, no_signal, all_signals;

// The stores to a page of code stop the translator, but not the guest.
static int work(void) {
    volatile char* const page = (char*)((unsigned long)work & -4096UL);
    REQUIRE(mprotect((char*)page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC) == 0, "mprotect");
    usleep(10000);
    page[0] = page[0];
    *progress = 1;
    EXPECT_EQUAL(write(ends[1], "", 1), 1);
    raise(SIGUSR1);
    return 0;
}

static pid_t start_work(void) {
    *progress = 0;
    const pid_t child = start_traced(work, 0);
    EXPECT_EQUAL(ptrace(PTRACE_CONT, child, 0, 0), 0);
    return child;
}

static void finish_work(pid_t child) {
    EXPECT_EQUAL(read(ends[0], &(char){0}, 1), 1);
    EXPECT_STOP(child, SIGUSR1);
    FINISH(child, 0);
}

static void read_pipe(void) { finish_work(start_work()); }

static void read_pipe_with_all_blocked(void) {
    sigprocmask(SIG_BLOCK, &all_signals, NULL);
    sigprocmask(SIG_UNBLOCK, &(sigset_t){{1UL << (SIGUSR1 - 1)}}, NULL);
    const pid_t child = start_work();
    sigset_t pending;
    EXPECT(sigpending(&pending) == 0 && sigismember(&pending, SIGCHLD));
    EXPECT_EQUAL(ppoll(&(struct pollfd){ends[0], POLLIN}, 1, &(struct timespec){100}, &all_signals), 1);
    finish_work(child);
}

static void ignore_children(void) {
    signal(SIGCHLD, SIG_IGN);
    read_pipe();
    if (fork() == 0) _exit(0);
    EXPECT_ERROR(wait(NULL), ECHILD);
}

static void spin(void) {
    const pid_t child = start_work();
    while (!*progress) continue;
    finish_work(child);
}

static void sleep_undisturbed(void) {
    const pid_t child = start_work();
    while (!*progress && !failures) EXPECT_EQUAL(nanosleep(&(struct timespec){0, 30000000}, NULL), 0);
    finish_work(child);
}

static volatile siginfo_t caught;
static void note(int signal, siginfo_t* info, void* context) { caught = *info; }

static siginfo_t suspend(void) {
    catch_with(SIGCHLD, note, 0);
    caught.si_signo = 0;
    EXPECT_ERROR(sigsuspend(&no_signal), EINTR);
    return caught;
}

static siginfo_t wait_for_signal(void) {
    siginfo_t info = {0};
    EXPECT_EQUAL(sigwaitinfo(&child_signal, &info), SIGCHLD);
    return info;
}

static void* wait_in_thread(void* info) {
    *(siginfo_t*)info = wait_for_signal();
    return NULL;
}

static siginfo_t ask_other_thread(void) {
    siginfo_t info;
    pthread_t thread;
    pthread_create(&thread, NULL, wait_in_thread, &info);
    pthread_join(thread, NULL);
    return info;
}

static siginfo_t read_signalfd(void) {
    const int descriptor = signalfd(-1, &child_signal, 0);
    struct signalfd_siginfo record = {0};
    EXPECT_EQUAL(poll(&(struct pollfd){descriptor, POLLIN}, 1, -1), 1);
    EXPECT_EQUAL(read(descriptor, &record, sizeof record), sizeof record);
    close(descriptor);
    siginfo_t info = {.si_signo = record.ssi_signo, .si_code = record.ssi_code};
    info.si_pid = record.ssi_pid;
    info.si_status = record.ssi_status;
    return info;
}

static siginfo_t (*next_signal)(void);

static void expect_signal(pid_t child, int code, int status) {
    const siginfo_t info = next_signal();
    EXPECT_EQUAL(info.si_signo, SIGCHLD);
    EXPECT_EQUAL(info.si_pid, child);
    EXPECT_EQUAL(info.si_code, code);
    EXPECT_EQUAL(info.si_status, status);
}

static void follow_by_signals(void) {
    sigprocmask(SIG_BLOCK, &child_signal, NULL);
    const pid_t child = start_traced(work, 0);
    expect_signal(child, CLD_TRAPPED, SIGSTOP);
    EXPECT_EQUAL(ptrace(PTRACE_CONT, child, 0, 0), 0);
    expect_signal(child, CLD_TRAPPED, SIGUSR1);
    int status = 0;
    EXPECT_EQUAL(waitpid(child, &status, WNOHANG), child);
    EXPECT_EQUAL(status, W_STOPCODE(SIGUSR1));
    EXPECT_EQUAL(read(ends[0], &(char){0}, 1), 1);
    EXPECT_EQUAL(ptrace(PTRACE_CONT, child, 0, 0), 0);
    expect_signal(child, CLD_EXITED, 0);
    EXPECT_EQUAL(status_of(child), 0);
}

// The parent has made no request, and has not waited, when the child needs it. One stop is left unseen meanwhile.
static void be_asked_to_trace(void) {
    pid_t children[2];
    for (int i = 0; i < 2; i++) {
        children[i] = fork();
        if (children[i] == 0) {
            REQUIRE(ptrace(PTRACE_TRACEME, 0, 0, 0) == 0, "PTRACE_TRACEME");
            _exit(work());
        }
        EXPECT_EQUAL(read(ends[0], &(char){0}, 1), 1);
    }
    for (int i = 0; i < 2; i++) {
        EXPECT_STOP(children[i], SIGUSR1);
        FINISH(children[i], 0);
    }
}

int main(void) {
    REQUIRE(pipe(ends) == 0, "pipe");
    progress = mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    sigaddset(&child_signal, SIGCHLD);
    sigfillset(&all_signals);
    EXPECT_EQUAL(status_of_running(read_pipe), 0);
    EXPECT_EQUAL(status_of_running(read_pipe_with_all_blocked), 0);
    EXPECT_EQUAL(status_of_running(ignore_children), 0);
    EXPECT_EQUAL(status_of_running(spin), 0);
    EXPECT_EQUAL(status_of_running(sleep_undisturbed), 0);
    EXPECT_EQUAL(status_of_running(be_asked_to_trace), 0);
    siginfo_t (*const ways[])(void) = {suspend, wait_for_signal, ask_other_thread, read_signalfd};
    for (int i = 0; i < 4; i++) {
        next_signal = ways[i];
        CHECK(status_of_running(follow_by_signals) == 0, "way %d", i);
    }
    return verdict();
}
