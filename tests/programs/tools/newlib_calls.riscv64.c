/* Makes the calls of newlib's libgloss, with its numbers and flags, in the current folder. Needs --abi newlib. */
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#include "check.h"

enum { OPEN = 1024, LINK = 1025, UNLINK = 1026, MKDIR = 1030, ACCESS = 1033, STAT = 1038, LSTAT = 1039, TIME = 1062 };
enum { WRITE_ONLY = 1, APPEND = 0x8, CREATE = 0x200, TRUNCATE = 0x400, EXCLUSIVE = 0x800, CURRENT_FOLDER = -2 };

static long size_after_writing(int flags) {
    struct stat status = {0};
    EXPECT_EQUAL(write(syscall(OPEN, "file", WRITE_ONLY | flags, 0600), "abc", 3), 3);
    EXPECT_EQUAL(syscall(STAT, "file", &status), 0);
    return status.st_size;
}

int main(void) {
    struct stat status;
    EXPECT_ERROR(syscall(ACCESS, "file", F_OK), ENOENT);
    EXPECT_EQUAL(size_after_writing(CREATE | EXCLUSIVE), 3);
    EXPECT_EQUAL(size_after_writing(APPEND), 6);
    EXPECT_EQUAL(size_after_writing(0), 6);
    EXPECT_EQUAL(size_after_writing(TRUNCATE), 3);
    EXPECT_ERROR(syscall(SYS_openat, CURRENT_FOLDER, "file", CREATE | EXCLUSIVE, 0600), EEXIST);
    EXPECT_EQUAL(syscall(LINK, "file", "twin"), 0);
    EXPECT(syscall(LSTAT, "twin", &status) == 0 && status.st_nlink == 2 && status.st_mode == (S_IFREG | 0600));
    EXPECT(syscall(UNLINK, "file") == 0 && syscall(ACCESS, "twin", R_OK) == 0);
    EXPECT(syscall(MKDIR, "file", 0700) == 0 && syscall(STAT, "file", &status) == 0 && S_ISDIR(status.st_mode));
    long stored = 0, now = syscall(TIME, &stored);
    EXPECT(now == stored && now > 1000000000 && now <= time(NULL));
    return verdict();
}
