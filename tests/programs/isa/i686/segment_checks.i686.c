/* What loading a segment and using it check, and 16-bit code with a 16-bit stack. */
#include <asm/ldt.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "check.h"

enum { PLAIN = 1, READ_ONLY, DOWNWARD, ABSENT, CODE, STACK, MISSING };
enum { NOT_PRESENT = 11, STACK_FAULT, PROTECTION };
#define SELECTOR(entry) ((entry) << 3 | 7)

static sigjmp_buf escape;
static mcontext_t seen;

static void note(int signal, siginfo_t* info, void* context) {
    seen = ((ucontext_t*)context)->uc_mcontext;
    siglongjmp(escape, 1);
}

/* Trap 0 is none. The selector is in ecx. */
#define TRY(entry, code, trap, error)                                                                       \
    do {                                                                                                    \
        memset(&seen, 0, sizeof seen);                                                                      \
        if (!sigsetjmp(escape, 1))                                                                          \
            __asm__ volatile(code "\n push %%ss\n pop %%es" : : "c"(SELECTOR(entry)) : "eax", "memory");    \
        CHECK(seen.gregs[REG_TRAPNO] == (trap) && seen.gregs[REG_ERR] == (error), "line %d: trap %d, error %#x", \
              __LINE__, seen.gregs[REG_TRAPNO], seen.gregs[REG_ERR]);                                       \
    } while (0)
#define ES "mov %%cx, %%es\n"

static void describe(struct user_desc area) { EXPECT_EQUAL(syscall(SYS_modify_ldt, 0x11, &area, sizeof area), 0); }

extern const char narrow_code[], narrow_jump[], narrow_end[];
__asm__(
    ".text\n.code16\nnarrow_code: xor %ax, %ax\n mov $5, %cx\n"
    "1: call 2f\n loop 1b\n pushw $0x77\n mov %sp, %bp\n add (%bp), %al\n pop %bp\n daa\n lretl\n"
    "2: add %cx, %ax\n ret\n"
    "narrow_jump: .byte 0xe9, 0, 0x10\nnarrow_end:\n.code32");

static unsigned call_narrow(unsigned offset, unsigned* pointer_after) {
    static struct {
        unsigned offset, selector;
    } target;
    target.offset = offset;
    target.selector = SELECTOR(CODE);
    unsigned result = 0xabcd0000;
    __asm__ volatile(
        "push %%ebp\n mov %%esp, %%esi\n mov %%ss, %%edi\n mov %%cx, %%ss\n mov $0x12340000, %%esp\n lcall *(%%edx)\n"
        "mov %%esp, %%edx\n mov %%edi, %%ss\n mov %%esi, %%esp\n pop %%ebp"
        : "+a"(result), "=d"(*pointer_after), "=c"(offset)
        : "1"(&target), "2"(SELECTOR(STACK))
        : "esi", "edi", "memory", "cc");
    return result;
}

int main(void) {
    static char alternate[1 << 16];
    sigaltstack(&(stack_t){alternate, 0, sizeof alternate}, NULL);
    const struct sigaction action = {.sa_sigaction = note, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    char* memory = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const unsigned base = (unsigned)memory;
    describe((struct user_desc){PLAIN, base, 15, .seg_32bit = 1});
    describe((struct user_desc){READ_ONLY, base, 15, .seg_32bit = 1, .read_exec_only = 1});
    describe((struct user_desc){DOWNWARD, base, 15, .contents = MODIFY_LDT_CONTENTS_STACK});
    describe((struct user_desc){ABSENT, base, 15, .seg_not_present = 1});
    describe((struct user_desc){CODE, base + 256, 255, .contents = MODIFY_LDT_CONTENTS_CODE, .read_exec_only = 1});
    describe((struct user_desc){STACK, base, 0xffff});

    TRY(PLAIN, ES "movl $1, %%es:12", 0, 0);
    TRY(PLAIN, ES "movl $1, %%es:13", PROTECTION, 0);
    TRY(READ_ONLY, ES "mov %%es:0, %%eax", 0, 0);
    TRY(READ_ONLY, ES "incl %%es:0", PROTECTION, 0);
    TRY(DOWNWARD, ES "mov %%es:16, %%eax\n mov %%es:0xfffc, %%eax", 0, 0);
    TRY(DOWNWARD, ES "mov %%es:15, %%eax", PROTECTION, 0);
    TRY(DOWNWARD, ES "mov %%es:0xfffd, %%eax", PROTECTION, 0);
    TRY(ABSENT, ES, NOT_PRESENT, SELECTOR(ABSENT) & ~3);
    TRY(ABSENT, "mov %%cx, %%ss", STACK_FAULT, SELECTOR(ABSENT) & ~3);
    TRY(READ_ONLY, "mov %%cx, %%ss", PROTECTION, SELECTOR(READ_ONLY) & ~3);
    TRY(PLAIN, "mov %%cx, %%ss\n push %%eax", STACK_FAULT, 0);
    TRY(CODE, ES, PROTECTION, SELECTOR(CODE) & ~3);
    TRY(MISSING, ES, PROTECTION, SELECTOR(MISSING) & ~3);
    TRY(PLAIN, "push $0\n pop %%es\n mov %%es:0, %%eax", PROTECTION, 0);
    TRY(PLAIN, "push %%ecx\n push $0\n lret", PROTECTION, SELECTOR(PLAIN) & ~3);
    TRY(CODE, "push %%ecx\n push $256\n lret", PROTECTION, 0);
    TRY(PLAIN, "movl $0, %%cs:(%%esp)", PROTECTION, 0);

    unsigned limit = 0, pointer = 0;
    __asm__("lsl %1, %0" : "=r"(limit) : "r"(SELECTOR(CODE)) : "cc");
    EXPECT_EQUAL(limit, 255);
    memcpy(memory + 256, narrow_code, narrow_end - narrow_code);
    for (int round = 0; round < 20000 && !failures; round++) EXPECT_EQUAL(call_narrow(0, &pointer), 0xabcd008c);
    EXPECT_EQUAL(pointer & 0xffff, 0);
    if (!sigsetjmp(escape, 1)) call_narrow(narrow_jump - narrow_code, &pointer);
    EXPECT(seen.gregs[REG_CS] == SELECTOR(CODE) && seen.gregs[REG_EIP] == narrow_jump - narrow_code);
    return verdict();
}
