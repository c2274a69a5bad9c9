// rseq: the area names the processor, and a critical section is aborted by signals, faults and preemption.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/rseq.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "check.h"
#include "missing_calls.h"

#ifndef RSEQ_SIG
#define RSEQ_SIG 0xf1401073
#endif
#define TEXT(x) #x
#define STRING(x) TEXT(x)

// int add(void* pointer, struct rseq_cs* section, long* counter, long delay) stores `section` to `pointer`. The section
// loads the counter, counts the delay down, and commits one more. It gives 1, or 0 if it was aborted.
#if defined(__x86_64__)
#define NEGATE_POINTER "neg %rdi"
#define NEGATE_SECTION "neg %rsi"
#define ENTER "mov %rsi, (%rdi)"
#define BODY "mov (%rdx), %rax; 1: dec %rcx; jnz 1b; inc %rax; mov %rax, (%rdx)"
#define RETURN(value) "mov $" #value ", %eax; ret"
#elif defined(__i386__)
#define NEGATE_POINTER "negl 4(%esp)"
#define NEGATE_SECTION "negl 8(%esp)"
#define ENTER "mov 4(%esp), %eax; mov 8(%esp), %edx; mov %edx, (%eax)"
#define BODY "mov 12(%esp), %edx; mov 16(%esp), %ecx; mov (%edx), %eax; 1: dec %ecx; jnz 1b; inc %eax; mov %eax, (%edx)"
#define RETURN(value) "mov $" #value ", %eax; ret"
#elif defined(__aarch64__)
#define NEGATE_POINTER "neg x0, x0"
#define NEGATE_SECTION "neg x1, x1"
#define ENTER "str x1, [x0]"
#define BODY "ldr x0, [x2]; 1: subs x3, x3, 1; b.ne 1b; add x0, x0, 1; str x0, [x2]"
#define RETURN(value) "mov w0, " #value "; ret"
#else
#define NEGATE_POINTER "neg a0, a0"
#define NEGATE_SECTION "neg a1, a1"
#define ENTER "sd a1, 0(a0)"
#define BODY "ld a0, 0(a2); 1: addi a3, a3, -1; bnez a3, 1b; addi a0, a0, 1; sd a0, 0(a2)"
#define RETURN(value) "li a0, " #value "; ret"
#endif

// `first` comes before the store, and `gap` bytes keep the section apart from any signature.
#define DEFINE_ADD(name, first, gap)                                                                           \
    int name(volatile void* pointer, struct rseq_cs* section, volatile long* counter, long delay);             \
    extern char name##_start[], name##_end[], name##_abort[];                                                  \
    __asm__(".globl " #name "_start, " #name "_end, " #name "_abort\n.text\n.balign 4\n.skip " #gap "\n" #name \
            ": " first ";" ENTER "\n" #name "_start: " BODY "\n" #name                                         \
            "_end: " RETURN(1) "\n.balign 4\n.skip " #gap "\n.4byte " STRING(RSEQ_SIG) "\n" #name              \
                                                                                       "_abort: " RETURN(0))
#define SECTION_OF(name)                                                                      \
    (struct rseq_cs) {                                                                        \
        .start_ip = (uintptr_t)name##_start, .post_commit_offset = name##_end - name##_start, \
        .abort_ip = (uintptr_t)name##_abort                                                   \
    }

DEFINE_ADD(add_one, "", 0);
DEFINE_ADD(add_with_both_negated, NEGATE_POINTER ";" NEGATE_SECTION, 0);
DEFINE_ADD(add_far_from_handler, NEGATE_SECTION, 2048);
static __thread __typeof__(add_one)* volatile add = add_one;

static struct rseq_cs section;
static volatile long counter;
static __thread volatile struct rseq* area;

static int register_thread(void) {
    static __thread struct rseq own = {.cpu_id = -1};
    area = __rseq_size != 0 ? (struct rseq*)((char*)__builtin_thread_pointer() + __rseq_offset) : &own;
    return __rseq_size != 0 ? 0 : syscall(SYS_rseq, &own, 32, 0, RSEQ_SIG);
}

static void check_registration(void) {
    EXPECT_ERROR(syscall(SYS_rseq, area, 32, 0, RSEQ_SIG), EBUSY);
    EXPECT_ERROR(syscall(SYS_rseq, area, 32, RSEQ_FLAG_UNREGISTER, RSEQ_SIG + 1), EPERM);
    EXPECT_EQUAL(syscall(SYS_rseq, area, 32, RSEQ_FLAG_UNREGISTER, RSEQ_SIG), 0);
    EXPECT_EQUAL((int)area->cpu_id, -1);
    EXPECT_EQUAL(add(&area->rseq_cs, NULL, &counter, 100000), 1);
    EXPECT_EQUAL(syscall(SYS_rseq, area, 32, 0, RSEQ_SIG), 0);
}

// Leaves the process on one processor.
static void check_processors(void) {
    cpu_set_t allowed, one;
    EXPECT_EQUAL(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (unsigned cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        if (CPU_ISSET(cpu, &allowed) && sched_setaffinity(0, sizeof one, &one) == 0) EXPECT_EQUAL(area->cpu_id, cpu);
    }
}

static volatile long ticks;
static void count_tick(int signal) { ticks += signal != 0; }

static void check_signals(void) {
    signal(SIGALRM, count_tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    for (int round = 0; round < 5; round++) {
        EXPECT_EQUAL(add(&area->rseq_cs, &section, &counter, -1), 0);
        EXPECT_EQUAL(area->rseq_cs, 0);
    }
    // Without the pointer, the same code is no critical section.
    uint64_t elsewhere = 0;
    for (const long before = ticks; ticks < before + 5;) {
        EXPECT_EQUAL(add(&area->rseq_cs, NULL, &counter, 20000), 1);
        EXPECT_EQUAL(add(&elsewhere, &section, &counter, 20000), 1);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

// Only an abort gets past the fault.
static void check_fault(void) {
    signal(SIGSEGV, count_tick);
    EXPECT_EQUAL(add(&area->rseq_cs, &section, NULL, 1), 0);
    signal(SIGSEGV, SIG_DFL);
}

static void* negated(const volatile void* address) { return (void*)-(uintptr_t)address; }

// Each has run as plain code before, so no new translation gives the section away.
static void check_computed_addresses(void) {
    static __typeof__(add_one)* volatile functions[] = {add_with_both_negated, add_far_from_handler};
    static struct rseq_cs sections[2];
    sections[0] = SECTION_OF(add_with_both_negated);
    sections[1] = SECTION_OF(add_far_from_handler);
    volatile void* const pointers[] = {negated(&area->rseq_cs), &area->rseq_cs};
    signal(SIGSEGV, count_tick);
    for (int i = 0; i < 2; i++) {
        for (int round = 0; round < 4; round++) {
            const int faults = round == 3;
            EXPECT_EQUAL(functions[i](pointers[i], faults ? negated(&sections[i]) : NULL, faults ? NULL : &counter, 9),
                         !faults);
        }
    }
    signal(SIGSEGV, SIG_DFL);
}

static void abort_without_signature(void) {
    static struct rseq_cs unsigned_section;
    unsigned_section = section;
    unsigned_section.abort_ip = (uintptr_t)add_one_end;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    add(&area->rseq_cs, &unsigned_section, &counter, -1);
}

static long aborts;

static void* add_until_preempted(void* commits) {
    EXPECT_EQUAL(register_thread(), 0);
    while (__atomic_load_n(&aborts, __ATOMIC_RELAXED) < 12) {
        if (add(&area->rseq_cs, &section, &counter, 200)) {
            ++*(long*)commits;
        } else {
            __atomic_add_fetch(&aborts, 1, __ATOMIC_RELAXED);
        }
    }
    return NULL;
}

static void check_preemption(void) {
    pthread_t threads[3];
    long commits[3] = {0};
    counter = 0;
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, add_until_preempted, &commits[i]);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    EXPECT(counter > 0);
    EXPECT_EQUAL(counter, commits[0] + commits[1] + commits[2]);
}

int main(void) {
    const int error = register_thread();
    if (error && is_missing("rseq")) return verdict();
    REQUIRE(error == 0, "rseq");
    section = SECTION_OF(add_one);
    check_computed_addresses();
    check_signals();
    check_fault();
    EXPECT_EQUAL(status_of_running(check_signals), 0);
    EXPECT_EQUAL(status_of_running(abort_without_signature), SIGSEGV);
    check_registration();
    check_processors();
    check_preemption();
    return verdict();
}
