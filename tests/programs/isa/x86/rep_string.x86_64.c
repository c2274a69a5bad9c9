/* Repeated string instructions act one element at a time in the direction DF selects, even when
 * source and destination overlap, and leave RSI, RDI and RCX just past the last element. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "check.h"

struct regs {
    uint8_t *si, *di;
    uint64_t cx;
    uint8_t zero;
};

/* ZF is set beforehand; DF is set when down is nonzero. */
#define DEFINE(name, instruction)                                                                    \
    static void name(struct regs* r, long down, uint64_t ax) {                                       \
        __asm__ volatile("test %4, %4\n jz 1f\n std\n1: cmp %4, %4\n" instruction "\n cld\n setz %3" \
                         : "+S"(r->si), "+D"(r->di), "+c"(r->cx), "=q"(r->zero)                      \
                         : "r"(down), "a"(ax)                                                        \
                         : "memory", "cc");                                                          \
    }
DEFINE(movs1, "rep movsb")
DEFINE(movs2, "rep movsw") DEFINE(movs4, "rep movsl") DEFINE(movs8, "rep movsq") DEFINE(stos4, "rep stosl")
    DEFINE(scas, "repne scasb") DEFINE(cmps, "repe cmpsb")

        static uint8_t memory[8192],
    model[8192];

static void check_copy(int log_size, int down, int distance, int count) {
    static void (*const copies[])(struct regs*, long, uint64_t) = {movs1, movs2, movs4, movs8};
    int size = 1 << log_size, step = down ? -size : size;
    for (int i = 0; i < 8192; i++) memory[i] = model[i] = i * 7 + (i >> 8);
    for (int i = 0; i < count; i++) memmove(model + 4096 + distance + i * step, model + 4096 + i * step, size);
    struct regs r = {memory + 4096, memory + 4096 + distance, count};
    copies[log_size](&r, down, 0);
    CHECK(!memcmp(memory, model, 8192) && r.si == memory + 4096 + count * step && r.di == r.si + distance &&
              r.cx == 0 && r.zero,
          "movs: size %d, down %d, distance %d, count %d differs", size, down, distance, count);
}

int main(void) {
    static const int distances[] = {-65, -16, -3, -1, 0, 1, 3, 16, 65}, counts[] = {0, 1, 33, 400};
    for (int i = 0; i < 4 * 2 * 9 * 4 && failures < 10; i++)
        check_copy(i % 4, i / 4 % 2, distances[i / 8 % 9], counts[i / 72]);

    uint8_t text[] = "abcdefghijklmnop", other[] = "abcdeXghijklmnop";
    struct regs r = {text, other, 16};
    cmps(&r, 0, 0);
    CHECK(!r.zero && r.cx == 10 && r.si == text + 6 && r.di == other + 6, "cmps stopped with count %lu", r.cx);
    r = (struct regs){text + 5, other + 5, 0};
    cmps(&r, 0, 0);
    CHECK(r.zero && r.si == text + 5, "cmps with count 0 had an effect");
    r = (struct regs){NULL, text + 15, -1UL};
    scas(&r, 1, 'e');
    CHECK(r.zero && r.cx == -13UL && r.di == text + 3, "backward scas stopped with count %ld", r.cx);
    r = (struct regs){NULL, text + 9, 2};
    stos4(&r, 1, 0x34333231);
    CHECK(!strcmp((char*)text, "abcde12341234nop") && r.di == text + 1, "backward stos left %s", text);
    return verdict();
}
