// Sanitizers claim most of the address space for themselves. These are the parts that ThreadSanitizer takes or
// protects, where Linux itself puts nothing.
#include <sys/mman.h>

#include "check.h"

static void claim(unsigned long start, unsigned long end) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    EXPECT_EQUAL(mmap((void*)start, end - start, PROT_NONE, flags, -1, 0), start);
}

int main(void) {
#ifdef __riscv
    // It tells the size of the address space by the stack. With 39 bits, this covers AddressSanitizer's shadow too.
    if ((unsigned long)__builtin_frame_address(0) >> 37 == 1) {
        claim(0x0200000000, 0x2aaaaaa000);
        claim(0x2c00000000, 0x3c00000000);
    }
    claim(0x050000000000, 0x555555554000);
#else
    claim(0x008000000000, 0x550000000000);
#endif
    claim(0x5a0000000000, 0x7a0000000000);
    return verdict();
}
