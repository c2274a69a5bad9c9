/* execve returns the right error to its caller for each kind of file that cannot run. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "own_copy.h"

static void expect(const char* path, int error) {
    pid_t child = fork();
    if (child == 0) {
        execl(path, path, "again", NULL);
        _exit(128 + errno);
    }
    int status = status_of(child);
    CHECK(status == (128 + error) << 8, "%s: status %#x, want error %d", path, status, error);
    remove(path);
}

static void create(const char* path, const char* text) {
    int file = open(path, O_WRONLY | O_CREAT, 0700);
    EXPECT(write(file, text, strlen(text)) >= 0);
    close(file);
}

int main(int argc, char** argv) {
    char folder[] = "/tmp/exec_refusals.XXXXXX";
    if (argc > 1) return 0;
    if (!mkdtemp(folder) || chdir(folder) != 0) err(1, "%s", folder);
    mkdir("folder", 0700), expect("./folder", EACCES);
    mkfifo("fifo", 0700), expect("./fifo", EACCES);
    create("empty", ""), expect("./empty", ENOEXEC);
    create("text", "exit 0\n"), expect("./text", ENOEXEC);
    create("stub", "\177ELF\2\1\1"), expect("./stub", ENOEXEC);
    create("orphan", "#!./missing\n"), expect("./orphan", ENOENT);
    create("circle", "#!./circle\n"), expect("./circle", ELOOP);
    create("dot", "#!.\n"), expect("./dot", EACCES);
    copy_self("plain", 0600);
    expect("./plain/below", ENOTDIR), expect("./plain", EACCES);
    rmdir(folder);
    return verdict();
}
