// Filters see the guest's numbers and arguments, are checked and run as BPF says, and outlast fork and exec.
#include <fcntl.h>
#include <pthread.h>
#include <string.h>

#include "supervision/calls.h"

#define REFUSE(error) ANSWER(SECCOMP_RET_ERRNO | (error))
#define ALLOW ANSWER(SECCOMP_RET_ALLOW)

static void expect_filters(void) {
    EXPECT_EQUAL(prctl(PR_GET_SECCOMP), SECCOMP_MODE_FILTER);
    EXPECT_ERROR(syscall(SYS_getpgid, 0), EDOM);
    EXPECT_ERROR(syscall(SYS_umask, 0123), ERANGE);
    EXPECT(syscall(SYS_umask, 022) >= 0);
}

static void execute_self(void) {
    expect_filters();
    execl("/proc/self/exe", "self", "again", NULL);
    failures++;
}

// Whatever its architecture, the shell must not get its way: either it cannot start, or it cannot write.
static void execute_shell(void) {
    EXPECT_EQUAL(INSTALL(0, LOAD(args[0]), UNLESS(1, 3), LOAD(args[2]), UNLESS(8, 1), REFUSE(EIO), ALLOW), 0);
    close(2);
    execl("/bin/sh", "sh", "-c", "! echo escaped", NULL);
    EXPECT_EQUAL(errno, EPERM);
}

static void inheritance(void) {
    EXPECT_EQUAL(answer_call(0, SYS_getpgid, SECCOMP_RET_ERRNO | EDOM), 0);
    struct sock_filter program[] = {LOAD(nr),        UNLESS(SYS_umask, 3), LOAD(args[0]),
                                    UNLESS(0123, 1), REFUSE(ERANGE),       ALLOW};
    EXPECT_EQUAL(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){6, program}), 0);
    expect_filters();
    EXPECT_EQUAL(status_of_running(execute_self), 0);
}

static void bad_programs(void) {
    EXPECT_ERROR(INSTALL(0, LOAD(nr)), EINVAL);
    EXPECT_ERROR(INSTALL(0, UNLESS(0, 1), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(0, BPF_STMT(BPF_LD | BPF_ABS, 64), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(0, BPF_STMT(BPF_LD | BPF_ABS, 2), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(0, BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(0, BPF_STMT(BPF_ALU | BPF_DIV, 0), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(0, BPF_STMT(BPF_ALU | BPF_LSH, 32), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(0, UNLESS(0, 1), BPF_STMT(BPF_ST, 3), BPF_STMT(BPF_LD | BPF_MEM, 3), ALLOW), EINVAL);
    EXPECT_ERROR(INSTALL(1U << 30, ALLOW), EINVAL);
    EXPECT_ERROR(install_filter(0, (struct sock_filter*)8, 1), EFAULT);
}

// The error is ((first * 3 + second) >> 1) ^ 5.
static void arithmetic(void) {
    EXPECT_EQUAL(
        INSTALL(0, LOAD(nr), UNLESS(SYS_getsid, 10), LOAD(args[1]), BPF_STMT(BPF_ST, 7), LOAD(args[0]),
                BPF_STMT(BPF_ALU | BPF_MUL, 3), BPF_STMT(BPF_LDX | BPF_MEM, 7), BPF_STMT(BPF_ALU | BPF_ADD | BPF_X, 0),
                BPF_STMT(BPF_ALU | BPF_RSH, 1), BPF_STMT(BPF_ALU | BPF_XOR, 5),
                BPF_STMT(BPF_ALU | BPF_OR, SECCOMP_RET_ERRNO), BPF_STMT(BPF_RET | BPF_A, 0), ALLOW),
        0);
    EXPECT_ERROR(syscall(SYS_getsid, 10, 4), 20);
}

static pthread_barrier_t barrier;

static void* call_later(void* own_filter) {
    if (own_filter) EXPECT_EQUAL(INSTALL(0, ALLOW), 0);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return (void*)(long)(syscall(SYS_getsid, 0) < 0 ? errno : 0);
}

static long error_in_thread(unsigned flags, void* own_filter, long* installed) {
    pthread_t thread;
    void* error;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, call_later, own_filter);
    pthread_barrier_wait(&barrier);
    *installed = answer_call(flags, SYS_getsid, SECCOMP_RET_ERRNO | (flags ? EDOM : ERANGE));
    pthread_barrier_wait(&barrier);
    pthread_join(thread, &error);
    return (long)error;
}

static void threads(void) {
    long installed;
    EXPECT_EQUAL(error_in_thread(SECCOMP_FILTER_FLAG_TSYNC, &installed, &installed), 0);
    EXPECT(installed > 0);
    EXPECT_EQUAL(error_in_thread(SECCOMP_FILTER_FLAG_TSYNC, NULL, &installed), EDOM);
    // The thread inherits the first filter, and does not get the second.
    EXPECT_EQUAL(error_in_thread(0, NULL, &installed), EDOM);
    EXPECT_ERROR(syscall(SYS_getsid, 0), ERANGE);
}

int main(int count, char** words) {
    if (count > 1 && strcmp(words[1], "again") == 0) {
        expect_filters();
        return failures;
    }
    void (*const parts[])(void) = {inheritance, execute_shell, bad_programs, arithmetic, threads};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) CHECK(status_of_running(parts[i]) == 0, "part %zu", i);
    return verdict();
}
