// Runs generated code and writes a Record of the whole machine at every signal. A run starts when the signal handler
// returns into a Case with random registers, and ends at an all-zero instruction. Other instructions that raise a
// signal are skipped. gp always points to the scratch memory, which ends at a guard page, except in a run that
// makes every access fault: then it points to the guard page.
//
// With VECTOR_SIZE, a record has the vector state too, and tp points to pools from which the code loads that.
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <ucontext.h>

enum { page = 4096, scratch_words = SCRATCH_WORDS, pool_size = 512, gp = 3, tp = 4 };
enum Pool { Integers, Singles, Doubles, Halves, PoolCount };

struct Case {
    uint32_t offset, runs;
    uint16_t float_pool, is_interrupted;
    uint16_t guard_protection, last_run_faults;
};

struct Record {
    uint64_t case_number, signal, address, x[32], f[32], fcsr, memory[scratch_words];  // x[0] is the PC.
#ifdef VECTOR_SIZE
    uint64_t vstart, vl, vtype, vcsr;
    uint8_t v[32 * VECTOR_SIZE];
#endif
};

extern const uint64_t pools[PoolCount][pool_size];
extern const struct Case cases[];  // The last has no runs.
extern const char code[];

static _Alignas(page) uint64_t pages[2][page / 8];
static uint64_t* const scratch = pages[1] - scratch_words;
static int64_t case_number = -1, runs_left;
static uint64_t random_state;
static struct itimerval timer;

static void system_call(long number, long a, long b, long c, long d) {
    register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c, a3 __asm__("a3") = d;
    register long a5 __asm__("a5") = 0, a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a5), "r"(a7) : "memory");
}

static uint32_t random_below(uint32_t limit) {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return (random_state >> 32) * limit >> 32;
}

static uint64_t draw(enum Pool pool) { return pools[pool][random_below(pool_size)]; }

// An interruption must leave no trace. Each comes later than the last, so that the slowest machine makes progress.
static void interrupt_soon(void) {
    timer.it_value.tv_usec += 5;
    if (cases[case_number].is_interrupted) system_call(SYS_setitimer, ITIMER_REAL, (long)&timer, 0, 0);
}

static void start_run(mcontext_t* machine) {
    if (runs_left == 0) {
        runs_left = cases[++case_number].runs;
        if (runs_left == 0) system_call(SYS_exit, 0, 0, 0, 0);
        system_call(SYS_mprotect, (long)pages[1], page, cases[case_number].guard_protection, 0);
    }
    --runs_left;
    timer.it_value.tv_usec = 0;
    interrupt_soon();
    for (int i = 0; i < 32; ++i) {
        machine->__gregs[i] = draw(Integers);
        machine->__fpregs.__d.__f[i] = draw(cases[case_number].float_pool);
    }
    for (int i = 0; i < scratch_words; ++i) scratch[i] = draw(random_below(PoolCount));
#ifdef VECTOR_SIZE
    machine->__gregs[tp] = (uint64_t)(pools + PoolCount) + 8 * random_below(page / 8);
#endif
    machine->__gregs[REG_PC] = (uint64_t)code + cases[case_number].offset;
    machine->__gregs[gp] = (uint64_t)(runs_left == 0 && cases[case_number].last_run_faults ? pages[1] : scratch);
    machine->__fpregs.__d.__fcsr = random_below(5) << 5 | (random_below(4) ? 0 : random_below(32));
}

static void record(int signal, const siginfo_t* info, const mcontext_t* machine) {
    struct Record record;
    record.case_number = case_number;
    record.signal = signal;
    record.address = signal == SIGSEGV ? (uint64_t)info->si_addr : 0;
    record.fcsr = machine->__fpregs.__d.__fcsr;
    for (int i = 0; i < 32; ++i) {
        record.x[i] = machine->__gregs[i];
        record.f[i] = machine->__fpregs.__d.__f[i];
    }
    for (int i = 0; i < scratch_words; ++i) record.memory[i] = scratch[i];
#ifdef VECTOR_SIZE
    record.address &= -page;  // QEMU at times names the start of the page in place of the element.
    // A handler starts with the vector state that it has interrupted. QEMU's frames lack it, so it must stay the same.
    __asm__ volatile(
        ".option push; .option arch, +v\n"
        "csrrw %0, vstart, zero; csrr %1, vl; csrr %2, vtype; csrr %3, vcsr\n"
        "vs8r.v v0, (%4); vs8r.v v8, (%5); vs8r.v v16, (%6); vs8r.v v24, (%7); csrw vstart, %0\n"
        ".option pop"
        : "=&r"(record.vstart), "=&r"(record.vl), "=&r"(record.vtype), "=&r"(record.vcsr)
        : "r"(record.v), "r"(record.v + 8 * VECTOR_SIZE), "r"(record.v + 16 * VECTOR_SIZE),
          "r"(record.v + 24 * VECTOR_SIZE)
        : "memory");
#endif
    system_call(SYS_write, 1, (long)&record, sizeof record, 0);
}

static void on_signal(int signal, siginfo_t* info, void* context) {
    if (signal == SIGALRM) return interrupt_soon();
    mcontext_t* machine = &((ucontext_t*)context)->uc_mcontext;
    const uint16_t first_half = *(const uint16_t*)machine->__gregs[REG_PC];
    if (case_number >= 0) record(signal, info, machine);
    machine->__gregs[REG_PC] += (first_half & 3) == 3 ? 4 : 2;
    if (first_half == 0) start_run(machine);
}

void set_up(void) {
    // Far from any value that sp is likely to take, which would count as being on this stack already.
    static const stack_t stack = {.ss_sp = (void*)0x35a5c39000, .ss_size = 16 * page};
    static const uint64_t action[] = {(uint64_t)on_signal, SA_SIGINFO | SA_ONSTACK, 1 << (SIGALRM - 1)};
    static const int signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGSEGV, SIGALRM};
    system_call(SYS_mmap, (long)stack.ss_sp, stack.ss_size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED);
    system_call(SYS_sigaltstack, (long)&stack, 0, 0, 0);
    for (int i = 0; i < 5; ++i) system_call(SYS_rt_sigaction, signals[i], (long)action, 0, 8);
}

__asm__(
    ".pushsection .text\n"
    ".global _start, pools, cases, code\n"
    "_start: call set_up; .2byte 0\n"
    ".balign 8\n"
    "pools: .incbin \"pools.bin\"\n"
    "cases: .incbin \"cases.bin\"\n"
    "code: .incbin \"code.bin\"\n"
    ".popsection");
