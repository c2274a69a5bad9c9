/* MAP_32BIT honours a free hint, and otherwise stays below 2 GiB. */
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#include "check.h"

static char* map(uintptr_t hint, size_t size) {
    return mmap((void*)hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_32BIT, -1,
                0);
}

int main(void) {
    char* first = map(0x58000000, 1 << 20);
    CHECK(first == (char*)0x58000000, "a free hint gave %p", first);
    const uintptr_t hints[] = {0x58000000, 0, 0x7ffff000, 0x123400000000};
    for (int i = 0; i < 4; i++) {
        char* place = map(hints[i], 1 << 20);
        CHECK(place != first && (uintptr_t)place <= 0x7ff00000, "hint %#lx gave %p", hints[i], place);
    }
    CHECK(map(0, 3UL << 30) == MAP_FAILED, "3 GiB fitted below 2 GiB");
    return verdict();
}
