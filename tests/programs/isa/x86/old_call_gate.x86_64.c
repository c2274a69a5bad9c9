/* A 64-bit program can make 32-bit system calls with int 0x80: the numbers are the old ones, and only the low halves of
 * the arguments count. Needs a kernel that runs 32-bit programs. */
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

static void fault(int sig) {
    printf("int 0x80 raised signal %d\n", sig);
    exit(1);
}

static long old_call(long number, long a, long b, long c) {
    asm volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c) : "r8", "r9", "r10", "r11", "memory");
    return number;
}

int main(void) {
    int ends[2];
    char got[4] = "", *low = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    signal(SIGSEGV, fault), signal(SIGILL, fault);
    REQUIRE(pipe(ends) == 0 && low != MAP_FAILED, "setting up");
    strcpy(low, "old");
    CHECK(old_call(20, 0, 0, 0) == getpid(), "call 20 is not getpid");
    CHECK(!failures && old_call(4, ends[1], (uintptr_t)low | 5UL << 40, 4) == 4 && read(ends[0], got, 4) == 4 &&
              !strcmp(got, "old"),
          "call 4 is not write, with 32-bit arguments");
    CHECK(!failures && old_call(6, 12345, 0, 0) == -EBADF, "call 6 is not close");
    /* The translator can see this number, which would be getpid in a 64-bit call. */
    long result;
    asm volatile("mov $39, %%eax; int $0x80" : "=a"(result) : "b"(0L), "c"(0L) : "r8", "r9", "r10", "r11", "memory");
    CHECK(result == -EFAULT, "call 39 is not mkdir");
    return verdict();
}
