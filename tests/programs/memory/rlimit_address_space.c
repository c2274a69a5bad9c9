/* RLIMIT_AS bounds the program's own mappings: requests beyond it fail with ENOMEM,
 * requests within it succeed, and the program keeps running at the limit. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "check.h"

#define MIB (1UL << 20)

static void* reserve(size_t size) { return mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

int main(void) {
    struct rlimit original, limit, now;
    getrlimit(RLIMIT_AS, &original);
    limit = (struct rlimit){256 * MIB, original.rlim_max};
    CHECK(setrlimit(RLIMIT_AS, &limit) == 0, "setrlimit failed with errno %d", errno);
    getrlimit(RLIMIT_AS, &now);
    CHECK(now.rlim_cur == limit.rlim_cur, "the limit reads back as %#lx", now.rlim_cur);

    CHECK(reserve(512 * MIB) == MAP_FAILED && errno == ENOMEM, "512 MiB fit under a 256 MiB limit");
    void* volatile block = malloc(300 * MIB);
    CHECK(block == NULL, "malloc of 300 MiB succeeded");

    void* chunks[32];
    int count = 0;
    while (count < 32 && (chunks[count] = reserve(16 * MIB)) != MAP_FAILED) count++;
    CHECK(count >= 12 && count <= 15, "%d chunks of 16 MiB fit, want 12 to 15", count);

    char text[64];
    snprintf(text, sizeof text, "%.3e", strtod("12345.678", NULL));
    CHECK(!strcmp(text, "1.235e+04"), "code first run at the limit produced %s", text);
    if (count > 0) {
        CHECK(mremap(chunks[0], 16 * MIB, 64 * MIB, MREMAP_MAYMOVE) == MAP_FAILED, "mremap grew past the limit");
        munmap(chunks[count - 1], 16 * MIB);
        CHECK(reserve(16 * MIB) != MAP_FAILED, "freed space could not be reused");
    }
    setrlimit(RLIMIT_AS, &original);
    CHECK(reserve(512 * MIB) != MAP_FAILED, "the limit still applies after being lifted");
    return verdict();
}
