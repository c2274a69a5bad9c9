// Reading /proc and executing a program work with few descriptors or none left, and with no room for files.
#include <fcntl.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "check.h"

static void limit(int resource, rlim_t value) { EXPECT(setrlimit(resource, &(struct rlimit){value, value}) == 0); }

static void read_views(void) {
    static char text[1 << 16];
    const char* views[][2] = {{"/proc/self/maps", "[stack]"}, {"/proc/self/status", "VmSize"}};
    for (int i = 0; i < 2; i++) {
        const int file = open(views[i][0], O_RDONLY);
        EXPECT_EQUAL(file, 3);
        size_t size = 0;
        for (ssize_t count; (count = read(file, text + size, sizeof text - 1 - size)) > 0;) size += count;
        text[size] = 0;
        EXPECT(strstr(text, views[i][1]));
        close(file);
    }
}

static void execute_self(void) {
    if (!failures) execl((char*)getauxval(AT_EXECFN), "self", "again", NULL);
    CHECK(0, "exec: %m");
}

static void with_last_descriptor(void) {
    limit(RLIMIT_NOFILE, 4);
    read_views();
}

static void with_few_descriptors(void) {
    limit(RLIMIT_NOFILE, 4);
    execute_self();
}

static void at_soft_limit(void) {
    EXPECT(setrlimit(RLIMIT_NOFILE, &(struct rlimit){8, 64}) == 0);
    while (dup(1) >= 0) continue;
    if (!failures) execl((char*)getauxval(AT_EXECFN), "self", "again", "full", NULL);
    CHECK(0, "exec: %m");
}

static void at_hard_limit(void) {
    limit(RLIMIT_NOFILE, 8);
    syscall(SYS_capset, (int[]){_LINUX_CAPABILITY_VERSION_3, 0}, (int[6]){0});  // Root could raise the limit.
    while (fcntl(1, F_DUPFD_CLOEXEC, 0) >= 0) continue;
    EXPECT_ERROR(execl("/no/such/program", "missing", NULL), ENOENT);
    EXPECT_EQUAL(fcntl(7, F_GETFD), FD_CLOEXEC);
    execute_self();
}

static void without_room_for_files(void) {
    limit(RLIMIT_FSIZE, 0);
    read_views();
    execute_self();
}

int main(int count, char** words) {
    if (count > 1) return dup(1) != (count > 2 ? -1 : 3);
    syscall(SYS_close_range, 3, ~0U, 0);
    EXPECT_EQUAL(status_of_running(with_last_descriptor), 0);
    EXPECT_EQUAL(status_of_running(with_few_descriptors), 0);
    EXPECT_EQUAL(status_of_running(at_soft_limit), 0);
    EXPECT_EQUAL(status_of_running(at_hard_limit), 0);
    EXPECT_EQUAL(status_of_running(without_room_for_files), 0);
    return verdict();
}
