/* Descriptors made with modify_ldt work for data through es, and for 16-bit code. An access past a segment's limit faults. */
#include <asm/ldt.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check.h"


#define SELECTOR(entry) ((entry) << 3 | 7)
static sigjmp_buf escape;
static void fault(int sig) { siglongjmp(escape, sig); }

int main(void)
{
    /* mov ax, 0x1234; inc ax; a far return with 32-bit operands */
    static const unsigned char code[] = { 0xb8, 0x34, 0x12, 0x40, 0x66, 0xcb };
    static unsigned table[8] = { 1, 2, 3, 4, 5 };
    char *page = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page + 16, code, sizeof code);
    struct user_desc data = { 1, (uintptr_t)table, 15, .seg_32bit = 1, .useable = 1 };
    struct user_desc text = { 2, (uintptr_t)page, 4095, .contents = MODIFY_LDT_CONTENTS_CODE, .useable = 1 };
    REQUIRE(syscall(SYS_modify_ldt, 1, &data, sizeof data) == 0, "modify_ldt of data");
    REQUIRE(syscall(SYS_modify_ldt, 1, &text, sizeof text) == 0, "modify_ldt of 16-bit code");
    unsigned offset = 8, value = 0xabcd0000;
    asm volatile("push %%es\n mov %1, %%es\n stosl\n pop %%es" : "+D"(offset) : "r"(SELECTOR(1)), "a"(33) : "memory");
    CHECK(table[2] == 33 && offset == 12, "stos did not use the segment's base");
    const struct { uint32_t offset; uint16_t selector; } target = { 16, SELECTOR(2) };
    asm volatile("lcall *%1" : "+a"(value) : "m"(target) : "cc", "memory");
    CHECK(value == 0xabcd1235, "16-bit code gave %#x", value);
    signal(SIGSEGV, fault);
    if (!sigsetjmp(escape, 1)) {
        asm volatile("mov %1, %%fs\n mov %%fs:13, %0" : "=r"(value) : "r"(SELECTOR(1)) : "memory");
        CHECK(0, "a load across the limit did not fault");
    }
    return verdict();
}
