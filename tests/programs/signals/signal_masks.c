/* Every signal can be caught, blocked, queued and waited for, the fault signals too; handlers run under the right mask,
 * and calls with a temporary mask put the old one back only after the handler. */
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "check.h"

#define BIT(signal) (1UL << ((signal) - 1))

static volatile int count, last_signal, last_code, values[16];
static volatile uint64_t mask_inside, mask_saved;

static uint64_t change_mask(int how, uint64_t set) {
    uint64_t previous;
    syscall(SYS_rt_sigprocmask, how, &set, &previous, 8);
    return previous;
}

static uint64_t pending(void) {
    uint64_t set;
    syscall(SYS_rt_sigpending, &set, 8);
    return set;
}

static void record(int signal, siginfo_t* info, void* context) {
    values[count++ % 16] = info->si_value.sival_int;
    last_signal = signal;
    last_code = info->si_code;
    mask_inside = change_mask(SIG_BLOCK, 0);
    mask_saved = ((ucontext_t*)context)->uc_sigmask.__val[0];
}

/* The C library keeps signals 32 and 33 for itself, so this copies an action with the system call. */
static void handle(int signal, int flags, uint64_t mask) {
    struct sigaction action = {.sa_sigaction = record, .sa_flags = SA_SIGINFO | flags, .sa_mask.__val[0] = mask};
    uint64_t raw[4];
    sigaction(SIGWINCH, &action, NULL);
    syscall(SYS_rt_sigaction, SIGWINCH, NULL, raw, 8);
    EXPECT_EQUAL(syscall(SYS_rt_sigaction, signal, raw, NULL, 8), 0);
    count = 0;
}

static void each_signal(void) {
    for (int signal = 1; signal <= 64; signal++) {
        if (signal == SIGKILL || signal == SIGSTOP) continue;
        handle(signal, 0, BIT(SIGBUS));
        change_mask(SIG_SETMASK, BIT(signal));
        kill(getpid(), signal);
        CHECK(count == 0 && pending() == BIT(signal), "signal %d did not stay pending", signal);
        change_mask(SIG_SETMASK, 0);
        CHECK(count == 1 && last_signal == signal && last_code == SI_USER, "signal %d did not arrive", signal);
        EXPECT_EQUAL(mask_inside, BIT(signal) | BIT(SIGBUS));

        uint64_t set = BIT(signal);
        change_mask(SIG_SETMASK, set);
        kill(getpid(), signal);
        EXPECT_EQUAL(syscall(SYS_rt_sigtimedwait, &set, NULL, NULL, 8), signal);
        EXPECT_EQUAL(pending(), 0);
    }
    change_mask(SIG_SETMASK, ~0UL);
    EXPECT_EQUAL(change_mask(SIG_SETMASK, 0), ~(BIT(SIGKILL) | BIT(SIGSTOP)));
}

static void queued_values(void) {
    handle(SIGRTMIN, 0, 0);
    change_mask(SIG_SETMASK, BIT(SIGRTMIN));
    for (int i = 0; i < 10; i++) sigqueue(getpid(), SIGRTMIN, (union sigval){100 + i});
    change_mask(SIG_SETMASK, 0);
    EXPECT_EQUAL(count, 10);
    for (int i = 0; i < 10; i++) EXPECT_EQUAL(values[i], 100 + i);

    siginfo_t forged = {.si_signo = SIGSEGV, .si_code = SEGV_MAPERR};
    handle(SIGSEGV, 0, 0);
    syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), SIGSEGV, &forged);
    EXPECT(count == 1 && last_code == SEGV_MAPERR);
}

static void flags(void) {
    struct sigaction now;
    handle(SIGUSR1, SA_NODEFER | SA_RESETHAND, 0);
    raise(SIGUSR1);
    sigaction(SIGUSR1, NULL, &now);
    EXPECT(count == 1 && mask_inside == 0 && now.sa_handler == SIG_DFL);
    EXPECT_ERROR(sigaction(SIGKILL, &now, NULL), EINVAL);

    signal(SIGCHLD, SIG_IGN);
    if (fork() == 0) _exit(0);
    EXPECT_ERROR(wait(NULL), ECHILD);
    signal(SIGCHLD, SIG_DFL);
}

static void temporary_masks(int signal) {
    const sigset_t temporary = {{BIT(SIGTERM)}};
    struct epoll_event event;
    for (int kind = 0; kind < 4; kind++) {
        handle(signal, SA_RESTART, 0);
        change_mask(SIG_SETMASK, BIT(signal));
        raise(signal);
        if (kind == 0) EXPECT_ERROR(sigsuspend(&temporary), EINTR);
        if (kind == 1) EXPECT_ERROR(ppoll(NULL, 0, NULL, &temporary), EINTR);
        if (kind == 2) EXPECT_ERROR(pselect(0, NULL, NULL, NULL, NULL, &temporary), EINTR);
        if (kind == 3) EXPECT_ERROR(epoll_pwait(epoll_create1(0), &event, 1, -1, &temporary), EINTR);
        EXPECT_EQUAL(count, 1);
        EXPECT_EQUAL(mask_inside, BIT(SIGTERM) | BIT(signal));
        EXPECT_EQUAL(mask_saved, BIT(signal));
        EXPECT_EQUAL(change_mask(SIG_SETMASK, 0), BIT(signal));
    }
}

static void through_descriptor(void) {
    const sigset_t set = {{BIT(SIGUSR2)}};
    struct signalfd_siginfo info;
    change_mask(SIG_SETMASK, BIT(SIGUSR2));
    sigqueue(getpid(), SIGUSR2, (union sigval){7});
    EXPECT_EQUAL(read(signalfd(-1, &set, 0), &info, sizeof info), sizeof info);
    EXPECT(info.ssi_signo == SIGUSR2 && info.ssi_int == 7);
}

static void sent_fault_kills(void) {
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static void blocked_fault_kills(void) {
    handle(SIGSEGV, 0, 0);
    change_mask(SIG_SETMASK, BIT(SIGSEGV));
    close(2);
    *(volatile int*)8 = 1;
}

int main(void) {
    each_signal();
    queued_values();
    flags();
    temporary_masks(SIGUSR1);
    temporary_masks(SIGBUS);
    through_descriptor();
    EXPECT_EQUAL(status_of_running(sent_fault_kills), SIGSEGV);
    EXPECT_EQUAL(status_of_running(blocked_fault_kills), SIGSEGV);
    return verdict();
}
