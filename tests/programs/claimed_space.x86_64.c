// Sanitizers claim most of the address space for themselves. These are the parts that ThreadSanitizer takes or
// protects on x86-64, where Linux itself puts nothing.
#include <sys/mman.h>

#include "check.h"

static void claim(unsigned long start, unsigned long end) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    EXPECT_EQUAL(mmap((void*)start, end - start, PROT_NONE, flags, -1, 0), start);
}

int main(void) {
    claim(0x008000000000, 0x550000000000);
    claim(0x5a0000000000, 0x7a0000000000);
    return verdict();
}
