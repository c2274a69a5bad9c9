// Syscall user dispatch: while a selector byte says so, a thread's calls become SIGSYS.
#include <sys/resource.h>

#include "supervision/calls.h"

static volatile char selector;
static siginfo_t caught;

static void supply_result(int signal, siginfo_t* info, void* context) {
    selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    caught = *info;
    RESULT_IN(context) = 4321;
}

static int dispatch(long start, long size) {
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, start, size, &selector);
}

static long blocked_call(int number) {
    selector = SYSCALL_DISPATCH_FILTER_BLOCK;
    const long result = syscall(number);
    selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    return result;
}

static void is_not_inherited(void) { EXPECT_EQUAL(blocked_call(SYS_getppid), getppid()); }

static void bad_selector(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dispatch(0, 0);
    selector = 2;
    syscall(SYS_getppid);
}

int main(void) {
    const long parent = getppid();
    catch_with(SIGSYS, supply_result, 0);
    REQUIRE(dispatch(0, 0) == 0, "PR_SET_SYSCALL_USER_DISPATCH");
    EXPECT_EQUAL(syscall(SYS_getppid), parent);
    EXPECT_EQUAL(blocked_call(0x1234), 4321);
    EXPECT(caught.si_code == 2 && caught.si_syscall == 0x1234 && caught.si_arch == OWN_ARCH);
    EXPECT_EQUAL(blocked_call(SYS_getppid), 4321);
    EXPECT_EQUAL(status_of_running(is_not_inherited), 0);
    EXPECT_EQUAL(status_of_running(bad_selector), SIGSYS);

    EXPECT_EQUAL(dispatch((long)caught.si_call_addr, 1), 0);
    EXPECT_EQUAL(blocked_call(SYS_getppid), parent);
    EXPECT_ERROR(dispatch(1, 0), EINVAL);
    EXPECT_ERROR(prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0L, 0L, &selector), EINVAL);
    EXPECT_EQUAL(dispatch(0, 0), 0);
    EXPECT_EQUAL(prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0L, 0L, 0L), 0);
    EXPECT_EQUAL(blocked_call(SYS_getppid), parent);
    return verdict();
}
