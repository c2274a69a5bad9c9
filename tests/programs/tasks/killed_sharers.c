// Processes that share their memory do not depend on each other: either may be killed or stopped at any moment.
// Usage: killed_sharers [CHILD_KILLS PARENT_KILLS | sharers KILLS]
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "check.h"
#include "generated_code.h"
#include "kill_child.h"

enum { STACK_SIZE = 64 << 10, PATIENCE_MS = 60000 };

static char stack[STACK_SIZE] __attribute__((aligned(16)));
static char* own_name;
static unsigned seed = 1;
static atomic_int has_started;

static void pause_up_to(unsigned microseconds) { usleep(rand_r(&seed) % microseconds); }

static int runs_new_code(char* page, unsigned value) {
    emit_function(page, value);
    flush_function(page);
    return call_function(page) == (int)value;
}

// Spends most of its time where a translator has work to do, on a few pages that it does not mind losing.
static int churn(void* area) {
    has_started = 1;
    for (unsigned round = 0;; round++) {
        char* page = (char*)area + round % 4 * PAGE;
        mmap(page, PAGE, RWX, ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0);
        if (!runs_new_code(page, round % 2000)) abort();
        mprotect(page, PAGE, round % 2 ? RX : PROT_NONE);
    }
}

static int spin(void* unused) {
    for (has_started = 1;;) continue;
}

static pid_t start_sharer(int (*body)(void*), void* argument, int waits) {
    has_started = 0;
    const pid_t child = clone(body, stack + STACK_SIZE, CLONE_VM | SIGCHLD, argument);
    while (child > 0 && waits && !has_started) sched_yield();
    return child;
}

static int mapping_count(void) {
    char path[32], text[4096];
    snprintf(path, sizeof path, "/proc/%d/maps", getppid());
    int lines = 0, file = open(path, O_RDONLY);
    for (ssize_t size; (size = read(file, text, sizeof text)) > 0;) {
        while (size-- > 0) lines += text[size] == '\n';
    }
    return lines;
}

// Another process sees a translator's own mappings too.
static void has_few_mappings(void) { EXPECT(mapping_count() < 1000); }

static void kill_sharers(int rounds) {
    char *area = map_anonymous(4 * PAGE, RW), *own = map_anonymous(PAGE, RWX);
    for (int round = 0; round < rounds && !failures; round++) {
        const pid_t child = start_sharer(round % 4 ? churn : spin, area, round % 8 != 1);
        if (round % 8 != 1) pause_up_to(500);
        kill_child(child, SIGKILL);
        // A zombie is as dead as a child that has been waited for.
        EXPECT(runs_new_code(own, round % 2000));
        EXPECT_EQUAL(status_of(child), SIGKILL);
        EXPECT_EQUAL(mmap(area, 4 * PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0), area);
        memset(area, 1, 4 * PAGE);
    }
    for (int round = 0; round < 400 && !failures; round++) {
        const pid_t child = start_sharer(spin, NULL, 0);
        kill_child(child, SIGKILL);
        EXPECT_EQUAL(status_of(child), SIGKILL);
    }
    EXPECT_EQUAL(status_of_running(has_few_mappings), 0);
}

static void stop_sharer(void) {
    char* own = map_anonymous(PAGE, RWX);
    const pid_t child = start_sharer(spin, NULL, 1);
    usleep(200000);  // By now a translator has nothing more to do for it.
    kill_child(child, SIGSTOP);
    waitpid(child, NULL, WUNTRACED);
    for (unsigned value = 0; value < 100; value++) EXPECT(runs_new_code(own, value));
    kill_child(child, SIGKILL);
    EXPECT_EQUAL(status_of(child), SIGKILL);
}

static atomic_int kills_left;
static pthread_mutex_t reaping = PTHREAD_MUTEX_INITIALIZER;

static void* kill_children(void* unused) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/children", getpid());
    prctl(PR_SET_TIMERSLACK, 1);
    while (kills_left > 0) {
        char text[32] = "";
        pause_up_to(1000);
        // A child that has not been waited for keeps its id.
        pthread_mutex_lock(&reaping);
        const int list = open(path, O_RDONLY);
        if (list < 0) abort();
        if (read(list, text, sizeof text - 1) > 0 && atoi(text) > 0 && kill(atoi(text), SIGKILL) == 0) kills_left--;
        close(list);
        pthread_mutex_unlock(&reaping);
    }
    return unused;
}

static pid_t spawn_self(void) {
    pid_t child = -1;
    posix_spawn(&child, own_name, NULL, NULL, (char*[]){own_name, "leave", NULL}, environ);
    return child;
}

static void kill_spawned_children(int rounds) {
    pthread_t killer;
    kills_left = rounds;
    pthread_create(&killer, NULL, kill_children, NULL);
    while (kills_left > 0) {
        const pid_t child = spawn_self();
        siginfo_t info;
        EXPECT_EQUAL(waitid(P_PID, child, &info, WEXITED | WNOWAIT), 0);
        pthread_mutex_lock(&reaping);
        const int status = status_of(child);
        CHECK(status == 0 || status == SIGKILL, "a spawned child ended with status %#x", status);
        pthread_mutex_unlock(&reaping);
    }
    pthread_join(killer, NULL);
}

static atomic_int newborn;

static int sleep_forever(void* unused) {
    for (;;) pause();
}

static void* kill_newborns(void* unused) {
    for (; kills_left > 0; kills_left--) {
        while (!newborn) sched_yield();
        for (volatile int delay = rand_r(&seed) % 2000; delay > 0; delay--) continue;
        kill_child(atomic_exchange(&newborn, 0), SIGKILL);
    }
    return unused;
}

// The parent waits in the kernel, and so meets no lock between the child's start and its end.
static void kill_starting_children(int rounds) {
    const int flags = CLONE_VM | CLONE_VFORK | CLONE_PARENT_SETTID | SIGCHLD;
    pthread_t killer;
    kills_left = rounds;
    pthread_create(&killer, NULL, kill_newborns, NULL);
    for (int round = 0; round < rounds; round++) {
        const pid_t child = must_have_started(clone(sleep_forever, stack + STACK_SIZE, flags, NULL, &newborn));
        EXPECT_EQUAL(status_of(child), SIGKILL);
    }
    pthread_join(killer, NULL);
}

static void* spawn_forever(void* unused) {
    for (;;) status_of(spawn_self());
}

static void* churn_forever(void* unused) { return churn(map_anonymous(4 * PAGE, RW)) ? unused : NULL; }

// The children hold a pipe open, which reaches its end only when all of them have ended by themselves.
static void kill_spawning_parents(int rounds) {
    for (int round = 0; round < rounds && !failures; round++) {
        int ends[2];
        char byte;
        EXPECT_EQUAL(pipe(ends), 0);
        const unsigned delay = rand_r(&seed) % 3000;
        const pid_t parent = fork();
        if (parent == 0) {
            pthread_t thread;
            setpgid(0, 0);
            pthread_create(&thread, NULL, churn_forever, NULL);
            pthread_create(&thread, NULL, spawn_forever, NULL);
            usleep(delay);
            if (round % 3 == 0) _exit(0);
            if (write(ends[1], "", 1) == 1) pause();
        }
        close(ends[1]);
        if (round % 3 != 0 && read(ends[0], &byte, 1) == 1) kill_child(parent, round % 3 == 1 ? SIGKILL : SIGTERM);
        const int has_ended = poll(&(struct pollfd){ends[0], POLLIN}, 1, PATIENCE_MS) == 1;
        CHECK(has_ended, "round %d: a spawned child hangs after its parent has ended", round);
        if (!has_ended) kill(-must_have_started(parent), SIGKILL);
        status_of(parent);
        close(ends[0]);
    }
}

static int waiting_pipe[2];

static void* map_then_write(void* unused) {
    usleep(50000);
    EXPECT(runs_new_code(map_anonymous(PAGE, RWX), 7));
    EXPECT_EQUAL(write(waiting_pipe[1], "", 1), 1);
    return unused;
}

static int read_byte(void* unused) { return read(waiting_pipe[0], &(char){0}, 1) != 1; }

// This child has a copy of the memory, but its parent waits for it, and it for the parent's other thread.
static void wait_without_sharing(void) {
    pthread_t thread;
    EXPECT_EQUAL(pipe(waiting_pipe), 0);
    pthread_create(&thread, NULL, map_then_write, NULL);
    EXPECT_EQUAL(status_of(clone(read_byte, stack + STACK_SIZE, CLONE_VFORK | SIGCHLD, NULL)), 0);
    pthread_join(thread, NULL);
}

int main(int count, char** words) {
    if (count == 2) return 0;
    if (count == 3 && !strcmp(words[1], "sharers")) {
        kill_sharers(atoi(words[2]));
        return verdict();
    }
    own_name = words[0];
    const int child_kills = count == 3 ? atoi(words[1]) : 100;
    stop_sharer();
    wait_without_sharing();
    kill_sharers(child_kills);
    kill_spawned_children(child_kills);
    kill_starting_children(4 * child_kills);
    kill_spawning_parents(count == 3 ? atoi(words[2]) : 30);
    return verdict();
}
