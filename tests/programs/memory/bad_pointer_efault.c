/* A system call given an unreadable input or an unwritable output buffer fails with EFAULT.
 * It raises no signal and writes nothing. */
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

#define EXPECT_EFAULT(name, ...)                                                                              \
    do {                                                                                                      \
        long got = syscall(SYS_##name, __VA_ARGS__);                                                          \
        CHECK(got == -1 && errno == EFAULT, #name "(%s), %s: %ld, errno %d", #__VA_ARGS__, kind, got, errno); \
    } while (0)

static int ends[2], poller;

static void as_input(const char* kind, void* bad) {
    EXPECT_EFAULT(openat, AT_FDCWD, bad, O_RDONLY);
    EXPECT_EFAULT(write, ends[1], bad, 8);
    EXPECT_EFAULT(writev, ends[1], bad, 1);
    EXPECT_EFAULT(nanosleep, bad, NULL);
    EXPECT_EFAULT(rt_sigaction, SIGUSR1, bad, NULL, 8);
    EXPECT_EFAULT(rt_sigprocmask, SIG_BLOCK, bad, NULL, 8);
    EXPECT_EFAULT(sigaltstack, bad, NULL);
    EXPECT_EFAULT(ppoll, bad, 1, &(struct timespec){0}, NULL, 8);
    EXPECT_EFAULT(epoll_ctl, poller, EPOLL_CTL_ADD, ends[0], bad);
    EXPECT_EFAULT(futex, bad, FUTEX_WAIT_PRIVATE, 1, NULL);
    EXPECT_EFAULT(execve, bad, (char*[]){NULL}, NULL);
}

static void as_output(const char* kind, void* bad) {
    EXPECT_EFAULT(read, ends[0], bad, 1);
    EXPECT_EFAULT(fstat, ends[0], bad);
    EXPECT_EFAULT(uname, bad);
    EXPECT_EFAULT(pipe2, bad, 0);
    EXPECT_EFAULT(clock_gettime, CLOCK_MONOTONIC, bad);
    EXPECT_EFAULT(rt_sigaction, SIGUSR1, NULL, bad, 8);
    EXPECT_EFAULT(prlimit64, 0, RLIMIT_STACK, NULL, bad);
    EXPECT_EFAULT(readlinkat, AT_FDCWD, "/proc/self/exe", bad, 64);
    EXPECT_EFAULT(ioctl, ends[0], FIONREAD, bad);
}

int main(void) {
    char* none = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* readonly = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    poller = epoll_create1(0);
    CHECK(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], "pending", 7) == 7, "pipe failed");
    as_input("inaccessible page", none);
    as_input("low address", (void*)64);
    as_input("high address", (void*)-8192L);
    as_output("inaccessible page", none);
    as_output("read-only page", readonly);
    as_output("high address", (void*)-8192L);
    CHECK(readonly[0] == 0, "the read-only page was written");
    return verdict();
}
