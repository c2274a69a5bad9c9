// The stack grows up to the RLIMIT_STACK of the moment; RLIMIT_DATA and RLIMIT_AS bound every way of getting memory.
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

enum { MIB = 1 << 20 };

static void set_limit(int resource, rlim_t value) {
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = value;
    CHECK(setrlimit(resource, &limit) == 0, "setrlimit: %m");
}

static __attribute__((noinline)) int use_stack(int mebibytes) {
    volatile char frame[MIB];
    frame[0] = 1;
    return mebibytes > 1 ? use_stack(mebibytes - 1) + frame[0] : 1;
}

static void raised_stack_limit(void) {
    set_limit(RLIMIT_STACK, 64 * MIB);
    CHECK(use_stack(60) == 60, "deep recursion went wrong");
    pthread_attr_t attributes;
    void* bottom;
    size_t size;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, &bottom, &size);
    CHECK(size > 60 * MIB && (size_t)((char*)&size - (char*)bottom) < size, "the stack is %zu bytes at %p", size,
          bottom);
}

static void on_overflow(int signal) { _exit(signal != SIGSEGV); }

static void stack_overflow(void) {
    sigaltstack(&(stack_t){.ss_sp = map_anonymous(MIB, RW), .ss_size = MIB}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK}, NULL);
    set_limit(RLIMIT_STACK, 4 * MIB);
    CHECK(use_stack(6) == 0, "the stack grew past its limit");
}

static void data_limit(void) {
    set_limit(RLIMIT_DATA, 32 * MIB);
    CHECK(sbrk(40 * MIB) == (void*)-1, "the heap grew past the limit");
    CHECK(map_anonymous(40 * MIB, RW) == MAP_FAILED && errno == ENOMEM, "a mapping passed the limit");
    CHECK(mmap(NULL, 40 * MIB, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED, "shared memory counted as data");
    char* reserved = map_anonymous(40 * MIB, PROT_NONE);
    CHECK(mprotect(reserved, 40 * MIB, RW) == -1 && errno == ENOMEM, "mprotect passed the limit");
    CHECK(mprotect(reserved, 20 * MIB, RW) == 0, "mprotect within the limit: %m");
    CHECK(sbrk(20 * MIB) == (void*)-1, "the heap and a mapping passed the limit together");
    munmap(reserved, 40 * MIB);
    CHECK(sbrk(20 * MIB) != (void*)-1, "the heap within the limit: %m");
}

static void address_space_limit(void) {
    set_limit(RLIMIT_AS, 64 * MIB);
    CHECK(sbrk(70 * MIB) == (void*)-1, "the heap grew past the limit");
    const int id = shmget(IPC_PRIVATE, 70 * MIB, 0600);
    CHECK(shmat(id, NULL, 0) == (void*)-1 && errno == ENOMEM, "a segment passed the limit");
    shmctl(id, IPC_RMID, NULL);
    char* most = map_anonymous(40 * MIB, RW);
    CHECK(mmap(most, 40 * MIB, RW, ANONYMOUS | MAP_FIXED, -1, 0) == most, "replacing a mapping counted twice");
    CHECK(mremap(most, 40 * MIB, 40 * MIB, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL) == MAP_FAILED,
          "a copy passed the limit");
}

static void roomy_heap(void) {
    char* start = sbrk(0);
    CHECK(sbrk(512 * MIB) == start, "the heap cannot grow: %m");
    start[512 * MIB - 1] = 1;
    CHECK(brk(start) == 0 && sbrk(512 * MIB) == start && start[512 * MIB - 1] == 0, "the heap kept old data");
}

static void locked_memory(void) {
    unsigned char resident = 0;
    CHECK(mlockall(MCL_CURRENT | MCL_FUTURE) == 0, "mlockall: %m");
    CHECK(mincore(map_anonymous(PAGE, RW), PAGE, &resident) == 0 && resident, "a new mapping is not locked");
    munlockall();
    CHECK(mincore(map_anonymous(PAGE, RW), PAGE, &resident) == 0 && !resident, "a mapping is locked after munlockall");
}

int main(void) {
    EXPECT_EQUAL(status_of_running(raised_stack_limit), 0);
    EXPECT_EQUAL(status_of_running(stack_overflow), 0);
    EXPECT_EQUAL(status_of_running(data_limit), 0);
    EXPECT_EQUAL(status_of_running(address_space_limit), 0);
    EXPECT_EQUAL(status_of_running(roomy_heap), 0);
    struct rlimit lockable;
    getrlimit(RLIMIT_MEMLOCK, &lockable);
    if (lockable.rlim_cur >= 8 * MIB) EXPECT_EQUAL(status_of_running(locked_memory), 0);
    return verdict();
}
