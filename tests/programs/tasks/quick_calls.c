// The calls that need not leave translated code: their results in a hot loop, in a child, and written over code.
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#include "check.h"
#include "generated_code.h"

static long long nanoseconds(struct timespec time) { return time.tv_sec * 1000000000LL + time.tv_nsec; }

// syscall() hides the number from the translator, so it takes the long way.
static void compare_identities(void) {
    const long process = syscall(SYS_getpid), parent = syscall(SYS_getppid), user = syscall(SYS_geteuid);
    int wrong = 0;
    for (int i = 0; i < 8000; i++) {
        wrong += getpid() != process || gettid() != process || getppid() != parent || (long)geteuid() != user;
    }
    EXPECT_EQUAL(wrong, 0);
}

static void compare_clocks(void) {
    int wrong = 0;
    for (int i = 0; i < 8000; i++) {
        struct timespec before, now, after;
        struct timeval day;
        syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &before);
        wrong += clock_gettime(CLOCK_MONOTONIC, &now) != 0 || gettimeofday(&day, NULL) != 0;
        syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &after);
        wrong += nanoseconds(now) < nanoseconds(before) || nanoseconds(now) > nanoseconds(after);
        wrong += day.tv_usec >= 1000000 || time(NULL) < day.tv_sec - 1;
        wrong += clock_gettime(99, &now) != -1 || errno != EINVAL;
    }
    EXPECT_EQUAL(wrong, 0);
}

// The translator has made the page read-only.
static void read_clock_beside_code(void) {
    char* page = map_anonymous(PAGE, RWX);
    emit_function(page, 5);
    flush_function(page);
    EXPECT_EQUAL(call_function(page), 5);
    struct timespec* now = (struct timespec*)(page + 64);
    EXPECT_EQUAL(clock_gettime(CLOCK_REALTIME, now), 0);
    EXPECT(now->tv_sec > 0);
    EXPECT_EQUAL(call_function(page), 5);
}

int main(void) {
    compare_identities();
    compare_clocks();
    read_clock_beside_code();
    const pid_t child = fork();
    if (child == 0) {
        compare_identities();
        _exit(failures);
    }
    EXPECT_EQUAL(status_of(child), 0);
    return verdict();
}
