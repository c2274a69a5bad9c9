// A tracer sees a child's system calls, and no others, and can change or skip them.
#include <time.h>

#include "supervision/tracer.h"

static void set_number(pid_t child, int number) {
#ifdef __aarch64__
    EXPECT_EQUAL(transfer_set(PTRACE_SETREGSET, child, NT_ARM_SYSTEM_CALL, &number, sizeof number), sizeof number);
#else
    set_word(child, WORD_NUMBER, number);
#endif
}

static void expect_entry(pid_t child, int number) {
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    EXPECT_EQUAL(call_of(child).op, PTRACE_SYSCALL_INFO_ENTRY);
    EXPECT_EQUAL(call_of(child).entry.nr, number);
}

static void expect_exit(pid_t child, long result) {
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    EXPECT_EQUAL(call_of(child).op, PTRACE_SYSCALL_INFO_EXIT);
    EXPECT_EQUAL(call_of(child).exit.rval, result);
    EXPECT_EQUAL(get_word(child, WORD_RESULT), result);
}

static int make_calls(void) {
    syscall(SYS_close, 12345);
    const int is_replaced = syscall(SYS_getsid, 0) == syscall(SYS_getppid);
    const int is_skipped = syscall(SYS_exit_group, 9) == 55;
    return is_replaced + 2 * is_skipped + 4 * (syscall(SYS_umask, 011) == 66) + 8 * (syscall(SYS_umask, 0) == 033);
}

static void follow_and_change(void) {
    syscall(SYS_umask, 022);
    const pid_t child = start_traced(make_calls, 0);
    expect_entry(child, SYS_close);
    EXPECT_EQUAL(call_of(child).entry.args[0], 12345);
    expect_exit(child, -EBADF);
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    set_number(child, SYS_getppid);
    expect_exit(child, getpid());
    // A call that does not wait is made although a signal has come.
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    set_number(child, SYS_getppid);
    kill_child(child, SIGUSR1);
    expect_exit(child, getpid());
    ADVANCE(PTRACE_SYSCALL, child, SIGUSR1);
    expect_entry(child, SYS_exit_group);
    set_number(child, -1);
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    set_word(child, WORD_RESULT, 55);
    expect_entry(child, SYS_umask);
    set_word(child, WORD_ARGUMENT, 033);
    expect_exit(child, 022);
    set_word(child, WORD_RESULT, 66);
    FINISH(child, 15 << 8);
}

static int make_filtered_call(void) {
    answer_call(0, SYS_getsid, SECCOMP_RET_TRACE | 99);
    return syscall(SYS_getsid, 7) == getppid();
}

static void seccomp_stop(void) {
    const pid_t child = start_traced(make_filtered_call, PTRACE_O_TRACESECCOMP);
    ADVANCE(PTRACE_CONT, child, EVENT(SECCOMP));
    EXPECT_EQUAL(message_of(child), 99);
    EXPECT(call_of(child).seccomp.nr == SYS_getsid && call_of(child).seccomp.args[0] == 7);
    set_number(child, SYS_getppid);
    FINISH(child, 1 << 8);
}

static int sleep_briefly(void) { return syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 30000000}, NULL) != 0; }

static void interrupted_sleep(void) {
    enum { RESTARTS_BY_OWN_CALL = -516 };
    const pid_t child = start_traced(sleep_briefly, 0);
    expect_entry(child, SYS_nanosleep);
    kill_child(child, SIGWINCH);
    expect_exit(child, RESTARTS_BY_OWN_CALL);
    ADVANCE(PTRACE_SYSCALL, child, SIGWINCH);
    expect_entry(child, SYS_restart_syscall);
    expect_exit(child, 0);
    FINISH(child, 0);
}

static int pipe_ends[2];

static void fill_pipe(int signal, siginfo_t* info, void* context) { EXPECT_EQUAL(write(pipe_ends[1], "x", 1), 1); }

static int read_through_signals(void) {
    char byte;
    catch_with(SIGUSR1, fill_pipe, SA_RESTART);
    catch_with(SIGUSR2, fill_pipe, 0);
    const int is_restarted = read(pipe_ends[0], &byte, 1) == 1;
    return is_restarted + 2 * (read(pipe_ends[0], &byte, 1) == -1 && errno == EINTR);
}

static void advance_to_read(pid_t child) {
    do {
        ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    } while (!failures && (call_of(child).op != PTRACE_SYSCALL_INFO_ENTRY || call_of(child).entry.nr != SYS_read));
}

static void interrupt_read(pid_t child, int signal, int request) {
    enum { RESTARTS_IF_ALLOWED = -512 };
    kill_child(child, signal);
    expect_exit(child, RESTARTS_IF_ALLOWED);
    ADVANCE(PTRACE_SYSCALL, child, signal);
    EXPECT_EQUAL(ptrace(request, child, 0, signal), 0);
}

static void interrupted_reads(void) {
    REQUIRE(pipe(pipe_ends) == 0, "pipe");
    const pid_t child = start_traced(read_through_signals, 0);
    advance_to_read(child);
    interrupt_read(child, SIGUSR1, PTRACE_SINGLESTEP);
    EXPECT_STOP(child, SIGTRAP);
    EXPECT_EQUAL(get_word(child, WORD_PC), fill_pipe);
    advance_to_read(child);
    expect_exit(child, 1);
    advance_to_read(child);
    interrupt_read(child, SIGUSR2, PTRACE_CONT);
    EXPECT_EQUAL(status_of(child), 3 << 8);
}

static int call_twice(void) { return syscall(SYS_exit_group, 1) + syscall(SYS_exit_group, 2); }

static void emulated_calls(void) {
    enum { EMULATE = 31 };
    const pid_t child = start_traced(call_twice, 0);
    for (int i = 1; i <= 2; i++) {
        ADVANCE(EMULATE, child, CALL_STOP);
        EXPECT(call_of(child).entry.nr == SYS_exit_group && call_of(child).entry.args[0] == i);
        set_word(child, WORD_RESULT, 10 * i);
    }
    FINISH(child, 30 << 8);
}

int main(void) {
    follow_and_change();
    seccomp_stop();
    interrupted_sleep();
    interrupted_reads();
    emulated_calls();
    return verdict();
}
