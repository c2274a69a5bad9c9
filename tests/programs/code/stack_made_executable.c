/* One mprotect with PROT_GROWSDOWN, as the dynamic loader makes, lets code run on the whole stack, also where it grows
 * later. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"
#include "generated_code.h"

static sigjmp_buf escape;
static void fault(int sig) { siglongjmp(escape, sig); }

static __attribute__((noinline)) int call_at_depth(int pages, int value) {
    char room[4096] __attribute__((aligned(16)));
    emit_function(room, value);
    flush_function(room);
    int result = pages ? call_at_depth(pages - 1, value) : call_function(room);
    __asm__ volatile("" : : "r"(room) : "memory");
    return result;
}

static int try(int pages, int value) { return sigsetjmp(escape, 1) ? -1 : call_at_depth(pages, value); }

int main(int argc, char** argv) {
    signal(SIGSEGV, fault);
    void* top = (void*)((uintptr_t)argv & -4096);
    EXPECT(mprotect(top, 4096, RW | PROT_GROWSDOWN) == 0);
    CHECK(try(2, 1) == -1, "the stack was executable too soon");
    EXPECT(mprotect(top, 4096, RWX | PROT_GROWSDOWN) == 0);
    for (int value = 2; value < 8; value++) {
        CHECK(try(2, value) == value, "code %d does not run near the top", value);
        CHECK(try(500, value) == value, "code %d does not run where the stack has grown", value);
    }
    return verdict();
}
