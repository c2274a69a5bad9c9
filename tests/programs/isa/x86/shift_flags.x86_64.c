/* Shifts and rotates mask their count, leave all flags alone when it is zero, and otherwise set
 * the defined flags from the last bit moved. Rotates touch only CF and OF. */
#include <stdint.h>
#include <stdio.h>

#include "check.h"

enum { CF = 1, PF = 4, AF = 16, ZF = 64, SF = 128, OF = 2048, ALL = CF | PF | AF | ZF | SF | OF };
enum { SHL, SHR, SAR, ROL, ROR, RCL, RCR };
typedef uint64_t run_fn(uint64_t value, unsigned count, uint64_t* flags);

/* The flags are read after an indirect jump, away from the instruction that set them. */
#define DEFINE(op, size)                                                                                        \
    static uint64_t op##_##size(uint64_t value, unsigned count, uint64_t* flags) {                              \
        __asm__ volatile("lea -128(%%rsp), %%rsp\n lea 1f(%%rip), %%r8\n push %1\n popf\n" #op " %%cl, %" #size \
                         "0\n"                                                                                  \
                         "jmp *%%r8\n1: pushf\n pop %1\n lea 128(%%rsp), %%rsp"                                 \
                         : "+q"(value), "+r"(*flags)                                                            \
                         : "c"(count)                                                                           \
                         : "r8", "cc");                                                                         \
        return value;                                                                                           \
    }
#define ALL_SIZES(op) DEFINE(op, b) DEFINE(op, w) DEFINE(op, k) DEFINE(op, q)
ALL_SIZES(shl)
ALL_SIZES(shr) ALL_SIZES(sar) ALL_SIZES(rol) ALL_SIZES(ror) ALL_SIZES(rcl) ALL_SIZES(rcr)
#define ROW(op)                                 \
    {                                           \
        #op, { op##_b, op##_w, op##_k, op##_q } \
    }
    static const struct {
    const char* name;
    run_fn* run[4];
} ops[] = {ROW(shl), ROW(shr), ROW(sar), ROW(rol), ROW(ror), ROW(rcl), ROW(rcr)};

static void compare(int op, int size, uint64_t input, unsigned count, uint64_t before) {
    unsigned bits = 8 << size, steps = count & (bits == 64 ? 63 : 31), carry = before & CF;
    uint64_t top = 1UL << (bits - 1), mask = top | (top - 1), x = input & mask, want = before, defined = ALL;
    for (unsigned i = 0; i < steps; i++) {
        int left = op == SHL || op == ROL || op == RCL, out = left ? !!(x & top) : x & 1;
        int in = op == SAR ? !!(x & top) : op == ROL || op == ROR ? out : op >= RCL ? carry : 0;
        x = left ? (x << 1 & mask) | in : x >> 1 | (in ? top : 0);
        carry = out;
    }
    if (steps) {
        want = (before & ~(CF | OF)) | carry | ((x ^ input) & top ? OF : 0);
        if (steps > 1) defined &= ~OF;
        if (op <= SAR) {
            want = (want & (CF | OF)) | (x ? 0 : ZF) | (x & top ? SF : 0) | (__builtin_parity(x & 255) ? 0 : PF);
            defined &= ~(AF | (op != SAR && steps >= bits ? CF : 0));
        }
    }
    if (bits < 32) x |= input & ~mask;
    uint64_t flags = before, got = ops[op].run[size](input, count, &flags);
    if (failures < 10)
        CHECK(got == x && !((flags ^ want) & defined), "%s%u %#lx by %u: %#lx flags %#lx, want %#lx flags %#lx",
              ops[op].name, bits, input, count, got, flags & defined, x, want & defined);
}

int main(void) {
    static const uint64_t inputs[] = {0, 1, -1UL, 0x8000000080008080, 0x4000000040004040, 0xc3a5f00f96e1782d};
    for (int op = SHL; op <= RCR; op++)
        for (int size = 0; size < 4; size++)
            for (int i = 0; i < 6; i++)
                for (unsigned count = 0; count <= 66; count++) {
                    compare(op, size, inputs[i], count, 0);
                    compare(op, size, inputs[i], count, ALL);
                }
    return verdict();
}
