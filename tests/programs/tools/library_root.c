// Checks the rule for changes under -L, with examples and then with random calls.
// Usage: library_root ROOT FOLDER SEED, where both the root and the host have FOLDER/f, holding "root" and "host".
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>

#include "check.h"

static const char* folder;
static int in_root, on_host;  // The two folders. Paths relative to these go to the kernel as they are.

static const char* absolute(const char* name) {
    static char paths[4][4096];
    static int turn;
    char* path = paths[turn++ % 4];
    sprintf(path, "%s/%s", folder, name);
    return path;
}

static int finish_writing(int file, const char* text) {
    if (file < 0) return -1;
    EXPECT(write(file, text, strlen(text)) > 0);
    return close(file);
}

static int put(int from, const char* path, const char* text) {
    return finish_writing(openat(from, path, O_WRONLY | O_CREAT | O_TRUNC, 0600), text);
}

static int holds(int from, const char* path, const char* text) {
    char found[32] = "";
    const int file = openat(from, path, O_RDONLY);
    const int is_same = read(file, found, sizeof found - 1) >= 0 && !strcmp(found, text);
    close(file);
    return is_same;
}

static int open_by_rules(const char* path, int flags, int rules) {
    return syscall(SYS_openat2, AT_FDCWD, path, &(struct open_how){.flags = flags, .resolve = rules}, 24);
}

static void check_names(void) {
    EXPECT_ERROR(unlink(absolute("f")), EBUSY);
    EXPECT_ERROR(rename(absolute("f"), absolute("f.bak")), EBUSY);
    EXPECT_ERROR(unlinkat(in_root, "f", 0), EBUSY);
    EXPECT_ERROR(rmdir(folder), EBUSY);
    EXPECT(put(AT_FDCWD, absolute("f"), "new") == 0 && holds(in_root, "f", "new"));
    EXPECT(put(AT_FDCWD, absolute("h"), "newer") == 0 && holds(on_host, "h", "newer"));
    EXPECT(rename(absolute("h"), absolute("f")) == 0 && holds(in_root, "f", "newer"));
    EXPECT(mkdirat(in_root, "own", 0700) == 0 && put(AT_FDCWD, absolute("own/a"), "a") == 0);
    EXPECT(rename(absolute("own/a"), absolute("own/b")) == 0 && holds(in_root, "own/b", "a"));
    EXPECT(unlink(absolute("own/b")) == 0);
}

static void check_links(void) {
    EXPECT(symlinkat(absolute("f"), in_root, "to_f") == 0 && symlinkat(absolute("h"), in_root, "to_h") == 0);
    EXPECT(symlinkat(absolute("loop"), in_root, "loop") == 0 && symlinkat(folder, in_root, "own/up") == 0);
    EXPECT(put(on_host, "h", "host") == 0 && put(on_host, "to_h", "host") == 0 && put(on_host, "loop", "host") == 0);
    EXPECT(put(AT_FDCWD, absolute("to_f"), "linked") == 0 && holds(in_root, "f", "linked"));
    EXPECT_ERROR(put(in_root, "to_f", "lost"), EROFS);
    EXPECT_ERROR(put(in_root, "own/up/f", "lost"), EROFS);
    EXPECT_ERROR(put(in_root, "to_h", "lost"), EROFS);
    EXPECT_ERROR(put(AT_FDCWD, absolute("to_h"), "lost"), EROFS);
    EXPECT_ERROR(truncate(absolute("to_h"), 0), EROFS);
    EXPECT_ERROR(chmod(absolute("to_h"), 0), EROFS);
    EXPECT_ERROR(put(AT_FDCWD, absolute("loop"), "lost"), ELOOP);
    EXPECT_ERROR(rmdir(absolute("own/up/")), ENOTDIR);
    EXPECT(symlinkat("made", in_root, "dangling") == 0 && put(AT_FDCWD, absolute("dangling"), "made") == 0);
    EXPECT(holds(in_root, "made", "made") && holds(AT_FDCWD, absolute("dangling"), "made"));

    EXPECT(finish_writing(open_by_rules(absolute("f"), O_WRONLY | O_TRUNC, RESOLVE_NO_SYMLINKS), "ruled") == 0);
    EXPECT(holds(in_root, "f", "ruled"));
    EXPECT_ERROR(open_by_rules(absolute("to_f"), O_RDONLY, RESOLVE_NO_SYMLINKS), ELOOP);
    EXPECT_ERROR(open_by_rules(absolute("f"), O_RDONLY, RESOLVE_BENEATH), EXDEV);
    EXPECT(holds(on_host, "f", "host") && holds(on_host, "h", "host") && holds(on_host, "to_h", "host"));
}

static void check_sockets(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int receiver = socket(AF_UNIX, SOCK_DGRAM, 0), sender = socket(AF_UNIX, SOCK_DGRAM, 0);
    strncpy(address.sun_path, absolute("own/s"), sizeof address.sun_path - 1);
    EXPECT(bind(receiver, &address, sizeof address) == 0 && faccessat(in_root, "own/s", F_OK, 0) == 0);
    const struct msghdr message = {&address, sizeof address, &(struct iovec){"x", 1}, 1};
    struct mmsghdr messages[] = {{message}, {message}};
    EXPECT_EQUAL(sendto(sender, "x", 1, 0, &address, sizeof address), 1);
    EXPECT_EQUAL(sendmsg(sender, &message, 0), 1);
    EXPECT(sendmmsg(sender, messages, 2, 0) == 2 && messages[1].msg_len == 1);
    EXPECT_EQUAL(connect(sender, &address, sizeof address), 0);
}

static const char* const names[] = {"a", "b", "c", "d", "own/a", "own/b", "both/a", "both/b"};
enum { name_count = sizeof names / sizeof *names };

struct File {
    long inode, size;  // 0 for none.
};

static struct File file_at(int from, const char* path, int flags) {
    struct stat status;
    return fstatat(from, path, &status, flags) ? (struct File){0} : (struct File){status.st_ino, status.st_size};
}

static const char* any_name(void) { return names[rand() % name_count]; }

static void scatter_files(void) {
    const int sides[] = {in_root, on_host};
    for (int i = 0; i < 2 * name_count; i++) {
        const int side = sides[i % 2], kind = rand() % 5;
        // Going through /proc gets round the refusals.
        char path[64];
        sprintf(path, "/proc/self/fd/%d/%s", side, names[i / 2]);
        unlink(path);
        if (kind < 2) put(AT_FDCWD, path, "old");
        if (kind == 2) (void)!symlink(rand() % 2 ? absolute(any_name()) : any_name(), path);
    }
}

static void check_random_call(void) {
    struct File before[2 * name_count];
    for (int i = 0; i < 2 * name_count; i++)
        before[i] = file_at(i % 2 ? on_host : in_root, names[i / 2], AT_SYMLINK_NOFOLLOW);
    const int index = rand() % name_count, is_relative = rand() % 3 == 0, action = rand() % 3;
    const int from = is_relative ? in_root : AT_FDCWD;
    const char* path = is_relative ? names[index] : absolute(names[index]);
    const char* other = absolute(any_name());
    const struct File shown = file_at(from, path, action == 0 ? 0 : AT_SYMLINK_NOFOLLOW);
    const struct File replaced = action == 2 ? file_at(AT_FDCWD, other, AT_SYMLINK_NOFOLLOW) : shown;
    const long absolute_inode = file_at(AT_FDCWD, absolute(names[index]), 0).inode;

    int result = 0;
    if (action == 0) result = finish_writing(openat(from, path, O_WRONLY | O_CREAT | O_APPEND, 0600), "+");
    if (action == 1) result = unlinkat(from, path, 0);
    if (action == 2) result = renameat(from, path, AT_FDCWD, other);

    for (int i = 0; i < 2 * name_count; i++) {
        const struct File now = file_at(i % 2 ? on_host : in_root, names[i / 2], AT_SYMLINK_NOFOLLOW);
        if (now.inode == before[i].inode && now.size == before[i].size) continue;
        const int was_shown = before[i].inode == shown.inode || before[i].inode == replaced.inode;
        CHECK(result == 0 && was_shown, "action %d on %s changed %s on side %d", action, path, names[i / 2], i % 2);
        const int is_hosts_by_roots_link = is_relative && i % 2 && action == 0 && before[i].inode != absolute_inode;
        CHECK(!is_hosts_by_roots_link, "writing %s in the root reached the host's %s", path, names[i / 2]);
    }
    if (result != 0) return;
    if (action == 0) CHECK(file_at(from, path, 0).size == shown.size + 1, "a read of %s misses a write", path);
    if (action == 2) EXPECT_EQUAL(file_at(AT_FDCWD, other, AT_SYMLINK_NOFOLLOW).inode, shown.inode);
    if (action == 1 || replaced.inode != shown.inode) {
        CHECK(!file_at(AT_FDCWD, absolute(names[index]), AT_SYMLINK_NOFOLLOW).inode, "removing %s uncovered a file",
              path);
    }
}

int main(int count, char** words) {
    char path[4096];
    if (count != 4) return 2;
    folder = words[2];
    sprintf(path, "%s%s", words[1], folder);
    in_root = open(path, O_PATH);
    sprintf(path, "/proc/self/root%s", folder);
    on_host = open(path, O_PATH);
    EXPECT(holds(in_root, "f", "root") && holds(on_host, "f", "host"));
    check_names();
    check_links();
    check_sockets();

    EXPECT(mkdirat(in_root, "both", 0700) == 0 && mkdirat(on_host, "both", 0700) == 0);
    srand(atoi(words[3]));
    for (int step = 0; step < 600; step++) {
        if (step % 10 == 0) scatter_files();
        check_random_call();
    }
    return verdict();
}
