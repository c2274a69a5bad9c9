/* A signal frame holds a chain of records: the vector registers, which the handler may change, and for a fault the
 * syndrome, which tells a write from a read. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#include "check.h"

static volatile unsigned long syndrome, vector, ended;

static void fault(int sig, siginfo_t* info, void* context) {
    mcontext_t* machine = &((ucontext_t*)context)->uc_mcontext;
    (void)sig, (void)info;
    syndrome = vector = ended = 0;
    for (size_t at = 0; at < sizeof machine->__reserved && !ended;) {
        struct _aarch64_ctx* record = (void*)(machine->__reserved + at);
        if (record->magic == FPSIMD_MAGIC) {
            struct fpsimd_context* state = (void*)record;
            vector = state->vregs[9] >> 64;
            state->fpcr = 1 << 22;
        } else if (record->magic == ESR_MAGIC) {
            syndrome = ((struct esr_context*)record)->esr;
        }
        ended = record->magic == 0 && record->size == 0;
        at += record->size && record->size % 16 == 0 ? record->size : sizeof machine->__reserved;
    }
    machine->pc += 4;
    machine->pstate |= 1 << 30;
    asm volatile("movi v9.16b, #0\n movi v20.16b, #0");
}

#define TRY(access, is_write)                                                                                        \
    do {                                                                                                             \
        unsigned long after, control, zero;                                                                          \
        asm volatile("dup v9.2d, %4\n dup v20.2d, %4\n msr nzcv, xzr\n" access                                       \
                     " wzr, [%3]\n cset %2, eq\n mov %0, v20.d[1]\n"                                                 \
                     "mrs %1, fpcr\n msr fpcr, xzr"                                                                  \
                     : "=&r"(after), "=&r"(control), "=&r"(zero)                                                     \
                     : "r"(page), "r"(0x1234UL)                                                                      \
                     : "v9", "v20", "cc", "memory");                                                                 \
        CHECK(ended&& vector == 0x1234 && after == 0x1234, access ": the vector was %#lx in the frame, %#lx after",  \
              vector, after);                                                                                        \
        CHECK(control == 1 << 22 && zero, access ": the handler's changes were lost");                               \
        CHECK(syndrome >> 26 == 0x24 && (syndrome >> 6 & 1) == is_write, access ": the syndrome is %#lx", syndrome); \
    } while (0)

int main(void) {
    void* page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = fault, .sa_flags = SA_SIGINFO}, NULL);
    TRY("ldr", 0);
    TRY("str", 1);
    return verdict();
}
