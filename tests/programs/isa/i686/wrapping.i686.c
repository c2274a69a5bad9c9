/* Addresses wrap at 4 GiB, and a program can use nearly all of them. */
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "check.h"

static void* volatile fault_address;

static void skip_load(int signal, siginfo_t* info, void* context) {
    fault_address = info->si_addr;
    ((ucontext_t*)context)->uc_mcontext.gregs[REG_EIP] += 3;
}

int main(void) {
    static int table[4] = {10, 11, 12, 13};
    int value = 0;
    __asm__ volatile("mov (%1,%2,4), %0" : "=r"(value) : "r"(table + 3), "r"(-2) : "memory");
    EXPECT_EQUAL(value, 11);
    __asm__ volatile("mov 0x7ffffff0(%1), %0" : "=r"(value) : "r"((unsigned)table - 0x7ffffff0) : "memory");
    EXPECT_EQUAL(value, 10);

    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = skip_load, .sa_flags = SA_SIGINFO}, NULL);
    __asm__ volatile("mov 0x30(%%eax), %%eax" : "=a"(value) : "a"(-0x10) : "memory");
    EXPECT_EQUAL(fault_address, 0x20);
    __asm__ volatile("mov -0x30(%%eax), %%eax" : "=a"(value) : "a"(0x10) : "memory");
    EXPECT_EQUAL(fault_address, -0x20);

    int mebibytes = 0;
    while (mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED) mebibytes++;
    CHECK(mebibytes > 3900, "only %d MiB could be mapped", mebibytes);
    return verdict();
}
