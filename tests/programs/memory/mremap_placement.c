/* MAP_FIXED_NOREPLACE never replaces a mapping. mremap grows in place only into free space,
 * keeps contents when it moves, and frees what it leaves behind. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, ANON = MAP_PRIVATE | MAP_ANONYMOUS };

static int mapped(char* page) { return msync(page, PAGE, MS_ASYNC) == 0; }

static void expect_error(const char* what, void* got, int want) {
    CHECK(got == MAP_FAILED && errno == want, "%s: %p, errno %d, want errno %d", what, got, errno, want);
}

int main(void) {
    /* Pages 0-1 hold data, 2-3 are a hole, 4-15 are a neighbour. */
    char *base = mmap(NULL, 16 * PAGE, RW, ANON, -1, 0), *got;
    memset(base, 'a', 2 * PAGE);
    base[4 * PAGE] = 'n';
    munmap(base + 2 * PAGE, 2 * PAGE);

    expect_error("NOREPLACE on a mapping", mmap(base, PAGE, RW, ANON | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);
    expect_error("NOREPLACE partly on a mapping",
                 mmap(base + 3 * PAGE, 2 * PAGE, RW, ANON | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);
    got = mmap(base + 2 * PAGE, 2 * PAGE, RW, ANON | MAP_FIXED_NOREPLACE, -1, 0);
    CHECK(got == base + 2 * PAGE, "NOREPLACE in a hole: %p, want %p", got, base + 2 * PAGE);
    munmap(base + 2 * PAGE, 2 * PAGE);
    CHECK(mprotect(base, 5 * PAGE, RW) == -1 && errno == ENOMEM, "mprotect across a hole did not give ENOMEM");

    expect_error("growing into the neighbour", mremap(base, 2 * PAGE, 5 * PAGE, 0), ENOMEM);
    expect_error("remapping a hole", mremap(base + 2 * PAGE, PAGE, 2 * PAGE, MREMAP_MAYMOVE), EFAULT);
    got = mremap(base, 2 * PAGE, 3 * PAGE, 0);
    CHECK(got == base && base[2 * PAGE] == 0, "growing into the hole: %p, want %p", got, base);
    got = mremap(base, 3 * PAGE, PAGE, 0);
    CHECK(got == base && mapped(base) && !mapped(base + PAGE), "shrinking left the wrong pages");

    char* moved = mremap(base, PAGE, 64 * PAGE, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) {
        printf("moving failed with errno %d\n", errno);
        return 1;
    }
    CHECK(moved != base && !mapped(base), "the old page is still mapped after a move");
    CHECK(moved[PAGE - 1] == 'a' && moved[PAGE] == 0 && moved[64 * PAGE - 1] == 0, "moved contents are wrong");
    got = mremap(moved, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, base + 8 * PAGE);
    CHECK(got == base + 8 * PAGE && *got == 'a' && !mapped(moved), "MREMAP_FIXED: %p", got);
    CHECK(base[4 * PAGE] == 'n', "the neighbour was overwritten");
    return verdict();
}
