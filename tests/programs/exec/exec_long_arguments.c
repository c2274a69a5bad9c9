/* Argument lists arrive whole up to 2048 bytes short of ARG_MAX, as do the longest single argument and
 * a hundred thousand short ones. Anything over a limit gives E2BIG to the caller. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static int run(int count, size_t length) {
    pid_t child = fork();
    if (child == 0) {
        char **words = calloc(count + 2, sizeof *words), *word = memset(calloc(1, length + 1), 'w', length), name[64];
        snprintf(name, sizeof name, "%d %zu", count, length);
        words[0] = name;
        for (int i = 1; i <= count; i++) words[i] = word;
        execve("/proc/self/exe", words, (char*[]){NULL});
        _exit(errno);
    }
    return status_of(child);
}

int main(int argc, char** argv) {
    if (argc > 1) {
        size_t length = atol(strchr(argv[0], ' '));
        for (int i = 1; i < argc; i++)
            if (strlen(argv[i]) != length || strspn(argv[i], "w") != length) return 200;
        return argc == atoi(argv[0]) + 1 ? 0 : 201;
    }
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = 8 << 20;
    EXPECT(setrlimit(RLIMIT_STACK, &stack) == 0);
    const int word = 256 - 1 - 8, fitting = ((2 << 20) - 2048) / 256;
    const struct {
        int count, length, error;
    } rows[] = {{100000, 1, 0}, {fitting, word, 0}, {fitting + 200, word, E2BIG}, {1, 131071, 0}, {1, 131072, E2BIG}};
    for (int i = 0; i < 5; i++) {
        int status = run(rows[i].count, rows[i].length);
        CHECK(status == rows[i].error << 8, "%d arguments of %d bytes: status %#x", rows[i].count, rows[i].length,
              status);
    }
    return verdict();
}
