// Code that is changed behind its mapping's back runs as changed: through any descriptor or mapping of its file,
// however early that was made, or by a thread that then has the kernel serialise all the others.
#include <fcntl.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "check.h"
#include "generated_code.h"

enum { INHERITED = 90, HOT = 10000, VERSIONS = 10 };

static char path[] = "/tmp/published-XXXXXX";

static void expect_version(const char* how, char* code, int version) {
    int result = version;
    for (int i = 0; i < HOT && result == version; i++) result = call_function(code);
    CHECK(result == version, "%s: version %d ran after version %d was published", how, result, version);
}

static char* map_code(const char* name) {
    const int file = open(name, O_RDONLY);
    char* code = mmap(NULL, PAGE, RX, MAP_PRIVATE, file, 0);
    close(file);
    return code;
}

static void rewrite(const char* how, char* code, int file, char* shared) {
    for (int version = 1; version <= 3; version++) {
        const uint64_t bytes = function_returning(version);
        if (shared) memcpy(shared, &bytes, sizeof bytes);
        if (!shared) EXPECT_EQUAL(pwrite(file, &bytes, sizeof bytes, 0), sizeof bytes);
        flush_function(code);
        expect_version(how, code, version);
    }
    munmap(code, PAGE);
}

static void through_earlier_descriptor(void) {
    const int first = open(path, O_WRONLY), copy = dup(first);
    close(first);
    rewrite("an earlier descriptor", map_code(path), copy, NULL);
}

static void through_earlier_mapping(void) {
    const int file = open(path, O_RDWR);
    char* shared = mmap(NULL, PAGE, RW, MAP_SHARED, file, 0);
    close(file);
    rewrite("an earlier mapping", map_code(path), -1, shared);
}

static void through_inherited_descriptor(void) {
    dup2(open(path, O_WRONLY), INHERITED);
    execl(program_invocation_name, "self", path, NULL);
    CHECK(0, "exec: %m");
}

static void through_received_descriptor(void) {
    int ends[2], file;
    char control[CMSG_SPACE(sizeof(int))] __attribute__((aligned(8))) = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&file, 1}, 1, control, sizeof control};
    struct cmsghdr* part = CMSG_FIRSTHDR(&message);
    char* code = map_code(path);
    call_function(code);
    EXPECT_EQUAL(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    if (fork() == 0) {
        *part = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
        memcpy(CMSG_DATA(part), &(int){open(path, O_WRONLY)}, sizeof(int));
        _exit(sendmsg(ends[0], &message, 0) != 1);
    }
    EXPECT_EQUAL(recvmsg(ends[1], &message, 0), 1);
    memcpy(&file, CMSG_DATA(part), sizeof file);
    rewrite("a received descriptor", code, file, NULL);
}

static void fill_file(void) {
    const uint64_t bytes = function_returning(0);
    EXPECT_EQUAL(write(open(path, O_WRONLY), &bytes, sizeof bytes), sizeof bytes);
}

static pthread_barrier_t meeting;

static void* run_each_version(void* code) {
    for (int version = 1; version <= VERSIONS; version++) {
        pthread_barrier_wait(&meeting);
        expect_version("membarrier", code, version);
        pthread_barrier_wait(&meeting);
    }
    return NULL;
}

static void through_membarrier(void) {
    pthread_t thread;
    char* code = map_anonymous(PAGE, RWX);
    EXPECT_EQUAL(syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0), 0);
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_create(&thread, NULL, run_each_version, code);
    for (int version = 1; version <= VERSIONS; version++) {
        emit_function(code, version);
        EXPECT_EQUAL(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE, 0, 0), 0);
        pthread_barrier_wait(&meeting);
        pthread_barrier_wait(&meeting);
    }
    pthread_join(thread, NULL);
}

static void make_file(void) { close(open(path, O_WRONLY | O_CREAT | O_EXCL, 0600)); }

int main(int count, char** words) {
    if (count > 1) {
        rewrite("an inherited descriptor", map_code(words[1]), INHERITED, NULL);
        return failures;
    }
    // Only children open the file, so that each starts knowing nothing of it.
    snprintf(path + sizeof path - 7, 7, "%06x", getpid());
    EXPECT(status_of_running(make_file) == 0 && status_of_running(fill_file) == 0);
    EXPECT_EQUAL(status_of_running(through_earlier_descriptor), 0);
    EXPECT_EQUAL(status_of_running(through_earlier_mapping), 0);
    EXPECT_EQUAL(status_of_running(through_inherited_descriptor), 0);
    EXPECT_EQUAL(status_of_running(through_received_descriptor), 0);
    unlink(path);
    through_membarrier();
    return verdict();
}
