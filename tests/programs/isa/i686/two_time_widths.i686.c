/* The calls with 32-bit and 64-bit times agree, write no more than their own layouts, take null timeouts, ignore the
 * padding beside the nanoseconds, and reach past 2038. */
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>

#include "check.h"


struct wide { int64_t seconds; int32_t nanoseconds, padding; };

int main(void)
{
    int32_t narrow[3] = { 0, 0, 77 }, word = 1;
    struct wide now = { -1, -1, -1 }, brief = { 0, 1000000, 0x55555555 };
    REQUIRE(syscall(SYS_clock_gettime, CLOCK_REALTIME, narrow) == 0, "clock_gettime");
    REQUIRE(syscall(SYS_clock_gettime64, CLOCK_REALTIME, &now) == 0, "clock_gettime64");
    CHECK(narrow[2] == 77 && (uint32_t)(now.seconds - narrow[0]) < 3 && now.padding == 0, "the two clocks disagree");
    CHECK(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL) == -1 && errno == EAGAIN, "futex without a timeout failed");
    CHECK(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 1, (int32_t[]){ 0, 1000000, -1, -1 }) == -1 && errno == ETIMEDOUT,
          "futex with a narrow timeout gave '%s'", strerror(errno));
    CHECK(syscall(SYS_futex_time64, &word, FUTEX_WAIT_PRIVATE, 1, &brief) == -1 && errno == ETIMEDOUT,
          "futex_time64 gave '%s'", strerror(errno));
    CHECK(syscall(SYS_futex, &word, FUTEX_CMP_REQUEUE_PRIVATE, 1, 5, narrow, 1) == 0, "a count was taken for a timeout");
    CHECK(syscall(SYS_clock_nanosleep_time64, CLOCK_MONOTONIC, 0, &brief, NULL) == 0, "clock_nanosleep_time64 failed");

    struct wide late[2] = { { 5000000000, 0, -1 }, { 4000000000, 0, -1 } };
    struct statx status;
    int file = syscall(SYS_memfd_create, "file", 0);
    REQUIRE(syscall(SYS_utimensat_time64, file, NULL, late, 0) == 0, "utimensat_time64");
    REQUIRE(statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &status) == 0, "statx");
    CHECK(status.stx_atime.tv_sec == 5000000000 && status.stx_mtime.tv_sec == 4000000000, "a late file time was cut");

    struct { struct timex clock; int guard; } query = { .guard = 77 };
    REQUIRE(syscall(SYS_adjtimex, &query.clock) >= 0, "reading the clock's state");
    CHECK(query.guard == 77 && (uint32_t)(query.clock.time.tv_sec - narrow[0]) < 5 && query.clock.tick > 0, "struct timex is wrong");
    return verdict();
}
