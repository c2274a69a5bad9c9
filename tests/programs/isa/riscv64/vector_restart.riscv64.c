/* A load or store that faults part-way names the address, and finishes once the handler has opened the page.
 * One that starts with vstart set skips the elements before it, and clears vstart. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"
#include "isa/riscv64/vectors.h"

static char* second;
static char* volatile reported;

static void open_page(int sig, siginfo_t* info, void* context) {
    (void)sig, (void)context;
    reported = info->si_addr;
    mprotect(second, 4096, PROT_READ | PROT_WRITE);
}

int main(void) {
    char* area = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const uint64_t values[4] = {1, 2, 3, 4};
    uint64_t got[4], *across = (uint64_t*)(area + 4096) - 2;
    long start;
    second = area + 4096;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO}, NULL);

    asm volatile(V("vsetivli zero, 4, e64, m2, tu, mu\n vmv.v.i v2, 9\n csrwi vstart, 2\n vle64.v v2, (%1)\n"
                   "csrr %0, vstart\n vse64.v v2, (%2)")
                 : "=&r"(start)
                 : "r"(values), "r"(got)
                 : "memory");
    CHECK(start == 0 && got[0] == 9 && got[1] == 9 && got[2] == 3 && got[3] == 4, "a load from vstart 2 is wrong");

    mprotect(second, 4096, PROT_NONE);
    asm volatile(V("vsetivli zero, 4, e64, m2, tu, mu\n vle64.v v2, (%1)\n vse64.v v2, (%2)\n csrr %0, vstart")
                 : "=r"(start)
                 : "r"(values), "r"(across)
                 : "memory");
    CHECK(reported == second && start == 0 && !memcmp(across, values, 32), "a store was not resumed (fault at %p)",
          reported);

    /* The load overwrites its own indices, so starting again from the first element would go astray. */
    const uint64_t indices[4] = {8, 0, 24, 16};
    mprotect(second, 4096, PROT_NONE);
    asm volatile(V("vsetivli zero, 4, e64, m2, tu, mu\n vle64.v v2, (%0)\n vloxei64.v v2, (%1), v2\n vse64.v v2, (%2)")
                 :
                 : "r"(indices), "r"(across), "r"(got)
                 : "memory");
    CHECK(reported == second + 8, "an indexed load's fault is at %p, want %p", reported, second + 8);
    CHECK(got[0] == 2 && got[1] == 1 && got[2] == 4 && got[3] == 3, "an indexed load gave %#lx %#lx %#lx %#lx", got[0],
          got[1], got[2], got[3]);
    return verdict();
}
