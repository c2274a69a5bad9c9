/* Overflowing the main stack raises SIGSEGV on the alternate signal stack, repeatably.
 * While the handler runs there, sigaltstack reports SS_ONSTACK and refuses changes. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>

#include "check.h"

static char alternate[1 << 17];
static sigjmp_buf recover;
static volatile uintptr_t deepest, fault_address, handler_frame;
static volatile int reported_flags, change_errno, keep_going = 1;

static void on_overflow(int sig, siginfo_t* info, void* context) {
    stack_t now, other = {.ss_sp = alternate, .ss_size = sizeof alternate / 2};
    sigaltstack(NULL, &now);
    reported_flags = now.ss_flags;
    change_errno = sigaltstack(&other, NULL) ? errno : 0;
    handler_frame = (uintptr_t)&now;
    fault_address = (uintptr_t)info->si_addr;
    siglongjmp(recover, 1);
}

__attribute__((noinline)) static int descend(int depth) {
    volatile char frame[256];
    frame[0] = depth;
    deepest = (uintptr_t)frame;
    return keep_going ? descend(depth + 1) + frame[0] : 0;
}

int main(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    if (limit.rlim_cur > 8 << 20) {
        limit.rlim_cur = 8 << 20;
        setrlimit(RLIMIT_STACK, &limit);
    }
    sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
    struct sigaction action = {.sa_sigaction = on_overflow, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    for (volatile int round = 0; round < 3; round++) {
        stack_t after;
        handler_frame = 0;
        if (!sigsetjmp(recover, 1)) descend(0);
        CHECK(handler_frame - (uintptr_t)alternate < sizeof alternate, "handler ran at %#lx", handler_frame);
        CHECK(deepest - fault_address < 1024, "fault at %#lx, last frame %#lx", fault_address, deepest);
        CHECK(reported_flags == SS_ONSTACK, "flags in the handler: %d", reported_flags);
        CHECK(change_errno == EPERM, "changing the active stack gave errno %d", change_errno);
        sigaltstack(NULL, &after);
        CHECK(after.ss_flags == 0 && after.ss_size == sizeof alternate, "flags after leaving: %d", after.ss_flags);
    }
    return verdict();
}
