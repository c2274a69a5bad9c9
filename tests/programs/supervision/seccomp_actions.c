// Each of seccomp's actions, and its strict mode. trace_calls.c has the action for a tracer.
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "supervision/calls.h"

static siginfo_t caught;

static void supply_result(int signal, siginfo_t* info, void* context) {
    caught = *info;
    RESULT_IN(context) = 4321;
}

static void trap(void) {
    catch_with(SIGSYS, supply_result, 0);
    answer_call(0, SYS_getsid, SECCOMP_RET_TRAP | 77);
    answer_call(0, SYS_getsid, SECCOMP_RET_ERRNO | EDOM);
    EXPECT_EQUAL(syscall(SYS_getsid, 0), 4321);
    EXPECT(caught.si_code == 1 && caught.si_errno == 77 && caught.si_syscall == SYS_getsid &&
           caught.si_arch == OWN_ARCH);
    EXPECT(caught.si_call_addr != NULL);
}

static void ignored_trap(void) {
    signal(SIGSYS, SIG_IGN);
    answer_call(0, SYS_getsid, SECCOMP_RET_TRAP);
    syscall(SYS_getsid, 0);
}

static void* make_fatal_call(void* survived) {
    syscall(SYS_getsid, 0);
    *(int*)survived = 1;
    return NULL;
}

static void kill_from_thread(unsigned action) {
    pthread_t thread;
    int survived = 0;
    catch_with(SIGSYS, supply_result, 0);
    answer_call(0, SYS_getsid, action);
    pthread_create(&thread, NULL, make_fatal_call, &survived);
    pthread_join(thread, NULL);
    EXPECT(!survived);
}

static void kill_thread(void) { kill_from_thread(SECCOMP_RET_KILL_THREAD); }
static void kill_process(void) { kill_from_thread(SECCOMP_RET_KILL_PROCESS); }

static void others(void) {
    answer_call(0, SYS_getsid, SECCOMP_RET_TRACE);
    answer_call(0, SYS_getpgid, SECCOMP_RET_USER_NOTIF);
    answer_call(0, SYS_umask, SECCOMP_RET_LOG);
    EXPECT_ERROR(syscall(SYS_getsid, 0), ENOSYS);
    EXPECT_ERROR(syscall(SYS_getpgid, 0), ENOSYS);
    EXPECT(syscall(SYS_umask, 022) >= 0);
}

static int pipe_ends[2];

// A container's own filter rules this mode out.
static void strict(void) {
    if (prctl(PR_GET_SECCOMP) == SECCOMP_MODE_FILTER) EXPECT_ERROR(prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT), EINVAL);
    const int is_strict = prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT) == 0;
    EXPECT_EQUAL(write(pipe_ends[1], "x", 1), 1);
    if (!is_strict) raise(SIGKILL);
    syscall(SYS_getpid);
    syscall(SYS_exit, 1);
}

static struct seccomp_notif receive(int listener, pid_t child, int argument) {
    struct seccomp_notif request = {0};
    EXPECT_EQUAL(ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request), 0);
    EXPECT(request.pid == child && request.data.nr == SYS_getsid && request.data.arch == OWN_ARCH);
    EXPECT_EQUAL(request.data.args[0], argument);
    return request;
}

static void respond(int listener, struct seccomp_notif_resp response) {
    EXPECT_EQUAL(ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response), 0);
}

static void notification(void) {
    const long session = getsid(0);
    const int listener = answer_call(SECCOMP_FILTER_FLAG_NEW_LISTENER, SYS_getsid, SECCOMP_RET_USER_NOTIF);
    REQUIRE(listener >= 0, "making a listener");
    const pid_t child = fork();
    if (child == 0) {
        EXPECT_EQUAL(syscall(SYS_getsid, 11), 1234);
        EXPECT_ERROR(syscall(SYS_getsid, 22), EDOM);
        EXPECT_EQUAL(syscall(SYS_getsid, 0), session);
        _exit(failures);
    }
    respond(listener, (struct seccomp_notif_resp){receive(listener, child, 11).id, .val = 1234});
    respond(listener, (struct seccomp_notif_resp){receive(listener, child, 22).id, .error = -EDOM});
    respond(listener,
            (struct seccomp_notif_resp){receive(listener, child, 0).id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
    EXPECT_EQUAL(status_of(child), 0);
    close(listener);
    EXPECT_ERROR(syscall(SYS_getsid, 0), ENOSYS);
}

int main(void) {
    char byte;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    EXPECT_EQUAL(status_of_running(trap), 0);
    EXPECT_EQUAL(status_of_running(ignored_trap), SIGSYS);
    EXPECT_EQUAL(status_of_running(kill_thread), 0);
    EXPECT_EQUAL(status_of_running(kill_process), SIGSYS);
    EXPECT_EQUAL(status_of_running(others), 0);
    EXPECT_EQUAL(status_of_running(notification), 0);
    REQUIRE(pipe2(pipe_ends, O_NONBLOCK) == 0, "pipe2");
    EXPECT_EQUAL(status_of_running(strict), SIGKILL);
    EXPECT_EQUAL(read(pipe_ends[0], &byte, 1), 1);
    return verdict();
}
