// cbo.zero clears the block of the size that riscv_hwprobe gives. cbo.clean and cbo.flush only check their address.
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

enum { HWPROBE = 258, KEY_ZERO_BLOCK_SIZE = 6, INVAL = 0, CLEAN = 1, FLUSH = 2, ZERO = 4 };

static sigjmp_buf trapped;
static void* volatile address;

static void on_trap(int signal, siginfo_t* info, void* context) {
    address = info->si_addr;
    siglongjmp(trapped, signal);
}

#define SIGNAL_OF(operation, place)                                                                           \
    ({                                                                                                        \
        const int signal = sigsetjmp(trapped, 1);                                                             \
        if (!signal) __asm__ volatile(".insn i 15, 2, x0, %0, %1" : : "r"(place), "i"(operation) : "memory"); \
        signal;                                                                                               \
    })

int main(void) {
    static char page[4096] __attribute__((aligned(4096)));
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    long probe[2] = {KEY_ZERO_BLOCK_SIZE};
    EXPECT_EQUAL(syscall(HWPROBE, probe, 1, 0, NULL, 0), 0);
    const long size = probe[1];
    REQUIRE(size >= 16 && size <= 1024, "the size of a block");

    memset(page, 1, sizeof page);
    EXPECT_EQUAL(SIGNAL_OF(ZERO, page + size + 5), 0);
    EXPECT_EQUAL(SIGNAL_OF(CLEAN, page + 3) | SIGNAL_OF(FLUSH, page + 3), 0);
    for (long i = 0; i < 3 * size; i++) CHECK(page[i] == (i / size != 1), "byte %ld", i);
    EXPECT_EQUAL(SIGNAL_OF(INVAL, page), SIGILL);

    mprotect(page, sizeof page, PROT_READ);
    EXPECT(SIGNAL_OF(ZERO, page + 9) == SIGSEGV && address == page + 9);
    mprotect(page, sizeof page, PROT_NONE);
    EXPECT(SIGNAL_OF(FLUSH, page + 7) == SIGSEGV && address == page + 7);
    return verdict();
}
