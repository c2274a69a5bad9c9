/* A program can exec /proc/self/exe with any argv[0]. Arguments, environment, signal mask,
 * ignored signals and plain descriptors survive; handlers and close-on-exec descriptors do not. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static void handler(int sig) { (void)sig; }

static int second_stage(char** argv) {
    struct sigaction action;
    sigset_t mask;
    CHECK(!strcmp(argv[0], "-not a path"), "argv[0] is '%s'", argv[0]);
    CHECK(!strcmp(argv[1], "") && !strcmp(argv[2], "--help"), "arguments are '%s' '%s'", argv[1], argv[2]);
    CHECK(environ[0] && !strcmp(environ[0], "ONLY=one") && !environ[1], "the environment changed");
    CHECK(fcntl(40, F_GETFD) == 0, "a plain descriptor was closed");
    CHECK(fcntl(41, F_GETFD) == -1, "a close-on-exec descriptor is still open");
    sigprocmask(SIG_BLOCK, NULL, &mask);
    CHECK(sigismember(&mask, SIGUSR1), "SIGUSR1 is no longer blocked");
    CHECK(sigismember(&mask, SIGSEGV), "SIGSEGV is no longer blocked");
    CHECK(!sigismember(&mask, SIGTERM), "SIGTERM became blocked");
    sigaction(SIGUSR2, NULL, &action);
    CHECK(action.sa_handler == SIG_IGN, "SIGUSR2 is no longer ignored");
    sigaction(SIGTERM, NULL, &action);
    CHECK(action.sa_handler == SIG_DFL, "the SIGTERM handler survived");
    return verdict();
}

int main(int argc, char** argv) {
    if (getenv("ONLY")) {
        CHECK(argc == 3, "argc is %d, want 3", argc);
        return failures ? 1 : second_stage(argv);
    }
    int ends[2];
    sigset_t mask;
    CHECK(pipe(ends) == 0, "pipe failed");
    dup2(ends[0], 40);
    dup3(ends[1], 41, O_CLOEXEC);
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR1);
    sigaddset(&mask, SIGSEGV);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    signal(SIGUSR2, SIG_IGN);
    signal(SIGTERM, handler);
    execve("/proc/self/exe", (char*[]){"-not a path", "", "--help", NULL}, (char*[]){"ONLY=one", NULL});
    printf("execve failed: %s\n", strerror(errno));
    return 1;
}
