// Updates that a host must make in parts still count once: locked ones in memory that processes share, and plain ones
// that span two pages and are repeated after a fault on the second.
#include <signal.h>
#include <stdint.h>

#include "check.h"
#include "generated_code.h"

enum { PROCESSES = 3, ROUNDS = 3000, TOTAL = PROCESSES * ROUNDS };
static const uint64_t one_in_each_half = 1UL << 32 | 1;

// All are in one cache line, as some kernels punish a split lock. `sum` spans a boundary of 16 bytes.
static struct __attribute__((packed, aligned(64))) {
    uint64_t pair[2];
    volatile uint32_t started;
    uint64_t gap, sum;
}* shared;

static void count(void) {
    __asm__ volatile("lock incl %0" : "+m"(shared->started));
    while (shared->started < PROCESSES) continue;
    for (int i = 0; i < ROUNDS; i++) {
        __asm__ volatile("lock add %1, %0" : "+m"(shared->sum) : "r"(one_in_each_half));
        __asm__ volatile("1: lea 1(%%rax), %%rbx; lea 2(%%rdx), %%rcx; lock cmpxchg16b %0; jnz 1b"
                         : "+m"(shared->pair)
                         :
                         : "rax", "rbx", "rcx", "rdx");
    }
}

static void among_processes(void) {
    pid_t children[PROCESSES];
    shared = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < PROCESSES; i++) {
        children[i] = fork();
        if (children[i] != 0) continue;
        count();
        _exit(0);
    }
    for (int i = 0; i < PROCESSES; i++) EXPECT_EQUAL(status_of(children[i]), 0);
    EXPECT_EQUAL(shared->sum, TOTAL * one_in_each_half);
    EXPECT_EQUAL(shared->pair[0], TOTAL);
    EXPECT_EQUAL(shared->pair[1], 2 * TOTAL);
}

static char* edge;
static char* volatile fault_address;
static volatile uint64_t before_edge;

static void allow_writing(int signal, siginfo_t* info, void* context) {
    fault_address = info->si_addr;
    before_edge = ((uint64_t*)edge)[-1];
    mprotect(edge - PAGE, 2 * PAGE, RW);
}

static void invert(char* at, int size) {
    if (size == 2) __asm__ volatile("notw (%0)" : : "r"(at) : "memory");
    if (size == 4) __asm__ volatile("notl (%0)" : : "r"(at) : "memory");
    if (size == 8) __asm__ volatile("notq (%0)" : : "r"(at) : "memory");
}

static void across_pages(int size, int in_first_page, int protects_both) {
    char *at = edge - in_first_page, wanted[16] = {0};
    memset(wanted + 8 - in_first_page, -1, size);
    memset(edge - 8, 0, 16);
    fault_address = NULL;
    mprotect(edge - protects_both * PAGE, (1 + protects_both) * PAGE, PROT_READ);
    invert(at, size);
    EXPECT_EQUAL(fault_address, protects_both ? at : edge);
    EXPECT_EQUAL(before_edge, 0);
    EXPECT(memcmp(edge - 8, wanted, 16) == 0);
}

int main(void) {
    among_processes();
    edge = map_anonymous(2 * PAGE, RW) + PAGE;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = allow_writing, .sa_flags = SA_SIGINFO}, NULL);
    for (int size = 2; size <= 8; size *= 2) {
        for (int part = 1; part < size; part++) {
            across_pages(size, part, 0);
            across_pages(size, part, 1);
        }
    }
    return verdict();
}
