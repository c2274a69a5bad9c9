// Code that changes at every call, then settles, and then changes again.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

#include "check.h"
#include "generated_code.h"

static sigjmp_buf escape;
static void* fault_address;
static int is_finished;

static void on_fault(int signal, siginfo_t* info, void* context) {
    (void)signal, (void)context;
    fault_address = info->si_addr;
    siglongjmp(escape, 1);
}

static void* compute(void* unused) {
    while (!__atomic_load_n(&is_finished, __ATOMIC_RELAXED)) continue;
    return unused;
}

static void rewrite(char* code, int versions, int calls_of_each) {
    for (int version = 0; version < versions; version++) {
        emit_function(code, version);
        flush_function(code);
        for (int i = 0; i < calls_of_each; i++) EXPECT_EQUAL(call_function(code), version);
    }
}

int main(void) {
    static char* code;
    code = map_anonymous(PAGE, RWX);
    for (int calls = 1; calls < 20; calls++) rewrite(code, 30, calls);
    rewrite(code, 3, 8000);

    pthread_t thread;
    pthread_create(&thread, NULL, compute, NULL);
    rewrite(code, 60, 1);
    __atomic_store_n(&is_finished, 1, __ATOMIC_RELAXED);
    pthread_join(thread, NULL);

    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    mprotect(code, PAGE, RW);
    if (sigsetjmp(escape, 1) == 0) call_function(code);
    EXPECT_EQUAL(fault_address, code);
    return verdict();
}
