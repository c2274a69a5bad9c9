/* Each 4 KiB page has its own protection and backing, whatever its neighbours have: for loads, stores and atomics, for
 * system calls, across fork, and while other threads change those neighbours. */
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "check.h"

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE, ANON = MAP_PRIVATE | MAP_ANONYMOUS, ROUNDS = 50000 };

static sigjmp_buf recover;
static void* volatile fault_address;
static volatile int fault_code;

static void on_fault(int sig, siginfo_t* info, void* context) {
    fault_address = info->si_addr;
    fault_code = info->si_code;
    siglongjmp(recover, sig);
}

/* Gives the signal. The same instructions serve allowed and forbidden accesses. */
__attribute__((noipa)) static int touch(volatile char* byte, int writes) {
    int sig = sigsetjmp(recover, 0);
    if (sig) return fault_address == byte ? sig : -1;
    char value = *byte;
    if (writes) *byte = value + 1;
    return 0;
}

static char* fresh_pages(void) { return mmap(NULL, 4 * PAGE, RW, ANON, -1, 0); }

static int new_file(int pages) {
    int fd = memfd_create("pages", 0);
    EXPECT(ftruncate(fd, pages * PAGE) == 0);
    return fd;
}

static void protections(void) {
    char* pages = fresh_pages();
    mprotect(pages + PAGE, PAGE, PROT_NONE);
    mprotect(pages + 2 * PAGE, PAGE, PROT_READ);
    munmap(pages + 3 * PAGE, PAGE);
    for (int i = 0; i < ROUNDS && !failures; i++) {
        EXPECT_EQUAL(touch(pages + PAGE - 1, 1), 0);
        EXPECT_EQUAL(touch(pages + 2 * PAGE, 0), 0);
        if (i % 1000) continue;
        EXPECT(touch(pages + PAGE, 0) == SIGSEGV && fault_code == SEGV_ACCERR);
        EXPECT(touch(pages + 2 * PAGE, 1) == SIGSEGV && fault_code == SEGV_ACCERR);
        EXPECT(touch(pages + 3 * PAGE, 0) == SIGSEGV && fault_code == SEGV_MAPERR);
    }
    EXPECT_EQUAL(pages[PAGE - 1], (char)ROUNDS);

    pid_t child = fork();
    if (child == 0) _exit(touch(pages + PAGE - 1, 1) != 0 || pages[PAGE - 1] != (char)(ROUNDS + 1));
    EXPECT_EQUAL(status_of(child), 0);
    EXPECT_EQUAL(pages[PAGE - 1], (char)ROUNDS);
}

/* All three buffers may cross from one page to the next. */
static void pass_through_kernel(char* text, char* copy, struct iovec* vector) {
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
    strcpy(text, "/dev/null");
    EXPECT(write(ends[0], text, 10) == 10 && read(ends[1], copy, 16) == 10 && !strcmp(copy, "/dev/null"));
    vector[0] = (struct iovec){text + 1, 9};
    vector[1] = (struct iovec){copy, 16};
    EXPECT(writev(ends[0], vector, 1) == 9 && readv(ends[1], vector + 1, 1) == 9 && !strcmp(copy, "dev/null"));
    struct msghdr out = {.msg_iov = vector, .msg_iovlen = 1}, in = {.msg_iov = vector + 1, .msg_iovlen = 1};
    vector[1].iov_len = 3;
    copy[0] = 0;
    EXPECT(sendmsg(ends[0], &out, 0) == 9 && recvmsg(ends[1], &in, 0) == 3 && copy[0] == 'd');
    EXPECT(in.msg_flags == MSG_TRUNC && in.msg_iov == vector + 1);
    EXPECT(stat(text, (struct stat*)copy) == 0 && S_ISCHR(((struct stat*)copy)->st_mode));
}

static void system_calls(void) {
    char* pages = fresh_pages();
    char* guard = pages + 2 * PAGE;
    mprotect(guard, PAGE, PROT_NONE);
    pass_through_kernel(pages + PAGE - 4, guard - 200, (struct iovec*)(guard + PAGE));
    EXPECT_EQUAL(touch(guard, 0), SIGSEGV);

    int fd = new_file(1), ends[2];
    EXPECT_ERROR(pread(fd, guard, 8, 0), EFAULT);
    EXPECT(pipe(ends) == 0 && write(ends[1], "short", 5) == 5);
    EXPECT(read(ends[0], guard - 8, PAGE) == 5 && !memcmp(guard - 8, "short", 5));
    EXPECT(write(ends[1], guard - 8, 16) != 16);
}

/* As Wine maps the data that Windows shares with every process. */
static void shared_beside_private(void) {
    int fd = new_file(2);
    volatile long* shared = mmap((void*)0x7ffe0000, PAGE, PROT_READ, MAP_SHARED | MAP_FIXED_NOREPLACE, fd, 0);
    volatile long* own = mmap((void*)0x7ffe1000, PAGE, RW, ANON | MAP_FIXED_NOREPLACE, -1, 0);
    pid_t child = fork();
    if (child == 0) {
        volatile long* elsewhere = mmap(NULL, PAGE, RW, MAP_SHARED, fd, 0);
        for (long i = 1; i <= ROUNDS; i++) *elsewhere = i, *own = -1;
        _exit(*shared != ROUNDS);
    }
    long reads = 0;
    for (; *shared != ROUNDS || reads < ROUNDS; reads++) ++*own;
    EXPECT_EQUAL(status_of(child), 0);
    EXPECT_EQUAL(*own, reads);
    EXPECT_EQUAL(touch((char*)shared, 1), SIGSEGV);
    long in_file = -1;
    EXPECT(pread(fd, &in_file, sizeof in_file, PAGE) == sizeof in_file && in_file == 0);

    mprotect((void*)shared, PAGE, RW);
    pass_through_kernel((char*)shared + 8, (char*)own - 8, (struct iovec*)(own + 64));
    char text[10];
    EXPECT(pread(fd, text, sizeof text, 8) == sizeof text && !strcmp(text, "/dev/null"));

    /* The second page of the file, at an address that is a multiple of any page size. */
    int* word = mmap((void*)0x7ff00000, PAGE, RW, MAP_SHARED | MAP_FIXED_NOREPLACE, fd, PAGE);
    child = fork();
    if (child == 0) {
        int* same = mmap(NULL, PAGE, RW, MAP_SHARED, fd, PAGE);
        while (syscall(SYS_futex, same, FUTEX_WAKE, 1) != 1) sched_yield();
        _exit(0);
    }
    EXPECT_EQUAL(syscall(SYS_futex, word, FUTEX_WAIT, 0, NULL), 0);
    EXPECT_EQUAL(status_of(child), 0);
    EXPECT(ftruncate(fd, 0) == 0);
    EXPECT_EQUAL(touch((char*)word, 0), SIGBUS);
}

static struct Counts {
    pthread_mutex_t lock;
    long locked, atomic, finished;
}* counts;

static void* count(void* unused) {
    for (int i = 0; i < ROUNDS; i++) {
        __atomic_fetch_add(&counts->atomic, 1, __ATOMIC_RELAXED);
        if (i % 16) continue;
        pthread_mutex_lock(&counts->lock);
        counts->locked += 16;
        pthread_mutex_unlock(&counts->lock);
    }
    __atomic_fetch_add(&counts->finished, 1, __ATOMIC_RELEASE);
    return NULL;
}

/* The threads' stacks are so small that their own data is close to their guard pages. */
static void changing_neighbours(void) {
    char* pages = fresh_pages();
    counts = (struct Counts*)pages;
    pthread_t threads[2];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 * PAGE);
    for (int i = 0; i < 2; i++) EXPECT(pthread_create(&threads[i], &attributes, count, NULL) == 0);
    for (int round = 0; round < 1000 && __atomic_load_n(&counts->finished, __ATOMIC_ACQUIRE) < 2; round++) {
        mprotect(pages + PAGE, PAGE, round % 3 ? PROT_NONE : RW);
        madvise(pages + 2 * PAGE, PAGE, MADV_DONTNEED);
        if (round % 50 == 0 && fork() == 0) _exit(0);
    }
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    EXPECT_EQUAL(counts->atomic, 2 * ROUNDS);
    EXPECT_EQUAL(counts->locked, 2 * ROUNDS);
}

static void fork_advice(void) {
    char* pages = fresh_pages();
    memset(pages, 1, 4 * PAGE);
    EXPECT(madvise(pages + PAGE, PAGE, MADV_WIPEONFORK) == 0 && madvise(pages + 2 * PAGE, PAGE, MADV_DONTFORK) == 0);
    pid_t child = fork();
    if (child == 0) _exit(!pages[0] || pages[PAGE] || touch(pages + 2 * PAGE, 0) != SIGSEGV || !pages[3 * PAGE]);
    EXPECT_EQUAL(status_of(child), 0);
    EXPECT(pages[PAGE] == 1 && pages[2 * PAGE] == 1);

    unsigned char resident[3] = {0, 0, 9};
    EXPECT(mincore(pages + PAGE, 2 * PAGE, resident) == 0 && !memcmp(resident, "\1\1\11", 3));
    EXPECT(mlock(pages + PAGE, PAGE) == 0 && munlock(pages + PAGE, PAGE) == 0);
}

int main(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    protections();
    system_calls();
    shared_beside_private();
    changing_neighbours();
    fork_advice();
    return verdict();
}
