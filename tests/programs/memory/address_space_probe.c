/* A runtime can find the size of the address space by probing, and gets other places for hints that cannot be met.
 * Calls on addresses beyond the end fail with ENOMEM. */
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#include "check.h"

static char* map(uintptr_t at, size_t size, int flags) {
    return mmap((void*)at, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

int main(void) {
    int usable = 0, refused = 0;
    unsigned char resident;
    for (unsigned bit = 30; bit < 55; bit++) {
        uintptr_t at = (uintptr_t)1 << bit;
        char* place = map(at, 4096, MAP_FIXED_NOREPLACE);
        if (place == MAP_FAILED && errno != EEXIST) {
            refused++;
            CHECK(errno == ENOMEM, "bit %u: error %d", bit, errno);
            CHECK(mincore((void*)at, 1, &resident) == -1 && errno == ENOMEM, "bit %u: mincore gave error %d", bit,
                  errno);
            CHECK(msync((void*)at, 1, MS_ASYNC) == -1 && errno == ENOMEM, "bit %u: msync gave error %d", bit, errno);
        } else if (place != MAP_FAILED) {
            usable++;
            CHECK(place == (char*)at && !refused, "bit %u gave %p after %d refusals", bit, place, refused);
            *place = 1;
        }
        char* other = map(at, 64 << 20, 0);
        CHECK(other != MAP_FAILED && other != (char*)at, "bit %u: a hint that cannot be met gave %p", bit, other);
        if (other != MAP_FAILED) other[(64 << 20) - 1] = 1, munmap(other, 64 << 20);
    }
    CHECK(usable >= 7, "only %d probes succeeded", usable);
    return verdict();
}
