/* Runs each case from many states, and prints a hash of each outcome. With a case's number, prints its states in full.
 *
 * A signal handler does the driving: it writes a whole state into its frame and returns to the case, which ends in an
 * undefined instruction, or faults. Everything comes from one seed, so two processors must print the same. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

typedef uint64_t u64;

/* As make_cases.cpp writes them. */
enum { USES_MEMORY = 1, ALIGNED = 2, NEVER_FAULTS = 4, LOADS_STRUCTURES = 8 };
struct test_case {
    const uint32_t* code;
    uint8_t pointer, index, traits, lane_size;
    uint32_t unused;
};
extern const struct test_case cases[], cases_end[];

enum { STATES = 12, PAGE = 4096, DATA = 2 * PAGE, GUARD = 1 << 20 };
#define MEMORY ((uint8_t*)0x2a5b000000)

static const struct test_case* current = cases;
static int state_number = -1, shown_case = -1;
static u64 seed, thread_pointer;
static uint8_t pool[2 * DATA];

static u64 next(void) {
    u64 z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static u64 integer(int bits) {
    const u64 choice = next(), any = next(), top = 1ULL << (bits - 1);
    switch (choice % 8) {
        case 0: return any % 5 - 2;
        case 1: return top + any % 5 - 2;
        case 2: return (1ULL << (choice >> 8) % bits) + any % 3 - 1;
        case 3: return any % (2 * bits + 5) - bits - 2;
        case 4: return (int64_t)any >> (choice >> 8) % 64;
        default: return any;
    }
}

static u64 floating(int bits) {
    const int fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    const u64 highest = (1ULL << (bits - 1 - fraction_bits)) - 1, bias = highest / 2, choice = next(), any = next();
    const u64 ones = (1ULL << fraction_bits) - 1, few = any % 4;
    const u64 fractions[] = {0, 0, ones, few, ones - few, any & ones & ~(ones >> 3), any & ones, any & ones};
    /* Those that meet the ends of this format, of the narrower ones, and of the integers. */
    const u64 exponents[] = {0, few, highest, highest - 1 - few % 2, bias - 2 + few, bias - 1, bias + any % 66, bias / 2 + few,
                             bias + 30 + few % 3, bias + 62 + few % 3, bias - 13 - any % 13, bias + 14 + few,
                             bias - 125 - any % 26, bias + any % 12, bias, any};
    return (choice >> 63) << (bits - 1) | (exponents[choice % 16] & highest) << fraction_bits | fractions[(choice >> 8) % 8];
}

static void fill_vector(uint8_t* bytes, int lane_size) {
    const u64 choice = next();
    const int size = 1 << (choice % 8 == 0 ? (choice >> 8) % 4 : lane_size + (choice % 8 == 1 && lane_size < 3));
    for (int at = 0; at < 16; at += size) {
        const u64 value = size > 1 && choice >> 63 ? floating(8 * size) : integer(8 * size);
        memcpy(bytes + at, &value, size);
    }
}

static struct fpsimd_context* vectors_of(mcontext_t* machine) { return (struct fpsimd_context*)machine->__reserved; }

static void show(const char* when, mcontext_t* machine) {
    const struct fpsimd_context* vectors = vectors_of(machine);
    for (int i = 0; i < 32; i++) {
        printf("%d %s x%d %016llx\n", state_number, when, i, i < 31 ? machine->regs[i] : machine->sp);
        printf("%d %s v%d %016lx %016lx\n", state_number, when, i, (u64)(vectors->vregs[i] >> 64), (u64)vectors->vregs[i]);
    }
    printf("%d %s pc %llx\n%d %s nzcv %llx\n", state_number, when, machine->pc, state_number, when, machine->pstate >> 28 & 15);
    printf("%d %s fpsr %x\n%d %s fpcr %x\n", state_number, when, vectors->fpsr, state_number, when, vectors->fpcr);
}

static void start(mcontext_t* machine) {
    struct fpsimd_context* vectors = vectors_of(machine);
    u64 registers[32];
    seed = (u64)(current - cases) << 20 | state_number;
    /* Equal operands, or nearly so, are too rare by chance. */
    const int is_alike = state_number % 6 == 5;
    for (int i = 0; i < 32; i++) {
        registers[i] = is_alike && i ? registers[0] + next() % 2 : next() % 4 ? integer(64) : (u64)next() << 32 | (uint32_t)integer(32);
        fill_vector((uint8_t*)&vectors->vregs[i], current->lane_size);
        if (is_alike && next() % 4) vectors->vregs[i] = vectors->vregs[0];
    }
    if (current->traits & USES_MEMORY) {
        const int is_at_the_end = state_number % 4 == 3 && !(current->traits & NEVER_FAULTS);
        u64 offset = is_at_the_end ? DATA - next() % 40 : PAGE - 64 + next() % 128;
        if (current->traits & ALIGNED || current->pointer == 31 || state_number % 2 == 0) offset &= ~15ULL;
        registers[current->index] = next() % 64 - 16;
        registers[current->pointer] = (u64)MEMORY + offset;
        memcpy(MEMORY, pool + next() % DATA / 8 * 8, DATA);
        /* Comparisons with memory should often succeed. */
        if (state_number % 3 == 0 && offset + 16 <= DATA) {
            for (int i = 0; i < 32; i++) {
                if (i != current->pointer && i != current->index) memcpy(&registers[i], MEMORY + offset + i % 2 * (4 << (state_number & 1)), 8);
            }
        }
    }
    memcpy(machine->regs, registers, sizeof machine->regs);
    machine->sp = registers[31];
    machine->pc = (u64)current->code;
    machine->pstate = (next() & 15) << 28;
    vectors->fpsr = next() % 8 ? 0 : next() & 0x0800009f;
    vectors->fpcr = state_number < STATES / 2 ? 0 : next() & (state_number % 2 ? 0x07c80000 : 0x00c00000);
    if (shown_case >= 0) show("before", machine);
}

static u64 hash(u64 sum, const void* data, size_t size) {
    for (const u64* word = data; size > 0; size -= 8) sum = (sum ^ *word++) * 0x9e3779b97f4a7c15, sum ^= sum >> 29;
    return sum;
}

static void finish(int signal, const siginfo_t* info, mcontext_t* machine) {
    struct fpsimd_context* vectors = vectors_of(machine);
    /* A faulting instruction may have done some of its accesses, and may report any address that it could not reach.
     * Not every host knows an address that is far out of bounds. */
    const int has_faulted = signal == SIGSEGV;
    const u64 distance = (u64)info->si_addr - (u64)(MEMORY - GUARD);
    if (has_faulted && current->traits & LOADS_STRUCTURES) memset(vectors->vregs, 0, sizeof vectors->vregs);
    const u64 summary[] = {signal, has_faulted ? (distance < 2 * GUARD ? distance / PAGE : 0) : (u64)info->si_addr,
                           current->traits & USES_MEMORY && !has_faulted ? hash(0, MEMORY, DATA) : 0};
    machine->pstate &= 0xf0000000;
    if (shown_case >= 0) {
        show("after", machine);
        printf("%d after signal %lx %lx\n%d after memory %lx\n", state_number, summary[0], summary[1], state_number, summary[2]);
    }
    static u64 sum;
    sum = hash(hash(hash(state_number ? sum : 0, summary, sizeof summary), machine->regs, 34 * 8), &vectors->fpsr, 8 + 32 * 16);
    if (shown_case < 0 && state_number == STATES - 1) printf("%016lx\n", sum);
}

static void drive(int signal, siginfo_t* info, void* context) {
    __asm__ volatile("msr tpidr_el0, %0" : : "r"(thread_pointer) : "memory");
    mcontext_t* machine = &((ucontext_t*)context)->uc_mcontext;
    if (state_number >= 0) finish(signal, info, machine);
    if (++state_number == STATES) {
        state_number = 0;
        if (++current == cases_end || shown_case >= 0) exit(0);
    }
    start(machine);
    __asm__ volatile("msr tpidr_el0, %0" : : "r"(0x1234L) : "memory");
}

int main(int count, char** words) {
    static char stack[1 << 17];
    if (count > 1) current += shown_case = atoi(words[1]);
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(thread_pointer));
    for (size_t at = 0; at < sizeof pool; at += 16) fill_vector(pool + at, next() % 4);
    if (mmap(MEMORY - GUARD, 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) return 1;
    mprotect(MEMORY, DATA, PROT_READ | PROT_WRITE);
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const int signals[] = {SIGILL, SIGSEGV, SIGBUS, SIGTRAP};
    for (int i = 0; i < 4; i++) sigaction(signals[i], &(struct sigaction){.sa_sigaction = drive, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    __asm__ volatile("udf #0");
    return 1;
}
