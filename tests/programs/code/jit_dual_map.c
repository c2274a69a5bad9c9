/* Rewritten code takes effect after the architecture's instruction-cache flush, whether it was
 * written in place, between mprotect calls, or through a second mapping of the same memory. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

static int sync_and_call(char* code) {
    __builtin___clear_cache(code, code + 8);
    return ((int (*)(void))code)();
}

static void rewrite(const char* how, char* write_view, char* run_view, int flip) {
    for (int version = 1; version <= 200; version++) {
        int slot = version % 4 * 64;
        if (flip) mprotect(write_view, PAGE, RW);
        emit_function(write_view + slot, version);
        if (flip) mprotect(write_view, PAGE, RX);
        int got = sync_and_call(run_view + slot);
        for (int i = 0; i < 500 && got == version; i++) got = ((int (*)(void))(run_view + slot))();
        CHECK(got == version, "%s: ran version %d, want %d", how, got, version);
        if (got != version) return;
    }
}

int main(void) {
    char* open_page = mmap(NULL, PAGE, RW | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* flipped = mmap(NULL, PAGE, RW, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    rewrite("in place", open_page, open_page, 0);
    rewrite("mprotect", flipped, flipped, 1);

    int fd = memfd_create("code", 0);
    CHECK(ftruncate(fd, PAGE) == 0, "cannot size the shared memory");
    rewrite("second mapping", mmap(NULL, PAGE, RW, MAP_SHARED, fd, 0), mmap(NULL, PAGE, RX, MAP_SHARED, fd, 0), 0);
    return verdict();
}
