/* A handler finds the vector state in a record after the floating-point registers. All of that state is back
 * afterwards, whatever the handler did. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "isa/riscv64/vectors.h"

struct record {
    uint32_t magic, size;
    unsigned long start, length, type, control, bytes;
    unsigned char* registers;
};
static struct record seen;
static unsigned char before[8 * 8192], after[8 * 8192];
static unsigned long bytes;
static volatile int matches;

static void handler(int sig, siginfo_t* info, void* context) {
    mcontext_t* machine = &((ucontext_t*)context)->uc_mcontext;
    (void)sig, (void)info;
    memcpy(&seen, (char*)(machine + 1) - 8, sizeof seen);
    matches =
        seen.magic == 0x53465457 && seen.bytes == bytes && !memcmp(seen.registers + 24 * bytes, before, 8 * bytes);
    asm volatile(V("vsetvli t0, zero, e8, m8, ta, ma\n vmv.v.i v24, 0\n csrwi vcsr, 0") : : : "t0");
    machine->__gregs[REG_PC] += 4;
}

int main(void) {
    unsigned long length, type, control;
    asm volatile(V("csrr %0, vlenb") : "=r"(bytes));
    for (unsigned i = 0; i < sizeof before; i++) before[i] = i * 7 + i / 256;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
    asm volatile(
        V("vl8re8.v v24, (%3)\n vsetivli zero, 3, e16, m2, tu, ma\n csrwi vcsr, 5\n .4byte 0x00100073\n" /* ebreak */
          "csrr %0, vl\n csrr %1, vtype\n csrr %2, vcsr\n vs8r.v v24, (%4)")
        : "=&r"(length), "=&r"(type), "=&r"(control)
        : "r"(before), "r"(after)
        : "memory");
    CHECK(length == 3 && type == 0x89 && control == 5, "afterwards: vl %lu, vtype %#lx, vcsr %lu", length, type,
          control);
    CHECK(!memcmp(before, after, 8 * bytes), "the registers were not restored");
    CHECK(
        matches && seen.size >= sizeof seen + 32 * bytes && seen.length == 3 && seen.type == 0x89 && seen.control == 5,
        "the frame's record has magic %#x, size %u, vl %lu", seen.magic, seen.size, seen.length);
    return verdict();
}
