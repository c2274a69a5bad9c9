/* When a file action or the exec itself fails, posix_spawn returns that error
 * to the caller and leaves no child process behind. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static void expect(const char* what, const char* path, posix_spawn_file_actions_t* actions, int want) {
    char* argv[] = {"child", "must-not-run", NULL};
    pid_t pid;
    int got = posix_spawn(&pid, path, actions, NULL, argv, environ);
    CHECK(got == want, "%s: posix_spawn returned %d, want %d", what, got, want);
    if (got == 0) waitpid(pid, NULL, 0);
}

int main(int argc, char** argv) {
    if (argc > 1) return 0;
    char file[] = "/tmp/spawn-XXXXXX", below[64];
    int fd = mkstemp(file);
    CHECK(fd >= 0 && write(fd, "plain text\n", 11) == 11, "cannot create a temporary file");
    close(fd);
    snprintf(below, sizeof below, "%s/x", file);

    expect("file without execute permission", file, NULL, EACCES);
    expect("file used as a directory", below, NULL, ENOTDIR);
    unlink(file);
    expect("missing file", file, NULL, ENOENT);

    posix_spawn_file_actions_t open_missing, dup_closed;
    posix_spawn_file_actions_init(&open_missing);
    posix_spawn_file_actions_addopen(&open_missing, 9, file, O_RDONLY, 0);
    expect("open action", "/proc/self/exe", &open_missing, ENOENT);
    close(77);
    posix_spawn_file_actions_init(&dup_closed);
    posix_spawn_file_actions_adddup2(&dup_closed, 77, 9);
    expect("dup2 action", "/proc/self/exe", &dup_closed, EBADF);

    CHECK(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "a child was left behind");
    return verdict();
}
