/* Signal frames hold the floating-point state and the alternate stack's settings, unwinders can walk through them, and
 * each kind of fault reports its own signal, code and address. */
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unwind.h>

#include "check.h"

#define AUTO_DISARM (1U << 31)

static sigjmp_buf recover;
static siginfo_t seen;
static stack_t stack_inside, stack_saved;
static volatile int found_caller;
static char alternate[1 << 16];

static void handle(int signal, void (*handler)(int, siginfo_t*, void*), int flags) {
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags}, NULL);
}

static void escape(int signal, siginfo_t* info, void* context) {
    seen = *info;
    siglongjmp(recover, 1);
}

#define EXPECT_FAULT(statement, signal, code, address) \
    do {                                               \
        seen.si_signo = 0;                             \
        if (!sigsetjmp(recover, 1)) statement;         \
        EXPECT_EQUAL(seen.si_signo, signal);           \
        EXPECT_EQUAL(seen.si_code, code);              \
        EXPECT_EQUAL(seen.si_addr, address);           \
    } while (0)

static void faults(void) {
    char* volatile data = mmap(NULL, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* volatile past_end = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, memfd_create("empty", 0), 0);
    char* volatile hole = data + 4096;
    munmap(hole, 4096);
    handle(SIGSEGV, escape, 0);
    handle(SIGBUS, escape, 0);
    EXPECT_FAULT(*(volatile char*)(data + 3) = 1, SIGSEGV, SEGV_ACCERR, data + 3);
    EXPECT_FAULT(*(volatile char*)(hole + 5), SIGSEGV, SEGV_MAPERR, hole + 5);
    EXPECT_FAULT(*(volatile char*)past_end, SIGBUS, BUS_ADRERR, past_end);
    EXPECT_FAULT(((void (*)(void))data)(), SIGSEGV, SEGV_ACCERR, data);
    EXPECT_FAULT(((void (*)(void))hole)(), SIGSEGV, SEGV_MAPERR, hole);
    EXPECT_FAULT(((void (*)(void))past_end)(), SIGBUS, BUS_ADRERR, past_end);
}

static void disturb_floats(int signal, siginfo_t* info, void* context) {
    fesetround(FE_DOWNWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_INVALID);
}

static void float_state(void) {
    volatile double zero = 0, infinity;
    handle(SIGUSR1, disturb_floats, 0);
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    infinity = 1 / zero;
    raise(SIGUSR1);
    EXPECT_EQUAL(fegetround(), FE_UPWARD);
    EXPECT_EQUAL(fetestexcept(FE_ALL_EXCEPT), FE_DIVBYZERO);
    EXPECT(infinity > 0);
}

static void look_at_stack(int signal, siginfo_t* info, void* context) {
    sigaltstack(NULL, &stack_inside);
    stack_saved = ((ucontext_t*)context)->uc_stack;
    EXPECT((uintptr_t)((char*)context - alternate) < sizeof alternate);
    EXPECT(alternate + sizeof alternate - (char*)context <= (long)getauxval(AT_MINSIGSTKSZ));
}

static void disarmed_stack(void) {
    stack_t after;
    EXPECT_ERROR(sigaltstack(&(stack_t){alternate, 0, 100}, NULL), ENOMEM);
    EXPECT_ERROR(sigaltstack(&(stack_t){alternate, 64, sizeof alternate}, NULL), EINVAL);
    sigaltstack(&(stack_t){alternate, AUTO_DISARM, sizeof alternate}, NULL);
    handle(SIGUSR1, look_at_stack, SA_ONSTACK);
    raise(SIGUSR1);
    sigaltstack(NULL, &after);
    EXPECT_EQUAL(stack_inside.ss_flags, SS_DISABLE);
    EXPECT(stack_saved.ss_sp == alternate && stack_saved.ss_size == sizeof alternate);
    EXPECT(after.ss_sp == alternate && after.ss_flags == (int)AUTO_DISARM);
}

static void no_room_for_frame(void) {
    void* unusable = mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaltstack(&(stack_t){unusable, 0, 1 << 16}, NULL);
    handle(SIGUSR1, look_at_stack, SA_ONSTACK);
    EXPECT_FAULT(raise(SIGUSR1), SIGSEGV, SI_KERNEL, 0);
}

static _Unwind_Reason_Code visit(struct _Unwind_Context* frame, void* wanted) {
    found_caller |= (void*)_Unwind_GetIP(frame) == wanted;
    return found_caller ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void* volatile return_address;
static void walk(int signal, siginfo_t* info, void* context) {
    _Unwind_Backtrace(visit, return_address);
    siglongjmp(recover, 1);
}

__attribute__((noipa)) static void unwinding(void) {
    return_address = __builtin_return_address(0);
    handle(SIGSEGV, walk, 0);
    if (!sigsetjmp(recover, 1)) *(volatile char*)unwinding = 0;
    EXPECT(found_caller);
}

int main(void) {
    faults();
    float_state();
    disarmed_stack();
    no_room_for_frame();
    unwinding();
    return verdict();
}
