// A tracer hears of forks, threads, execs and exits, and gets the new tasks.
#include <pthread.h>
#include <string.h>

#include "supervision/tracer.h"

static void* do_nothing(void* unused) { return unused; }

static int make_children(void) {
    pid_t child = fork();
    if (child == 0) _exit(3);
    int total = status_of(child) >> 8;
    child = vfork();
    if (child == 0) _exit(4);
    total += status_of(child) >> 8;
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    pthread_join(thread, NULL);
    return total;
}

static int make_children_quietly(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return make_children();
}

static void follow_to_exit(pid_t task, int status) {
    EXPECT_STOP(task, SIGSTOP);
    ADVANCE(PTRACE_CONT, task, EVENT(EXIT));
    EXPECT_EQUAL(message_of(task), status);
    EXPECT(get_word(task, WORD_SP) != 0);
    FINISH(task, status);
}

static void children(void) {
    const pid_t child =
        start_traced(make_children_quietly, PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE |
                                                PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXIT);
    ADVANCE(PTRACE_CONT, child, EVENT(FORK));
    follow_to_exit(message_of(child), 3 << 8);
    ADVANCE(PTRACE_CONT, child, EVENT(VFORK));
    const pid_t borrower = message_of(child);
    ptrace(PTRACE_CONT, child, 0, 0);
    follow_to_exit(borrower, 4 << 8);
    EXPECT_STOP(child, EVENT(VFORK_DONE));
    ADVANCE(PTRACE_CONT, child, EVENT(CLONE));
    follow_to_exit(message_of(child), 0);
    ADVANCE(PTRACE_CONT, child, EVENT(EXIT));
    FINISH(child, 7 << 8);

    const pid_t unfollowed = start_traced(make_children_quietly, 0);
    FINISH(unfollowed, 7 << 8);
}

static int execute_self(void) { return execl("/proc/self/exe", "self", "again", NULL); }

static void* execute_from_thread(void* unused) { return (void*)(long)execute_self(); }

static int let_thread_execute(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, execute_from_thread, NULL);
    return pthread_join(thread, NULL);
}

static void programs(void) {
    pid_t child = start_traced(execute_self, 0);
    ADVANCE(PTRACE_CONT, child, SIGTRAP);
    EXPECT_EQUAL(ptrace(PTRACE_PEEKDATA, child, get_word(child, WORD_SP), 0), 2);
    FINISH(child, 5 << 8);

    child = start_traced(execute_self, PTRACE_O_TRACEEXEC);
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    EXPECT_EQUAL(call_of(child).entry.nr, SYS_execve);
    ADVANCE(PTRACE_SYSCALL, child, EVENT(EXEC));
    ADVANCE(PTRACE_SYSCALL, child, CALL_STOP);
    EXPECT(call_of(child).op == PTRACE_SYSCALL_INFO_EXIT && call_of(child).exit.rval == 0);
    FINISH(child, 5 << 8);

    child = start_traced(let_thread_execute, PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE);
    ADVANCE(PTRACE_CONT, child, EVENT(CLONE));
    const pid_t thread = message_of(child);
    EXPECT_STOP(thread, SIGSTOP);
    ptrace(PTRACE_CONT, thread, 0, 0);
    int status = 0;
    EXPECT_EQUAL(waitpid(-1, &status, __WALL), child);
    EXPECT_EQUAL(status >> 8, EVENT(EXEC));
    EXPECT_EQUAL(message_of(child), thread);
    FINISH(child, 5 << 8);
}

static int leave_mark(void) { return write(100, "x", 1) != 1; }

static void abandon_tracee(void) {
    const pid_t child = start_traced(leave_mark, 0);
    ptrace(PTRACE_SETOPTIONS, child, 0, 0);
}

static void tracer_dies(void) {
    int ends[2];
    char byte;
    REQUIRE(pipe(ends) == 0 && dup2(ends[1], 100) == 100, "pipe");
    EXPECT_EQUAL(status_of_running(abandon_tracee), 0);
    close(ends[1]);
    close(100);
    EXPECT_EQUAL(read(ends[0], &byte, 1), 1);
}

static int exit_with_six(void) { return 6; }

static void by_waitid(void) {
    const pid_t child = start_traced(exit_with_six, PTRACE_O_TRACEEXIT);
    ptrace(PTRACE_CONT, child, 0, 0);
    for (int keeps = WNOWAIT, i = 0; i < 2; keeps = 0, i++) {
        siginfo_t info = {0};
        EXPECT_EQUAL(waitid(P_PID, child, &info, WSTOPPED | keeps), 0);
        EXPECT(info.si_pid == child && info.si_code == CLD_TRAPPED && info.si_status == EVENT(EXIT));
    }
    FINISH(child, 6 << 8);
}

int main(int count, char** words) {
    if (count > 1 && strcmp(words[1], "again") == 0) return 5;
    children();
    programs();
    tracer_dies();
    by_waitid();
    return verdict();
}
