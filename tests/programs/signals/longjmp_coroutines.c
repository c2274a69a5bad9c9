/* Calls need not pair with returns: longjmp may abandon millions of frames, swapcontext may
 * interleave several stacks, and recursion is limited only by the size of the stack. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <ucontext.h>

#include "check.h"

static jmp_buf top;
static ucontext_t scheduler, tasks[3];
static char stacks[3][1 << 16];
static long totals[3];
static int running;

/* Recurses to the given depth, runs the action there, and returns the depth. */
__attribute__((noipa)) static long dive(long depth, void (*action)(void)) {
    if (depth == 0) {
        action();
        return 0;
    }
    long below = dive(depth - 1, action);
    __asm__ volatile("" : "+r"(below));
    return below + 1;
}

static void nothing(void) {}
static void bail_out(void) { longjmp(top, 1); }
static void yield(void) { swapcontext(&tasks[running], &scheduler); }
static void* deep(void* unused) { return (void*)dive(1000000, nothing); }

static void task(int id) {
    for (int i = 0; i < 2000; i++) totals[id] += dive(5 + 20 * id, yield);
}

int main(void) {
    static volatile long landed;
    if (setjmp(top)) landed++;
    if (landed < 100000) dive(40, bail_out);
    CHECK(landed == 100000, "landed %ld times", landed);

    for (int id = 0; id < 3; id++) {
        getcontext(&tasks[id]);
        tasks[id].uc_stack = (stack_t){.ss_sp = stacks[id], .ss_size = sizeof stacks[id]};
        tasks[id].uc_link = &scheduler;
        makecontext(&tasks[id], (void (*)(void))task, 1, id);
    }
    for (int turn = 0; turn < 3 * 2001; turn++) swapcontext(&scheduler, &tasks[running = turn % 3]);
    for (int id = 0; id < 3; id++)
        CHECK(totals[id] == 2000 * (5 + 20 * id), "task %d counted %ld frames", id, totals[id]);

    pthread_attr_t attributes;
    pthread_t thread;
    void* depth = NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 20);
    if (pthread_create(&thread, &attributes, deep, NULL) == 0) pthread_join(thread, &depth);
    CHECK((long)depth == 1000000, "deep recursion returned %ld", (long)depth);
    return verdict();
}
