/* A program owns its whole descriptor table. After closing everything above 2, nothing else
 * is listed, numbering restarts at 3, and threads, fork and /proc/self/exe still work. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static void* echo(void* value) { return value; }

static void expect_clean(const char* how) {
    DIR* listing = opendir("/proc/self/fd");
    for (struct dirent* entry; listing && (entry = readdir(listing));) {
        int fd = atoi(entry->d_name);
        CHECK(fd <= 2 || fd == dirfd(listing), "%s: descriptor %d is listed", how, fd);
    }
    CHECK(listing && closedir(listing) == 0, "%s: cannot list descriptors", how);

    pthread_t thread;
    void* result = NULL;
    int status = -1;
    CHECK(!pthread_create(&thread, NULL, echo, &status) && !pthread_join(thread, &result) && result == &status,
          "%s: a thread did not run", how);
    pid_t pid = fork();
    if (pid == 0) _exit(fcntl(1, F_DUPFD, 3));
    CHECK(waitpid(pid, &status, 0) == pid && status == 3 << 8, "%s: child status %#x", how, status);

    char magic[4] = "";
    int exe = open("/proc/self/exe", O_RDONLY);
    CHECK(read(exe, magic, 4) == 4 && !memcmp(magic, "\177ELF", 4), "%s: cannot read /proc/self/exe", how);
    close(exe);
    for (int want = 3; want < 40; want++) {
        int fd = fcntl(1, F_DUPFD, 3);
        CHECK(fd == want, "%s: got descriptor %d, want %d", how, fd, want);
    }
}

int main(void) {
    dup2(1, 900);
    CHECK(syscall(SYS_close_range, 3, ~0U, 0) == 0, "close_range failed with errno %d", errno);
    expect_clean("close_range");
    for (int fd = 3; fd < 4096; fd++) {
        int closed = close(fd) == 0;
        CHECK(closed == (fd < 40), "close(%d) %s", fd, closed ? "succeeded" : "failed");
    }
    expect_clean("close loop");
    return verdict();
}
