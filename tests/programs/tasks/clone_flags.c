/* clone shares exactly what its flags name (memory, descriptors, umask) with a new process.
 * clone3 creates a child and reports its id. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "missing_calls.h"

static _Alignas(16) char stack[1 << 16];
static volatile int marker;

static int child(void* unused) {
    marker = 1;
    syscall(SYS_dup3, 1, 50, 0);
    syscall(SYS_umask, 077);
    return 9;
}

static void try_flags(const char* name, int flags) {
    int status = 0;
    marker = 0;
    close(50);
    umask(022);
    pid_t pid = clone(child, stack + sizeof stack, flags | SIGCHLD, NULL);
    CHECK(pid > 0, "%s: clone failed with errno %d", name, errno);
    if (pid <= 0) return;
    CHECK(waitpid(pid, &status, 0) == pid && status == 9 << 8, "%s: status %#x", name, status);
    int shared =
        (marker ? CLONE_VM : 0) | (fcntl(50, F_GETFD) == 0 ? CLONE_FILES : 0) | (umask(022) == 077 ? CLONE_FS : 0);
    CHECK(shared == flags, "%s: shared %#x, want %#x", name, shared, flags);
}

int main(void) {
    try_flags("no flags", 0);
    try_flags("CLONE_FILES", CLONE_FILES);
    try_flags("CLONE_FS", CLONE_FS);
    try_flags("CLONE_VM", CLONE_VM);
    CHECK(clone(child, stack + sizeof stack, CLONE_SIGHAND | SIGCHLD, NULL) == -1 && errno == EINVAL,
          "CLONE_SIGHAND without CLONE_VM was accepted");

    int reported = 0, status = 0;
    struct {
        uint64_t flags, pidfd, child_tid, parent_tid, exit_signal, stack, stack_size, tls;
    } args = {.flags = CLONE_PARENT_SETTID, .parent_tid = (uintptr_t)&reported, .exit_signal = SIGCHLD};
    long pid = syscall(SYS_clone3, &args, sizeof args);
    if (pid == 0) _exit(7);
    CHECK(pid > 0 || is_missing("clone3"), "clone3 failed with errno %d", errno);
    if (pid > 0)
        CHECK(waitpid(pid, &status, 0) == pid && status == 7 << 8 && reported == pid,
              "clone3: status %#x, reported id %d of %ld", status, reported, pid);
    return verdict();
}
