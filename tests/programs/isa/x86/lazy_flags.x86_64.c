/* After any two instructions, all sixteen conditions agree with RFLAGS, and neither depends on whether an indirect jump
 * came in between. A translator works the flags out one way within a block, and another way across blocks. */
#include <stdint.h>
#include <stdlib.h>

#include "check.h"

enum { STATUS_FLAGS = 0x8d5, VARIANTS = 3 };

struct sequence {
    const char* text;
    /* Stores the conditions and returns RFLAGS. */
    uint64_t (*variants[VARIANTS])(uint8_t* conditions, uint64_t si, uint64_t dx, uint64_t cx);
};
extern const struct sequence sequences[], sequences_end[];

// clang-format off
__asm__(
    ".intel_syntax noprefix\n"
    ".macro variant first, second, cut\n"
    "  .section .data.rel.ro.sequences; .quad 1f; .text\n"
    "1:mov rax, rcx; add rdx, rcx; \\first\n"
    "  .if \\cut == 1; lea r8, [rip + 2f]; jmp r8; .endif\n"
    "2:\\second\n"
    "  .if \\cut == 2; lea r8, [rip + 3f]; jmp r8; .endif\n"
    "3:.set n, 0\n"
    "  .irp code, o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g; set\\code [rdi + n]; .set n, n + 1; .endr\n"
    "  pushf; pop rax; ret\n"
    ".endm\n"
    ".macro sequence first, second\n"
    "  .section .rodata; 1: .asciz \"\\first; \\second\"\n"
    "  .section .data.rel.ro.sequences; .quad 1b\n"
    "  .irp cut, 0, 1, 2; variant \"\\first\", \"\\second\", \\cut; .endr\n"
    ".endm\n"
    /* Alone, and before each instruction that keeps some of the flags. */
    ".macro producer first\n"
    "  .irp second, nop, \"inc edx\", \"dec dl\", \"ror rdx, 1\", \"bt edx, ecx\", \"shl edx, cl\", \"adc dx, si\"\n"
    "    sequence \"\\first\", \"\\second\"\n"
    "  .endr\n"
    ".endm\n"
    ".macro producers a, b\n"
    "  .irp op, add, sub, adc, sbb, cmp, and, test\n"
    "    producer \"\\op \\a, \\b\"; sequence nop, \"\\op \\a, \\a\"; sequence nop, \"\\op \\a, -128\"\n"
    "  .endr\n"
    "  .irp op, inc, dec, neg, mul, imul; producer \"\\op \\a\"; .endr\n"
    "  .irp op, shl, shr, sar, rol, ror, rcl, rcr\n"
    "    producer \"\\op \\a, 1\"; sequence nop, \"\\op \\a, 7\"; sequence nop, \"\\op \\a, cl\"\n"
    "  .endr\n"
    "  producer \"xor \\a, \\a\"; sequence stc, \"adc \\a, \\b\"; sequence stc, \"sbb \\a, \\b\"\n"
    ".endm\n"
    ".section .data.rel.ro.sequences, \"aw\"; .balign 8; sequences:\n"
    "producers sil, dl; producers si, dx; producers esi, edx; producers rsi, rdx\n"
    ".irp first, cmc, \"btc rsi, rdx\", \"shld esi, edx, cl\", \"bsf esi, edx\", \"cmp rsi, 0x12345\"\n"
    "  producer \"\\first\"\n"
    ".endr\n"
    ".section .data.rel.ro.sequences; sequences_end:\n"
    ".text; .att_syntax");
// clang-format on

static int holds(unsigned code, uint64_t flags) {
    const int carry = flags & 1, parity = flags >> 2 & 1, zero = flags >> 6 & 1, sign = flags >> 7 & 1;
    const int overflow = flags >> 11 & 1, less = sign != overflow;
    const int conditions[] = {overflow, carry, zero, carry | zero, sign, parity, less, less | zero};
    return conditions[code / 2] ^ (code & 1);
}

static uint64_t next_operand(void) {
    static const uint64_t edges[] = {0, 0, 0, 0x80, 0x8000, 1UL << 31, 1UL << 63, 1UL << 32};
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;
    return seed >> 62 == 0 ? seed * seed : edges[seed >> 50 & 7] + (seed >> 40) % 3 - 1;
}

static void check(const struct sequence* sequence, uint64_t si, uint64_t dx, uint64_t cx) {
    uint64_t flags[VARIANTS];
    for (int cut = 0; cut < VARIANTS; cut++) {
        uint8_t conditions[16];
        flags[cut] = sequence->variants[cut](conditions, si, dx - cx, cx) & STATUS_FLAGS;
        CHECK(flags[cut] == flags[0], "%s (%lx, %lx, %lx): flags %lx with cut %d, else %lx", sequence->text, si, dx, cx,
              flags[cut], cut, flags[0]);
        for (unsigned code = 0; code < 16; code++) {
            CHECK(conditions[code] == holds(code, flags[cut]), "%s (%lx, %lx, %lx): condition %u is wrong with cut %d",
                  sequence->text, si, dx, cx, code, cut);
        }
    }
}

int main(int argc, char** argv) {
    const int rounds = argc > 1 ? atoi(argv[1]) : 12;
    EXPECT(sequences_end - sequences > 600);
    for (const struct sequence* sequence = sequences; sequence < sequences_end; sequence++) {
        for (int round = 0; round < rounds && failures < 20; round++) {
            const uint64_t si = next_operand(), dx = next_operand();
            check(sequence, si, dx, next_operand());
        }
    }
    return verdict();
}
