/* A 64 GiB PROT_NONE reservation costs almost no memory and can be committed piecewise.
 * MADV_DONTNEED zeroes private anonymous pages, reverts private file pages, keeps shared ones. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE };

static long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(void) {
    size_t size = 64UL << 30, stride = 1UL << 30;
    long before = peak_kib();
    char* arena = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED) {
        printf("reservation failed with errno %d\n", errno);
        return 1;
    }
    for (char* island = arena; island < arena + size && !failures; island += stride) {
        CHECK(mprotect(island, 3 * PAGE, RW) == 0, "commit failed with errno %d", errno);
        memset(island, 0x5a, 3 * PAGE);
        CHECK(madvise(island + PAGE, PAGE, MADV_DONTNEED) == 0, "madvise failed with errno %d", errno);
        CHECK(island[PAGE] == 0 && island[2 * PAGE - 1] == 0, "a discarded page kept its data");
        CHECK(island[PAGE - 1] == 0x5a && island[2 * PAGE] == 0x5a, "a neighbouring page lost its data");
        mprotect(island, PAGE, PROT_NONE);
        madvise(island, PAGE, MADV_DONTNEED);
        mprotect(island, PAGE, RW);
        CHECK(island[0] == 0, "a page discarded while inaccessible kept its data");
    }
    CHECK(peak_kib() - before < 96 * 1024, "the reservation cost %ld KiB", peak_kib() - before);
    munmap(arena, size);
    CHECK(madvise(arena, PAGE, MADV_DONTNEED) == -1 && errno == ENOMEM, "madvise on a hole did not give ENOMEM");

    int fd = fileno(tmpfile());
    CHECK(write(fd, "file", 4) == 4, "cannot write a temporary file");
    char* private = mmap(NULL, PAGE, RW, MAP_PRIVATE, fd, 0);
    char* shared = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    private[0] = shared[0] = 'X';
    madvise(private, PAGE, MADV_DONTNEED);
    madvise(shared, PAGE, MADV_DONTNEED);
    CHECK(private[0] == 'f', "the private file page holds %#x, want 'f'", private[0]);
    CHECK(shared[0] == 'X', "the shared page holds %#x, want 'X'", shared[0]);
    return verdict();
}
