/* The vDSO's clocks agree with the system calls', and POSIX timers reach the thread they name. */
#include <elf.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>

#include "check.h"

static volatile int value;

static long nanoseconds(struct timespec time) { return time.tv_sec * 1000000000L + time.tv_nsec; }

static long by_system_call(clockid_t clock) {
    struct timespec now;
    syscall(SYS_clock_gettime, clock, &now);
    return nanoseconds(now);
}

static void on_timer(int signal, siginfo_t* info, void* context) {
    value = info->si_code == SI_TIMER ? info->si_value.sival_int : -1;
}

int main(void) {
    const Elf64_Ehdr* vdso = (void*)getauxval(AT_SYSINFO_EHDR);
    EXPECT(vdso && !memcmp(vdso->e_ident, ELFMAG, SELFMAG) && vdso->e_type == ET_DYN);

    struct timespec now;
    for (clockid_t clock = CLOCK_REALTIME; clock <= CLOCK_BOOTTIME; clock++) {
        long before = by_system_call(clock);
        EXPECT_EQUAL(clock_gettime(clock, &now), 0);
        CHECK(before <= nanoseconds(now) && nanoseconds(now) <= by_system_call(clock), "clock %d is off", clock);
        EXPECT(clock_getres(clock, &now) == 0 && nanoseconds(now) > 0);
    }
    EXPECT_ERROR(clock_gettime(1000, &now), EINVAL);

    struct timeval wall;
    long before = by_system_call(CLOCK_REALTIME) / 1000;
    gettimeofday(&wall, NULL);
    long microseconds = wall.tv_sec * 1000000L + wall.tv_usec;
    EXPECT(before <= microseconds && microseconds <= by_system_call(CLOCK_REALTIME) / 1000);
    EXPECT(time(NULL) >= wall.tv_sec - 1);

    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX, .sigev_value = {42}};
    event._sigev_un._tid = gettid();
    sigaction(SIGRTMAX, &(struct sigaction){.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO}, NULL);
    EXPECT_EQUAL(timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer), 0);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 1000000}}, NULL);
    while (!value && !failures) continue;
    EXPECT_EQUAL(value, 42);
    return verdict();
}
