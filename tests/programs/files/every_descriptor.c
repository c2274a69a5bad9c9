// Every descriptor below the limit is the program's: it gets them in order, and can ask for any by number.
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "check.h"

enum { most = 2500 };

static void expect_only_standard_ones(void) {
    for (int number = 3; number <= most; number++) {
        char link[64], target[8];
        sprintf(link, "/proc/self/fd/%d", number);
        EXPECT_ERROR(fcntl(number, F_GETFD), EBADF);
        EXPECT_ERROR(write(number, "", 0), EBADF);
        EXPECT_ERROR(readlink(link, target, sizeof target), ENOENT);
    }
    DIR* listing = opendir("/proc/self/fdinfo");
    for (struct dirent* entry; (entry = readdir(listing));) EXPECT(atoi(entry->d_name) <= 3);
    closedir(listing);
}

int main(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    const int count = limit.rlim_cur < most ? limit.rlim_cur : most;
    syscall(SYS_close_range, 3, ~0U, 0);
    expect_only_standard_ones();
    for (int number = 3; number < count; number++) EXPECT_EQUAL(dup(1), number);
    syscall(SYS_close_range, 3, ~0U, 0);
    for (int number = 3; number < count; number++) {
        EXPECT_EQUAL(number % 2 ? dup2(1, number) : fcntl(1, F_DUPFD, number), number);
        EXPECT_EQUAL(close(number), 0);
    }
    expect_only_standard_ones();
    close(2);
    return verdict();
}
