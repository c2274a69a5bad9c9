// A failed fork or clone gives -1, and kill takes that to mean every process that it may signal.
#pragma once

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static inline pid_t must_have_started(pid_t child) {
    if (child > 0) return child;
    perror("a child could not be started");
    exit(1);
}

static inline int kill_child(pid_t child, int signal) { return kill(must_have_started(child), signal); }
