/* When one code file is unmapped and another is mapped at the same address, as on unloading and
 * loading a library, calls and direct jumps from surviving code reach the new code. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

static int make_library(int value) {
    char image[PAGE] = {0};
    int fd = memfd_create("library", 0);
    emit_function(image, value);
    CHECK(write(fd, image, PAGE) == PAGE, "cannot write a library");
    return fd;
}

int main(void) {
#ifdef __riscv
    uint32_t jump_one_page[] = {0x0000106f};
#elif defined(__aarch64__)
    uint32_t jump_one_page[] = {0x14000400};
#else
    uint8_t jump_one_page[] = {0xe9, 0xfb, 0x0f, 0, 0};
#endif
    char* stub = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* slot = stub + PAGE;
    memcpy(stub, jump_one_page, sizeof jump_one_page);
    mprotect(stub, PAGE, RX);
    __builtin___clear_cache(stub, stub + 8);

    int libraries[] = {make_library(100), make_library(101), make_library(102)};
    for (int round = 0; round < 60 && !failures; round++) {
        int want = 100 + round % 3;
        if (round % 2) munmap(slot, PAGE);
        CHECK(mmap(slot, PAGE, RX, MAP_PRIVATE | MAP_FIXED, libraries[round % 3], 0) == slot, "mmap failed");
        for (int i = 0; i < 3000 && !failures; i++) {
            int direct = ((int (*)(void))slot)(), through_stub = ((int (*)(void))stub)();
            CHECK(direct == want && through_stub == want, "load %d: %d by call, %d by jump, want %d", round, direct,
                  through_stub, want);
        }
    }
    return verdict();
}
