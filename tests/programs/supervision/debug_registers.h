// x86's debug registers, and the older requests that name a register by its place in `struct user`.
#pragma once

#include <sys/user.h>

#include "supervision/tracer.h"

#define DEBUG_REGISTER(number) offsetof(struct user, u_debugreg[number])

static volatile int written, read_from, neighbour;

static __attribute__((noipa)) int target(void) { return 9; }

static int touch_all(void) {
    neighbour = written;
    written = 0;
    neighbour = read_from;
    return target();
}

static void expect_hit(pid_t child, int slot) {
    ADVANCE(PTRACE_CONT, child, SIGTRAP);
    EXPECT_EQUAL(signal_of(child).si_code, TRAP_HWBKPT);
    EXPECT_EQUAL(ptrace(PTRACE_PEEKUSER, child, DEBUG_REGISTER(6), 0) & 15, 1 << slot);
}

int main(void) {
    enum { ON_WRITE = 0xd, ON_ACCESS = 0xf };
    const pid_t child = start_traced(touch_all, 0);
    EXPECT_EQUAL(ptrace(PTRACE_POKEUSER, child, DEBUG_REGISTER(0), &written), 0);
    EXPECT_EQUAL(ptrace(PTRACE_POKEUSER, child, DEBUG_REGISTER(1), &read_from), 0);
    EXPECT_EQUAL(ptrace(PTRACE_POKEUSER, child, DEBUG_REGISTER(2), target), 0);
    EXPECT_EQUAL(ptrace(PTRACE_POKEUSER, child, DEBUG_REGISTER(7), 0x15 | ON_WRITE << 16 | ON_ACCESS << 20), 0);
    EXPECT_ERROR(ptrace(PTRACE_POKEUSER, child, DEBUG_REGISTER(0), (char*)&written + 1), EINVAL);
    EXPECT_ERROR(ptrace(PTRACE_POKEUSER, child, DEBUG_REGISTER(4), 0), EIO);
    expect_hit(child, 0);
    expect_hit(child, 1);
    expect_hit(child, 2);
    EXPECT_EQUAL(ptrace(PTRACE_PEEKUSER, child, WORD_PC * sizeof(long), 0), target);
    unsigned long words[sizeof(struct user_regs_struct) / sizeof(long)];
    EXPECT_EQUAL(ptrace(PTRACE_GETREGS, child, 0, words), 0);
    EXPECT_EQUAL(words[WORD_PC], target);
    FINISH(child, 9 << 8);
    return verdict();
}
