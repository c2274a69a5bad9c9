/* Plain loads and stores work at any alignment, also across two separate mappings,
 * and raise SIGSEGV if any byte of the access is inaccessible. */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

#ifdef __riscv
#define PICK(riscv, arm, x86) riscv
#elif defined(__aarch64__)
#define PICK(riscv, arm, x86) arm
#else
#define PICK(riscv, arm, x86) x86
#endif
#define ACCESSORS(size, get, put)                            \
    static int64_t load##size(void* p) {                     \
        int64_t v;                                           \
        __asm__ volatile(get : "=r"(v) : "r"(p) : "memory"); \
        return v;                                            \
    }                                                        \
    static void store##size(void* p, int64_t v) { __asm__ volatile(put ::"r"(v), "r"(p) : "memory"); }
ACCESSORS(2, PICK("lh %0, 0(%1)", "ldrsh %0, [%1]", "movswq (%1), %0"),
          PICK("sh %0, 0(%1)", "strh %w0, [%1]", "mov %w0, (%1)"))
ACCESSORS(4, PICK("lw %0, 0(%1)", "ldrsw %0, [%1]", "movslq (%1), %0"),
          PICK("sw %0, 0(%1)", "str %w0, [%1]", "mov %k0, (%1)"))
ACCESSORS(8, PICK("ld %0, 0(%1)", "ldr %0, [%1]", "mov (%1), %0"),
          PICK("sd %0, 0(%1)", "str %0, [%1]", "mov %0, (%1)"))

static const struct {
    int size;
    int64_t (*load)(void*);
    void (*store)(void*, int64_t);
} widths[] = {{2, load2, store2}, {4, load4, store4}, {8, load8, store8}};
static sigjmp_buf recover;

static void on_fault(int sig) { siglongjmp(recover, sig); }

static int faults(int w, void* p, int store) {
    if (sigsetjmp(recover, 1)) return 1;
    store ? widths[w].store(p, 0) : (void)widths[w].load(p);
    return 0;
}

int main(void) {
    const int64_t pattern = 0xf8e7d6c5b4a39281;
    int fd = fileno(tmpfile());
    uint8_t* edge = (uint8_t*)mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096;
    CHECK(ftruncate(fd, 4096) == 0, "cannot size a temporary file");
    mmap(edge, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0);
    for (int w = 0; w < 3; w++)
        for (int offset = -12, size = widths[w].size; offset <= 4; offset++) {
            uint8_t want[32] = {0};
            memset(edge - 16, 0, 32);
            memcpy(want + 16 + offset, &pattern, size);
            widths[w].store(edge + offset, pattern);
            CHECK(!memcmp(edge - 16, want, 32), "%d-byte store at %d wrote the wrong bytes", size, offset);
            int64_t got = widths[w].load(edge + offset);
            CHECK(got == (size == 2   ? (int16_t)pattern
                          : size == 4 ? (int32_t)pattern
                                      : pattern),
                  "%d-byte load at %d gave %#lx", size, offset, got);
        }

    signal(SIGSEGV, on_fault);
    mprotect(edge, 4096, PROT_NONE);
    for (int w = 0; w < 3; w++)
        for (int offset = -9, size = widths[w].size; offset < 0; offset++)
            for (int store = 0; store < 2; store++)
                CHECK(faults(w, edge + offset, store) == (offset + size > 0), "%d-byte %s at %d: wrong fault behaviour",
                      size, store ? "store" : "load", offset);
    return verdict();
}
