// io_uring's operations take the guest's layouts and constants, and can write to pages that hold code.
// With an argument, it only prints the file at that path, which it opens and reads through a ring.
#include <fcntl.h>
#include <linux/io_uring.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "check.h"
#include "generated_code.h"
#include "missing_calls.h"

typedef struct io_uring_sqe Entry;

static struct io_uring_params parameters;
static int ring, ends[2];
static char* queues;
static Entry* entries;

static unsigned* field(unsigned offset) { return (unsigned*)(queues + offset); }

static int set_up(unsigned flags) {
    parameters = (struct io_uring_params){.flags = flags};
    ring = syscall(SYS_io_uring_setup, 4, &parameters);
    if (ring < 0) return -1;
    queues = mmap(NULL, PAGE, RW, MAP_SHARED, ring, IORING_OFF_SQ_RING);
    entries = mmap(NULL, PAGE, RW, MAP_SHARED, ring, IORING_OFF_SQES);
    return queues == MAP_FAILED || entries == MAP_FAILED ? -1 : 0;
}

static void submit(Entry entry) {
    const unsigned tail = *field(parameters.sq_off.tail), index = tail % 4;
    entries[index] = entry;
    field(parameters.sq_off.array)[index] = index;
    __atomic_store_n(field(parameters.sq_off.tail), tail + 1, __ATOMIC_SEQ_CST);
    const int has_poller = parameters.flags & IORING_SETUP_SQPOLL;
    if (has_poller && !(__atomic_load_n(field(parameters.sq_off.flags), __ATOMIC_SEQ_CST) & IORING_SQ_NEED_WAKEUP))
        return;
    EXPECT_EQUAL(syscall(SYS_io_uring_enter, ring, 1, 0, has_poller ? IORING_ENTER_SQ_WAKEUP : 0, NULL, 0), 1);
    EXPECT(memcmp(&entries[index], &entry, sizeof entry) == 0);
}

static int result(void) {
    const unsigned head = *field(parameters.cq_off.head);
    while (__atomic_load_n(field(parameters.cq_off.tail), __ATOMIC_ACQUIRE) == head)
        syscall(SYS_io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS, NULL, 0);
    const int value = ((struct io_uring_cqe*)(queues + parameters.cq_off.cqes))[head % parameters.cq_entries].res;
    __atomic_store_n(field(parameters.cq_off.head), head + 1, __ATOMIC_RELEASE);
    return value;
}

static Entry entry_for(int operation, int descriptor, const void* address, unsigned length) {
    return (Entry){.opcode = operation, .fd = descriptor, .addr = (uintptr_t)address, .len = length};
}

static int run(Entry entry) {
    submit(entry);
    return result();
}

static int open_by_ring(const char* path, int flags) {
    Entry entry = entry_for(IORING_OP_OPENAT, AT_FDCWD, path, 0);
    entry.open_flags = flags;
    return run(entry);
}

static void check_vectors(void) {
    char first[4] = "", second[8] = "";
    struct iovec out[] = {{"ring", 4}, {"ing", 4}}, in[] = {{first, 3}, {second, 8}};
    EXPECT_EQUAL(run(entry_for(IORING_OP_WRITEV, ends[1], out, 2)), 8);
    EXPECT_EQUAL(run(entry_for(IORING_OP_READV, ends[0], in, 2)), 8);
    EXPECT(strcmp(first, "rin") == 0 && strcmp(second, "ging") == 0);

    struct msghdr sent = {.msg_iov = out, .msg_iovlen = 2}, received = {.msg_iov = in, .msg_iovlen = 1};
    EXPECT_EQUAL(run(entry_for(IORING_OP_SENDMSG, ends[1], &sent, 1)), 8);
    EXPECT_EQUAL(run(entry_for(IORING_OP_RECVMSG, ends[0], &received, 1)), 3);
    if (!(parameters.flags & IORING_SETUP_SQPOLL)) EXPECT_EQUAL(received.msg_flags, MSG_TRUNC);
}

static void check_constants(void) {
    EXPECT_EQUAL(open_by_ring("/dev/null", O_RDONLY | O_DIRECTORY), -ENOTDIR);
    EXPECT_EQUAL(open_by_ring("/proc/self/cwd", O_RDONLY | O_NOFOLLOW), -ELOOP);
    const int epoll = epoll_create1(0);
    struct epoll_event wanted = {EPOLLOUT, {.u64 = 0x1122334455667788}}, got;
    Entry entry = entry_for(IORING_OP_EPOLL_CTL, epoll, &wanted, EPOLL_CTL_ADD);
    entry.off = ends[1];
    EXPECT_EQUAL(run(entry), 0);
    EXPECT(epoll_wait(epoll, &got, 1, 0) == 1 && got.data.u64 == wanted.data.u64);
    close(epoll);
}

static void check_own_files(void) {
    struct stat by_call, by_ring;
    const int program = open_by_ring("/proc/self/exe", O_RDONLY);
    EXPECT(stat("/proc/self/exe", &by_call) == 0 && fstat(program, &by_ring) == 0 && by_call.st_ino == by_ring.st_ino);
    close(program);
}

static void run_often(char* function, int value) {
    flush_function(function);
    int wrong = 0;
    for (int i = 0; i < 10000; i++) wrong += call_function(function) != value;
    EXPECT_EQUAL(wrong, 0);
}

// The read waits while the page's code is run, and so is watched.
static void check_reading_code(int operation) {
    char* page = map_anonymous(PAGE, RWX);
    emit_function(page, 1);
    run_often(page, 1);
    if (operation == IORING_OP_READ_FIXED)
        EXPECT_EQUAL(syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS, &(struct iovec){page, PAGE}, 1), 0);
    for (int value = 2; value <= 3; value++) {
        const uint64_t code = function_returning(value);
        submit(entry_for(operation, ends[0], page, sizeof code));
        run_often(page, value - 1);
        EXPECT_EQUAL(write(ends[1], &code, sizeof code), sizeof code);
        EXPECT_EQUAL(result(), sizeof code);
        run_often(page, value);
    }
}

static volatile sig_atomic_t was_signalled;
static void note_signal(int signal) { was_signalled = signal; }

static void check_signal_mask(void) {
    sigset_t blocked, none;
    sigemptyset(&none), sigemptyset(&blocked), sigaddset(&blocked, SIGUSR1);
    signal(SIGUSR1, note_signal);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    raise(SIGUSR1);
    EXPECT_ERROR(syscall(SYS_io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS, &none, 8), EINTR);
    EXPECT_EQUAL(was_signalled, SIGUSR1);
}

static int print_file(const char* path) {
    char text[256];
    const int size = run(entry_for(IORING_OP_READ, open_by_ring(path, O_RDONLY), text, sizeof text));
    return size < 0 || write(STDOUT_FILENO, text, size) != size;
}

int main(int count, char** words) {
    const int error = set_up(0);
    if (error && is_missing("io_uring_setup")) return verdict();
    REQUIRE(error == 0, "setting up a ring");
    if (count > 1) return print_file(words[1]);
    REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0, "socketpair");
    check_own_files();
    check_signal_mask();
    for (int round = 0; round < 2; round++) {
        check_vectors();
        check_constants();
        check_reading_code(IORING_OP_READ);
        check_reading_code(IORING_OP_READ_FIXED);
        REQUIRE(set_up(IORING_SETUP_SQPOLL) == 0, "setting up a ring with a poller");
    }
    return verdict();
}
