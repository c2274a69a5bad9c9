// The first three counters tick once a nanosecond and cannot be written. Other control registers are out of reach.
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>

#include "check.h"

static sigjmp_buf trapped;

static void on_illegal_instruction(int signal) { siglongjmp(trapped, signal); }

static uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

#define CHECK_ILLEGAL(instruction)              \
    if (!sigsetjmp(trapped, 1)) {               \
        __asm__ volatile(instruction ::: "t0"); \
        CHECK(0, "legal: " instruction);        \
    }

int main(void) {
    uint64_t time, cycle, instructions, events;
    const uint64_t before = nanoseconds();
    __asm__ volatile("rdtime %0; rdcycle %1; rdinstret %2; csrr %3, hpmcounter31"
                     : "=r"(time), "=r"(cycle), "=r"(instructions), "=r"(events));
    EXPECT(before <= time && time <= cycle && cycle <= instructions && instructions <= nanoseconds() && events == 0);

    signal(SIGILL, on_illegal_instruction);
    CHECK_ILLEGAL("csrw time, zero");
    CHECK_ILLEGAL("csrrsi t0, cycle, 1");
    CHECK_ILLEGAL("csrw instret, zero");
    CHECK_ILLEGAL("csrr t0, sstatus");
    CHECK_ILLEGAL("wfi");
    // fadd.d with the reserved rounding mode 5.
    CHECK_ILLEGAL(".4byte 0x02005053");
    return verdict();
}
