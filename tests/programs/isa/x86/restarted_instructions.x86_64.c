/* An instruction that faults leaves the registers and flags as it found them, a repeated one shows its progress, and
 * either finishes correctly once the handler has removed the cause. */
#include <signal.h>
#include <ucontext.h>

#include "check.h"
#include "generated_code.h"

enum { STATUS_FLAGS = 0x8d5 };

static char* guard;
static greg_t seen[NGREG];
static int faults;

static void open_guard(int signal, siginfo_t* info, void* context) {
    memcpy(seen, ((ucontext_t*)context)->uc_mcontext.gregs, sizeof seen);
    faults++;
    mprotect(guard, PAGE, RW);
}

static void close_guard(int protection) {
    faults = 0;
    mprotect(guard, PAGE, protection);
}

/* The flags before `code` are those of 0x7f + 1 in a byte, with the carry set by a later instruction. */
#define EXPECT_CLEAN_FAULT(code, protection, result)                                              \
    do {                                                                                          \
        long a = 5, b = 7, c = 1, d = 0;                                                          \
        memcpy(guard, (long[]){5, 0}, 16);                                                        \
        close_guard(protection);                                                                  \
        __asm__ volatile("mov $0x7f, %%esi; inc %%sil; stc\n" code                                \
                         : "+a"(a), "+b"(b), "+c"(c), "+d"(d)                                     \
                         : "D"(guard)                                                             \
                         : "rsi", "memory");                                                      \
        EXPECT_EQUAL(faults, 1);                                                                  \
        EXPECT_EQUAL(seen[REG_EFL] & STATUS_FLAGS, 0x891);                                        \
        EXPECT(seen[REG_RAX] == 5 && seen[REG_RBX] == 7 && seen[REG_RCX] == 1 && !seen[REG_RDX]); \
        EXPECT_EQUAL(*(long*)guard, result);                                                      \
    } while (0)

static void single_instructions(void) {
    EXPECT_CLEAN_FAULT("adc %%rbx, (%%rdi)", PROT_READ, 13);
    EXPECT_CLEAN_FAULT("lock sbb %%rbx, (%%rdi)", PROT_READ, -3);
    EXPECT_CLEAN_FAULT("lock negq (%%rdi)", PROT_READ, -5);
    EXPECT_CLEAN_FAULT("xadd %%rbx, (%%rdi)", PROT_READ, 12);
    EXPECT_CLEAN_FAULT("xchg %%rbx, (%%rdi)", PROT_READ, 7);
    EXPECT_CLEAN_FAULT("cmpxchg %%rbx, (%%rdi)", PROT_READ, 7);
    EXPECT_CLEAN_FAULT("lock cmpxchg8b (%%rdi)", PROT_READ, 0x100000007);
    EXPECT_CLEAN_FAULT("lock cmpxchg16b (%%rdi)", PROT_READ, 7);
    EXPECT_CLEAN_FAULT("shlq %%cl, (%%rdi)", PROT_READ, 10);
    EXPECT_CLEAN_FAULT("rclq (%%rdi)", PROT_READ, 11);
    EXPECT_CLEAN_FAULT("bts %%rbx, (%%rdi)", PROT_READ, 133);
    EXPECT_CLEAN_FAULT("mulq (%%rdi)", PROT_NONE, 5);
    EXPECT_CLEAN_FAULT("cmovnc (%%rdi), %%rbx", PROT_NONE, 5);
}

/* The last element that can be done ends `slack` bytes before the guard. */
static void repeated_instructions(long slack) {
    enum { BEFORE = 1000, COUNT = BEFORE + 100 };
    static uint64_t words[COUNT];
    char* const start = guard - slack - 8 * BEFORE;
    char *di = start, *si = (char*)words;
    long count = COUNT;
    close_guard(PROT_READ);
    __asm__ volatile("rep stosq" : "+D"(di), "+c"(count) : "a"(0x0102030405060708 + slack) : "memory");
    EXPECT(faults == 1 && di == start + 8 * COUNT && count == 0);
    EXPECT(seen[REG_RDI] == (long)start + 8 * BEFORE && seen[REG_RCX] == COUNT - BEFORE);

    di = (char*)words, si = start, count = COUNT;
    close_guard(PROT_NONE);
    __asm__ volatile("rep movsq" : "+D"(di), "+S"(si), "+c"(count) : : "memory");
    EXPECT(faults == 1 && si == start + 8 * COUNT && count == 0);
    EXPECT(seen[REG_RSI] == (long)start + 8 * BEFORE && seen[REG_RDI] == (long)&words[BEFORE]);
    for (int i = 0; i < COUNT; i++) EXPECT_EQUAL(words[i], 0x0102030405060708 + slack);

    di = (char*)words, si = start, count = COUNT;
    close_guard(PROT_NONE);
    __asm__ volatile("repe cmpsq" : "+D"(di), "+S"(si), "+c"(count) : : "memory");
    EXPECT(faults == 1 && count == 0 && seen[REG_RCX] == COUNT - BEFORE);

    di = si = guard;
    close_guard(PROT_NONE);
    __asm__ volatile("rep movsb; rep stosb; rep lodsb; repe cmpsb; repne scasb; std; rep movsb; cld"
                     : "+D"(di), "+S"(si), "+c"(count)
                     :
                     : "rax", "memory");
    EXPECT(faults == 0 && di == guard && si == guard);
}

int main(void) {
    guard = map_anonymous(3 * PAGE, RW) + 2 * PAGE;
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_guard, .sa_flags = SA_SIGINFO}, NULL);
    single_instructions();
    repeated_instructions(0);
    repeated_instructions(3);
    return verdict();
}
