/* The kernel's own minimum decides which alternate stacks are accepted, a frame fits into what AT_MINSIGSTKSZ promises,
 * and a stack that disarms itself is disabled in the handler and back afterwards. */
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"

#ifdef __aarch64__
#define KERNEL_MINIMUM 5120
#else
#define KERNEL_MINIMUM 2048
#endif
#define AUTODISARM (1U << 31)

static char area[1 << 17] __attribute__((aligned(64)));
static volatile uintptr_t lowest;
static stack_t inside;

static void handler(int sig, siginfo_t* info, void* context) {
    lowest = (uintptr_t)info < (uintptr_t)context ? (uintptr_t)info : (uintptr_t)context;
    syscall(SYS_sigaltstack, NULL, &inside);
}

int main(void) {
    stack_t after;
    size_t promised = getauxval(AT_MINSIGSTKSZ);
    CHECK(promised != 0, "there is no AT_MINSIGSTKSZ");
    CHECK(syscall(SYS_sigaltstack, &(stack_t){area, 0, KERNEL_MINIMUM - 1}, NULL) == -1 && errno == ENOMEM,
          "a stack below the minimum was accepted");
    CHECK(syscall(SYS_sigaltstack, &(stack_t){area, 0, KERNEL_MINIMUM}, NULL) == 0,
          "a stack of the minimum was refused");
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    for (size_t size = 65536; size < 65536 + 64 && !failures; size += 16) {
        EXPECT(sigaltstack(&(stack_t){area, AUTODISARM, size}, NULL) == 0);
        raise(SIGUSR1);
        size_t used = (uintptr_t)area + size - lowest;
        CHECK(used <= promised, "a frame took %zu bytes, but %zu were promised", used, promised);
        CHECK(inside.ss_flags & SS_DISABLE, "the stack is armed in the handler");
        sigaltstack(NULL, &after);
        CHECK(after.ss_size == size && (unsigned)after.ss_flags == AUTODISARM, "the stack did not come back");
    }
    return verdict();
}
