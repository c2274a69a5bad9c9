// Shared by the guest programs. Each checks what Linux or its architecture guarantees, and prints "ok" if all holds.
#pragma once

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int failures;

#define CHECK(condition, ...)    \
    do {                         \
        if (!(condition)) {      \
            failures++;          \
            printf(__VA_ARGS__); \
            putchar('\n');       \
            fflush(stdout);      \
        }                        \
    } while (0)

// For what the rest of the program depends on.
#define REQUIRE(condition, what)                               \
    do {                                                       \
        CHECK(condition, "%s failed (errno %d)", what, errno); \
        if (failures) _exit(1);                                \
    } while (0)

#define EXPECT(condition) CHECK(condition, "line %d: not true: %s (errno %d)", __LINE__, #condition, errno)

#define EXPECT_EQUAL(actual, expected)                                                                       \
    do {                                                                                                     \
        long actual_ = (long)(actual), expected_ = (long)(expected);                                         \
        CHECK(actual_ == expected_, "line %d: %s is %#lx, want %#lx (errno %d)", __LINE__, #actual, actual_, \
              expected_, errno);                                                                             \
    } while (0)

#define EXPECT_ERROR(call, error)                                                                                     \
    do {                                                                                                              \
        long result_ = (long)(call);                                                                                  \
        CHECK(result_ == -1 && errno == (error), "line %d: %s gave %ld with errno %d, want " #error, __LINE__, #call, \
              result_, errno);                                                                                        \
    } while (0)

// The wait status of a child, without the flag for a core dump.
static inline int status_of(pid_t child) {
    int status = -1;
    while (waitpid(child, &status, __WALL) < 0 && errno == EINTR) continue;
    return status & ~WCOREFLAG;
}

// The wait status of a child that runs `body` and exits with its number of failures.
static inline int status_of_running(void (*body)(void)) {
    pid_t child = fork();
    if (child == 0) {
        failures = 0;
        body();
        _exit(failures);
    }
    return status_of(child);
}

static inline int verdict(void) {
    if (!failures) puts("ok");
    return failures != 0;
}
