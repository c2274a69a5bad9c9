// A running program's file cannot be opened for writing or truncated, and a file that is open for writing cannot be
// run. The program's own locks on that file are its own business.
#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "check.h"
#include "kill_child.h"

enum { orders = 40, answers = 41 };

static int to_copy, from_copy;

// What the copy does: it answers each order, until there are no more.
static int obey(char* original) {
    for (char order = 0; write(answers, "x", 1) == 1 && read(orders, &order, 1) == 1;) {
        if (order == 'f' && fork() != 0) return 0;
        if (order == 'e') execl(original, "original", original, NULL);
        if (order == 'w' && (open("/proc/self/exe", O_WRONLY) != -1 || errno != ETXTBSY)) return 1;
    }
    return 0;
}

static void await_answer(void) { EXPECT_EQUAL(read(from_copy, &(char){0}, 1), 1); }

static void give_order(const char* order) {
    EXPECT_EQUAL(write(to_copy, order, 1), 1);
    await_answer();
}

static int write_copy(const char* name) {
    const int from = open("/proc/self/exe", O_RDONLY), to = open(name, O_WRONLY | O_CREAT | O_EXCL, 0700);
    EXPECT(sendfile(to, from, NULL, 1 << 30) > 0);
    close(from);
    return to;
}

// By its descriptor, if there is one.
static pid_t start_copy(int descriptor) {
    static char original[4096];
    char* words[] = {"copy", original, NULL};
    int down[2], up[2];
    EXPECT(readlink("/proc/self/exe", original, sizeof original - 1) > 0);
    EXPECT(pipe2(down, O_CLOEXEC) == 0 && pipe2(up, O_CLOEXEC) == 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(down[0], orders);
        dup2(up[1], answers);
        if (descriptor >= 0) fexecve(descriptor, words, environ);
        execv("copy", words);
        _exit(errno);
    }
    close(down[0]);
    close(up[1]);
    to_copy = down[1];
    from_copy = up[0];
    return child;
}

static int is_busy(void) {
    const int file = open("copy", O_WRONLY);
    if (file >= 0) close(file);
    return file == -1 && errno == ETXTBSY;
}

static void finish(pid_t child) {
    close(to_copy);
    EXPECT_EQUAL(status_of(child), 0);
    EXPECT(!is_busy());
}

static void every_way_to_write_fails(void) {
    const pid_t child = start_copy(-1);
    await_answer();
    const int flags[] = {O_WRONLY, O_RDWR, O_WRONLY | O_APPEND, O_WRONLY | O_CREAT | O_TRUNC, O_RDONLY | O_TRUNC};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) EXPECT_ERROR(open("copy", flags[i], 0700), ETXTBSY);
    EXPECT_ERROR(open("copy", O_WRONLY | O_CREAT | O_EXCL, 0700), EEXIST);
    EXPECT_ERROR(truncate("copy", 4096), ETXTBSY);
    const int rules[] = {0, RESOLVE_BENEATH, RESOLVE_IN_ROOT, RESOLVE_NO_SYMLINKS};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        struct open_how how = {.flags = O_WRONLY | O_TRUNC, .resolve = rules[i]};
        EXPECT_ERROR(syscall(SYS_openat2, AT_FDCWD, "copy", &how, sizeof how), ETXTBSY);
    }
    EXPECT(link("copy", "other") == 0 && symlink("copy", "link") == 0);
    EXPECT_ERROR(open("other", O_WRONLY), ETXTBSY);
    EXPECT_ERROR(open("link", O_WRONLY), ETXTBSY);
    EXPECT_ERROR(open("link", O_WRONLY | O_NOFOLLOW), ELOOP);
    EXPECT(unlink("other") == 0 && unlink("link") == 0);
    usleep(20000);  // So that even a coarse clock tells the change of mode from the last write.
    EXPECT(chmod("copy", 0600) == 0 && is_busy() && chmod("copy", 0700) == 0);
    give_order("w");
    finish(child);
}

static int lock_seen_by_others(int file, int command) {
    const pid_t child = fork();
    if (child == 0) {
        struct flock lock = {.l_type = F_WRLCK};
        _exit(fcntl(file, command, &lock) == 0 ? lock.l_type + 10 * lock.l_start : 255);
    }
    return WEXITSTATUS(status_of(child));
}

static void locks_are_undisturbed(void) {
    const pid_t child = start_copy(-1);
    await_answer();
    const int file = open("copy", O_RDONLY);
    EXPECT_EQUAL(lock_seen_by_others(file, F_GETLK), F_UNLCK);
    EXPECT_EQUAL(lock_seen_by_others(file, F_OFD_GETLK), F_UNLCK);
    EXPECT_EQUAL(flock(file, LOCK_EX | LOCK_NB), 0);
    EXPECT_EQUAL(fcntl(file, F_SETLK, &(struct flock){.l_type = F_RDLCK, .l_start = 7}), 0);
    EXPECT(is_busy());
    EXPECT_ERROR(truncate("copy", 0), ETXTBSY);
    EXPECT_EQUAL(lock_seen_by_others(file, F_GETLK), F_RDLCK + 70);
    EXPECT_EQUAL(fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK}), 0);
    close(file);
    EXPECT(is_busy());
    finish(child);
}

static void a_memory_file_can_be_locked(void) {
    const int original = open("copy", O_RDONLY), file = memfd_create("copy", MFD_CLOEXEC);
    EXPECT(sendfile(file, original, NULL, 1 << 30) > 0);
    const pid_t child = start_copy(file);
    await_answer();
    EXPECT_EQUAL(fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_start = 3}), 0);
    EXPECT_EQUAL(lock_seen_by_others(file, F_GETLK), F_WRLCK + 30);
    finish(child);
}

static void ends_with_the_last_process(void) {
    pid_t child = start_copy(-1);
    await_answer();
    give_order("f");
    EXPECT_EQUAL(status_of(child), 0);
    EXPECT(is_busy());
    give_order("e");
    EXPECT(!is_busy());
    close(to_copy);

    const int descriptor = open("copy", O_RDONLY);
    child = start_copy(descriptor);
    await_answer();
    EXPECT(is_busy());
    kill_child(child, SIGKILL);
    EXPECT_EQUAL(status_of(child), SIGKILL);
    EXPECT(!is_busy());
    close(descriptor);
}

static void starts_with_the_exec(void) {
    int down[2];
    pid_t child;
    posix_spawn_file_actions_t actions;
    EXPECT(pipe2(down, O_CLOEXEC) == 0);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, down[0], orders);
    posix_spawn_file_actions_addopen(&actions, answers, "/dev/null", O_WRONLY, 0);
    EXPECT_EQUAL(posix_spawn(&child, "copy", &actions, NULL, (char*[]){"copy", "", NULL}, environ), 0);
    EXPECT(is_busy());
    to_copy = down[1];
    finish(child);
}

int main(int count, char** words) {
    if (count > 1) return obey(words[1]);
    char folder[] = "/tmp/busy-XXXXXX";
    EXPECT(mkdtemp(folder) && chdir(folder) == 0);
    const int writer = write_copy("copy");
    EXPECT_EQUAL(status_of(start_copy(-1)), ETXTBSY << 8);
    // Mapping a file as code, as is done with a library, does not make it busy.
    const int reader = open("copy", O_RDONLY);
    close(writer);
    EXPECT(mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, reader, 0) != MAP_FAILED && !is_busy());

    every_way_to_write_fails();
    locks_are_undisturbed();
    a_memory_file_can_be_locked();
    ends_with_the_last_process();
    starts_with_the_exec();
    EXPECT(unlink("copy") == 0 && rmdir(folder) == 0);
    return verdict();
}
