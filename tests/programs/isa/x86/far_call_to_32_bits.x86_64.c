/* A 64-bit program can call 32-bit code through Linux's fixed selector, as Wine does. */
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"


static void fault(int sig)
{
    printf("the far call raised signal %d\n", sig);
    exit(1);
}

int main(void)
{
    /* inc eax, twice, which would be prefixes in 64-bit code; mov edx, cs; lret */
    static const unsigned char code[] = { 0x40, 0x40, 0x8c, 0xca, 0xcb };
    static char alternate[1 << 16];
    char *low = mmap(0, 8192, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    REQUIRE(low != MAP_FAILED && (uintptr_t)main >> 32 == 0, "finding low memory");
    sigaltstack(&(stack_t){ alternate, 0, sizeof alternate }, NULL);
    sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = fault, .sa_flags = SA_ONSTACK }, NULL);
    sigaction(SIGILL, &(struct sigaction){ .sa_handler = fault, .sa_flags = SA_ONSTACK }, NULL);
    memcpy(low, code, sizeof code);
    static struct { uint32_t offset; uint16_t selector; } target;
    static unsigned long saved;
    target.offset = (uintptr_t)low, target.selector = 0x23;
    unsigned count = 40, selector = 0;
    asm volatile("mov %%rsp, %2\n mov %4, %%rsp\n lcall *%3\n mov %2, %%rsp"
                 : "+a"(count), "+d"(selector), "+m"(saved) : "m"(target), "r"(low + 8192)
                 : "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "cc", "memory");
    CHECK(count == 42 && selector == 0x23, "the code gave %u with selector %#x", count, selector);
    return verdict();
}
