// A tracer plants a breakpoint in code that has run often, reads and sets registers there, and steps.
#include <string.h>

#include "generated_code.h"
#include "supervision/tracer.h"

#if defined(__aarch64__)
enum { TRAP_SIZE = 4, PC_AFTER_TRAP = 0, FIRST_SIZE = 4, FLOAT_SET = NT_FPREGSET, FLOAT_PLACE = 16 * 8 };
static const unsigned trap = 0xd4200000;
#define THROUGH_FLOAT_REGISTER(value) __asm__ volatile("fmov d8, %0; brk 0; fmov %0, d8" : "+r"(value) : : "d8")
#elif defined(__riscv)
enum { TRAP_SIZE = 4, PC_AFTER_TRAP = 0, FIRST_SIZE = 4, FLOAT_SET = NT_FPREGSET, FLOAT_PLACE = 8 * 8 };
static const unsigned trap = 0x00100073;
#define THROUGH_FLOAT_REGISTER(value) \
    __asm__ volatile("fmv.d.x f8, %0; .word 0x00100073; fmv.x.d %0, f8" : "+r"(value) : : "f8")
#else
enum { TRAP_SIZE = 1, PC_AFTER_TRAP = 1, FIRST_SIZE = 5, FLOAT_PLACE = 160 + 16 * 3 };
enum { FLOAT_SET = sizeof(long) == 4 ? NT_PRXFPREG : NT_FPREGSET };
static const unsigned trap = 0xcc;
#define THROUGH_FLOAT_REGISTER(value) __asm__ volatile("movd %k0, %%xmm3; int3; movd %%xmm3, %k0" : "+r"(value))
#endif

static char* function;

static int run_function(void) {
    for (int i = 0; i < 20000; i++) call_function(function);
    raise(SIGUSR1);
    return call_function(function);
}

static void breakpoint_and_step(void) {
    function = map_anonymous(PAGE, RW);
    emit_function(function, 11);
    flush_function(function);
    mprotect(function, PAGE, RX);
    const pid_t child = start_traced(run_function, 0);
    ADVANCE(PTRACE_CONT, child, SIGUSR1);
    const long original = ptrace(PTRACE_PEEKTEXT, child, function, 0);
    long planted = original;
    memcpy(&planted, &trap, TRAP_SIZE);
    EXPECT_EQUAL(ptrace(PTRACE_POKETEXT, child, function, planted), 0);
    ADVANCE(PTRACE_CONT, child, SIGTRAP);
    EXPECT_EQUAL(get_word(child, WORD_PC), function + PC_AFTER_TRAP);
    EXPECT_EQUAL(ptrace(PTRACE_POKETEXT, child, function, original), 0);
    set_word(child, WORD_PC, (long)function);
    ADVANCE(PTRACE_SINGLESTEP, child, SIGTRAP);
    EXPECT_EQUAL(signal_of(child).si_code, TRAP_TRACE);
    EXPECT_EQUAL(get_word(child, WORD_PC), function + FIRST_SIZE);
    EXPECT_EQUAL(get_word(child, WORD_RESULT), 11);
    set_word(child, WORD_RESULT, 42);
    EXPECT_ERROR(ptrace(PTRACE_PEEKDATA, child, 8, 0), EIO);
    EXPECT_ERROR(transfer_set(PTRACE_GETREGSET, child, 0x7777, &planted, sizeof planted), EINVAL);
    FINISH(child, 42 << 8);
}

static int keep_in_float_register(void) {
    long value = 21;
    THROUGH_FLOAT_REGISTER(value);
    return value;
}

static void float_registers(void) {
    unsigned char bytes[1024];
    const pid_t child = start_traced(keep_in_float_register, 0);
    ADVANCE(PTRACE_CONT, child, SIGTRAP);
    const long size = transfer_set(PTRACE_GETREGSET, child, FLOAT_SET, bytes, sizeof bytes);
    EXPECT_EQUAL(bytes[FLOAT_PLACE], 21);
    bytes[FLOAT_PLACE] = 63;
    EXPECT_EQUAL(transfer_set(PTRACE_SETREGSET, child, FLOAT_SET, bytes, size), size);
    set_word(child, WORD_PC, get_word(child, WORD_PC) + TRAP_SIZE - PC_AFTER_TRAP);
    FINISH(child, 63 << 8);
}

int main(void) {
    breakpoint_and_step();
    float_registers();
    return verdict();
}
