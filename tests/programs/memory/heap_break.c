/* The heap ends at the page of the break: beyond it memory is free for other mappings, which then stop its growth.
 * It can grow far, and what it gave up comes back as zeros. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"

static char* move_break(char* to) { return (char*)syscall(SYS_brk, to); }

static char* claim(char* at) {
    return mmap(at, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    char *first = move_break(NULL), *base = (char*)(((uintptr_t)first + 4095) & -4096);
    EXPECT(move_break(base + 4097) == base + 4097);
    base[8191] = 1;
    CHECK(claim(base + 4096) == MAP_FAILED && errno == EEXIST, "the heap's last page is free");
    CHECK(claim(base + 8192) == base + 8192 && munmap(base + 8192, 4096) == 0, "the page after the heap is taken");
    CHECK(claim(base + 65536) == base + 65536, "a page well after the heap is taken");
    if (failures) return 1;
    base[65536] = 5;
    CHECK(move_break(base + 131072) == base + 4097 && base[65536] == 5, "the heap grew over another mapping");
    munmap(base + 65536, 4096);
    CHECK(move_break(base) == base && move_break(base + (256 << 20)) == base + (256 << 20),
          "the heap cannot grow by 256 MiB");
    CHECK(((volatile char*)base)[8191] == 0, "old contents came back");
    CHECK(move_break((char*)4096) == base + (256 << 20) && move_break(first) == first, "a wrong break was accepted");
    return verdict();
}
