// However code changes, the new code runs after the architecture's flush. Each way is tried on code that has become
// hot, and again after many flushes that changed nothing.
#define _FILE_OFFSET_BITS 64
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "generated_code.h"

static char* code;
static char* other_view;
static int file, ends[2];
static char file_name[] = "/tmp/transom-code-XXXXXX";

static void rewrite_repeatedly(const char* way, char* function, void (*rewrite)(unsigned)) {
    code = function;
    for (unsigned version = 1; version <= 8; version++) {
        rewrite(version);
        flush_function(code);
        int wrong = 0;
        for (int i = 0; i < 6000; i++) wrong += call_function(code) != (int)version;
        CHECK(wrong == 0, "%s: version %u ran wrongly %d times", way, version, wrong);
        for (int i = 0; i < 300 && version % 2; i++) flush_function(code);
    }
}

static void by_store(unsigned value) { emit_function(code, value); }
static void by_other_view(unsigned value) { emit_function(other_view, value); }

static void by_atomic(unsigned value) {
    __atomic_exchange_n((uint64_t*)code, function_returning(value), __ATOMIC_SEQ_CST);
}

static void store_between(int during, int after, unsigned value) {
    mprotect(code, PAGE, during);
    emit_function(code, value);
    mprotect(code, PAGE, after);
}
static void while_not_executable(unsigned value) { store_between(RW, RX, value); }
static void while_executable(unsigned value) { store_between(RWX, RX, value); }

static void* store_in_thread(void* value) {
    by_store((uintptr_t)value);
    return NULL;
}
static void by_thread(unsigned value) {
    pthread_t thread;
    pthread_create(&thread, NULL, store_in_thread, (void*)(uintptr_t)value);
    pthread_join(thread, NULL);
}

static void by_child(unsigned value) {
    if (fork() == 0) {
        by_store(value);
        _exit(0);
    }
    wait(NULL);
}

static void by_vfork_child(unsigned value) {
    if (vfork() == 0) {
        by_store(value);
        _exit(0);
    }
    wait(NULL);
}

static void write_function(int descriptor, off_t offset, unsigned value) {
    const uint64_t bytes = function_returning(value);
    const ssize_t written =
        offset < 0 ? write(descriptor, &bytes, sizeof bytes) : pwrite(descriptor, &bytes, sizeof bytes, offset);
    CHECK(written == FUNCTION_SIZE, "cannot write a function: %m");
}

static void by_read(unsigned value) {
    write_function(ends[1], -1, value);
    CHECK(read(ends[0], code, FUNCTION_SIZE) == FUNCTION_SIZE, "read: %m");
}

static void by_recvmsg(unsigned value) {
    struct iovec piece = {code, FUNCTION_SIZE};
    write_function(ends[1], -1, value);
    CHECK(recvmsg(ends[0], &(struct msghdr){.msg_iov = &piece, .msg_iovlen = 1}, 0) == FUNCTION_SIZE, "recvmsg: %m");
}

static void by_process_vm_writev(unsigned value) {
    uint64_t bytes = function_returning(value);
    const struct iovec from = {&bytes, FUNCTION_SIZE}, to = {code, FUNCTION_SIZE};
    CHECK(process_vm_writev(getpid(), &from, 1, &to, 1, 0) == FUNCTION_SIZE, "process_vm_writev: %m");
}

static void by_file(unsigned value) { write_function(file, 0, value); }

static void by_opening(const char* path, off_t offset, unsigned value) {
    const int descriptor = open(path, O_WRONLY);
    write_function(descriptor, offset, value);
    close(descriptor);
}
static void by_reopened_file(unsigned value) { by_opening(file_name, 0, value); }
static void by_proc_mem(unsigned value) { by_opening("/proc/self/mem", (uintptr_t)code, value); }

static void by_discarding(unsigned value) {
    by_file(value);
    if (value % 2) {
        by_store(value);
    } else {
        madvise(code, PAGE, MADV_DONTNEED);
    }
}

static void by_moving_over(unsigned value) {
    char* fresh = map_anonymous(PAGE, RWX);
    emit_function(fresh, value);
    flush_function(fresh);
    call_function(fresh);
    CHECK(mremap(fresh, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code) == code, "mremap: %m");
}

static char* attach_new_segment(char* address, int flags) {
    const int id = shmget(IPC_PRIVATE, PAGE, 0700);
    other_view = shmat(id, NULL, 0);
    char* view = shmat(id, address, flags | SHM_EXEC | SHM_RDONLY);
    shmctl(id, IPC_RMID, NULL);
    return view;
}

static void by_attaching_over(unsigned value) {
    CHECK(attach_new_segment(code, SHM_REMAP) == code, "shmat: %m");
    by_other_view(value);
    shmdt(other_view);
}

static sigjmp_buf escape;
static siginfo_t fault;

static void on_fault(int signal, siginfo_t* info, void* context) {
    (void)signal, (void)context;
    fault = *info;
    siglongjmp(escape, 1);
}

static char* hot_function(void) {
    char* function = map_anonymous(PAGE, RWX);
    emit_function(function, 1);
    flush_function(function);
    for (int i = 0; i < 6000; i++) call_function(function);
    return function;
}

static void expect_fault(const char* what, char* function, int reason) {
    fault.si_code = 0;
    if (!sigsetjmp(escape, 1)) call_function(function);
    CHECK(fault.si_code == reason && fault.si_addr == function, "%s: fault %d at %p", what, fault.si_code,
          fault.si_addr);
}

static void expect_code_left_out(void) { expect_fault("left out of a fork", code, SEGV_MAPERR); }

static void check_vanished_code(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    char* function = hot_function();
    mprotect(function, PAGE, RW);
    expect_fault("no longer executable", function, SEGV_ACCERR);
    function = hot_function();
    munmap(function, PAGE);
    expect_fault("unmapped", function, SEGV_MAPERR);
    function = hot_function();
    char* moved = mremap(function, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, map_anonymous(PAGE, RW));
    expect_fault("moved away", function, SEGV_MAPERR);
    CHECK(call_function(moved) == 1, "moved code does not run");

    code = hot_function();
    madvise(code, PAGE, MADV_DONTFORK);
    EXPECT_EQUAL(status_of_running(expect_code_left_out), 0);
    signal(SIGSEGV, SIG_DFL);
}

static char* map_file(int descriptor, int protection, int flags) {
    return mmap(NULL, PAGE, protection, flags, descriptor, 0);
}

// One fence stands for changes anywhere in the page, up to its very end.
static void check_scattered_changes(void) {
    enum { COUNT = PAGE / FUNCTION_SIZE };
    char* const page = map_anonymous(PAGE, RWX);
    unsigned values[COUNT];
    int wrong = 0;
    for (unsigned step = 1; step < COUNT; step = 2 * step + 1) {
        for (int i = COUNT - 1; i >= 0; i -= step) emit_function(page + i * FUNCTION_SIZE, values[i] = step + i);
        __builtin___clear_cache(page, page + PAGE);
        for (int i = 0; i < COUNT; i++) wrong += call_function(page + i * FUNCTION_SIZE) != (int)values[i];
    }
    EXPECT_EQUAL(wrong, 0);
}

int main(void) {
    socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
    rewrite_repeatedly("store", map_anonymous(PAGE, RWX), by_store);
#ifdef __aarch64__
    const size_t before_end = 4;  // Its instructions are aligned.
#else
    const size_t before_end = 2;
#endif
    rewrite_repeatedly("store across pages", map_anonymous(2 * PAGE, RWX) + PAGE - before_end, by_store);
    rewrite_repeatedly("atomic", map_anonymous(PAGE, RWX), by_atomic);
    rewrite_repeatedly("write or execute", map_anonymous(PAGE, RX), while_not_executable);
    rewrite_repeatedly("briefly writable", map_anonymous(PAGE, RX), while_executable);
    rewrite_repeatedly("thread", map_anonymous(PAGE, RWX), by_thread);
    rewrite_repeatedly("child", mmap(NULL, PAGE, RWX, MAP_SHARED | MAP_ANONYMOUS, -1, 0), by_child);
    rewrite_repeatedly("vfork", map_anonymous(PAGE, RWX), by_vfork_child);
    rewrite_repeatedly("read", map_anonymous(PAGE, RWX), by_read);
    rewrite_repeatedly("recvmsg", map_anonymous(PAGE, RWX), by_recvmsg);
    rewrite_repeatedly("process_vm_writev", map_anonymous(PAGE, RWX), by_process_vm_writev);
    rewrite_repeatedly("mremap", map_anonymous(PAGE, RX), by_moving_over);
    rewrite_repeatedly("shmat", map_anonymous(PAGE, RX), by_attaching_over);
    rewrite_repeatedly("segment", attach_new_segment(NULL, 0), by_other_view);

    file = memfd_create("code", 0);
    by_file(0);
    rewrite_repeatedly("shared file", map_file(file, RX, MAP_SHARED), by_file);
    rewrite_repeatedly("private file", map_file(file, RX, MAP_PRIVATE), by_file);
    rewrite_repeatedly("discard", map_file(file, RWX, MAP_PRIVATE), by_discarding);

    file = mkstemp(file_name);
    by_file(0);
    close(file);
    char* library = map_file(open(file_name, O_RDONLY), RX, MAP_PRIVATE);
    CHECK(call_function(library) == 0, "a mapped file does not run");
    rewrite_repeatedly("reopened file", library, by_reopened_file);
    file = open(file_name, O_WRONLY);
    by_file(0);
    rewrite_repeatedly("file mapped again", map_file(open(file_name, O_RDONLY), RX, MAP_PRIVATE), by_file);
    unlink(file_name);

    rewrite_repeatedly("stack", mmap(NULL, PAGE, RWX, ANONYMOUS | MAP_GROWSDOWN, -1, 0), by_store);
    check_vanished_code();
    check_scattered_changes();

    char* read_only = hot_function();
    mprotect(read_only, PAGE, RX);
    rewrite_repeatedly("/proc/self/mem", read_only, by_proc_mem);
    return verdict();
}
