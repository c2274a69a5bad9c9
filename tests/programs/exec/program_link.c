// /proc/PID/exe stays with the program's file when that is renamed, replaced or only in memory, and other processes
// see the same.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "check.h"

static void expect_link(const char* link, const char* ending) {
    char name[4096] = "";
    const ssize_t start = readlink(link, name, sizeof name - 1) - strlen(ending);
    CHECK(start >= 0 && !strcmp(name + start, ending), "%s is %s, want ...%s", link, name, ending);
}

static void expect_everywhere(const char* ending) {
    expect_link("/proc/self/exe", ending);
    char link[64];
    sprintf(link, "/proc/%d/exe", getpid());
    const pid_t child = fork();
    if (child == 0) {
        expect_link(link, ending);
        _exit(failures);
    }
    EXPECT_EQUAL(status_of(child), 0);
}

static void copy_self_to(int file) {
    const int lowest = dup(1);
    close(lowest);
    const int self = open("/proc/self/exe", O_RDONLY);
    struct stat status;
    EXPECT_EQUAL(self, lowest);
    EXPECT(fstat(self, &status) == 0 && sendfile(file, self, NULL, 1 << 30) == status.st_size);
}

static void run_stage(const char* path, const char* stage) {
    if (!failures) execl(path, "program", stage, NULL);
    CHECK(0, "cannot go on to stage %s: %m", stage);
}

static void run_copy(void) {
    const int file = open("copy", O_WRONLY | O_CREAT, 0700);
    copy_self_to(file);
    close(file);
    run_stage("./copy", "named");
}

static void lose_name(void) {
    expect_everywhere("/copy");
    rename("copy", "renamed");
    expect_everywhere("/renamed");
    close(open("copy", O_WRONLY | O_CREAT, 0700));
    rename("copy", "renamed");
    expect_everywhere("/renamed (deleted)");
    run_stage("/proc/self/exe", "deleted");
}

static void move_to_memory(void) {
    const int file = memfd_create("nameless", MFD_CLOEXEC);
    copy_self_to(file);
    if (!failures) fexecve(file, (char*[]){"program", "in memory", NULL}, environ);
    CHECK(0, "fexecve: %m");
}

int main(int count, char** words) {
    if (count > 1) {
        if (!strcmp(words[1], "named")) lose_name();
        if (!strcmp(words[1], "deleted")) move_to_memory();
        if (!strcmp(words[1], "in memory")) {
            expect_everywhere("/memfd:nameless (deleted)");
            run_stage("/proc/self/exe", "last");
        }
        return failures;
    }
    char folder[] = "/tmp/link-XXXXXX";
    EXPECT(mkdtemp(folder) && chdir(folder) == 0);
    EXPECT_EQUAL(status_of_running(run_copy), 0);
    EXPECT(unlink("renamed") == 0 && rmdir(folder) == 0);
    return verdict();
}
