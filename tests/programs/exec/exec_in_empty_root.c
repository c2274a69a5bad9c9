/* A program can enter new user, mount and process namespaces, change root to a folder that holds only a copy of itself
 * and a /proc link that leads in a circle, and there run that copy twice over. Needs user namespaces. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "own_copy.h"

int main(int argc, char** argv) {
    char folder[] = "/tmp/exec_in_empty_root.XXXXXX";
    if (argc == 2) return execl("/copy", "copy", "third", "time", NULL);
    if (argc == 3) return getpid() == 1 && access("/dev", F_OK) == -1 ? 42 : 2;
    if (!mkdtemp(folder) || chdir(folder) != 0) err(1, "%s", folder);
    EXPECT_EQUAL(symlink("/proc", "proc"), 0);
    copy_self("copy", 0755);
    pid_t child = fork();
    if (child == 0) {
        EXPECT(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID) == 0);
        EXPECT(chroot(".") == 0);
        if ((child = fork()) == 0) _exit(execl("/copy", "copy", "second", NULL));
        _exit(status_of(child) >> 8);
    }
    int status = status_of(child);
    CHECK(status == 42 << 8, "the status is %#x", status);
    unlink("copy"), unlink("proc"), rmdir(folder);
    return verdict();
}
