// userfaultfd: one thread supplies another's missing data and code, and hears of its mapping calls.
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "check.h"
#include "generated_code.h"
#include "missing_calls.h"

enum { DATA_OFFSET = 100, MORE_THAN_A_SMALL_CACHE = 9000 };

static int faults;
static volatile int supplied, events;

// The translator needs its lock for this, and must withdraw code from a task that is waiting for a page.
static void run_new_code(int functions) {
    const int size = functions * FUNCTION_SIZE;
    char* code = map_anonymous(size, RWX);
    for (int i = 0; i < size; i += FUNCTION_SIZE) emit_function(code + i, 7);
    __builtin___clear_cache(code, code + size);
    for (int i = 0; i < size; i += FUNCTION_SIZE) EXPECT_EQUAL(call_function(code + i), 7);
    munmap(code, size);
}

static void* supply(void* unused) {
    static char content[PAGE] __attribute__((aligned(PAGE)));
    struct uffd_msg message;
    while (poll(&(struct pollfd){faults, POLLIN, 0}, 1, -1) == 1) {
        if (supplied == 0) run_new_code(MORE_THAN_A_SMALL_CACHE);
        run_new_code(1);
        if (read(faults, &message, sizeof message) != sizeof message) continue;
        if (message.event != UFFD_EVENT_PAGEFAULT) {
            events++;
            continue;
        }
        emit_function(content, 40 + ++supplied);
        content[DATA_OFFSET] = supplied;
        struct uffdio_copy copy = {message.arg.pagefault.address & -PAGE, (uintptr_t)content, PAGE, 0, 0};
        while (ioctl(faults, UFFDIO_COPY, &copy) != 0 && errno == EAGAIN) continue;
    }
    return unused;
}

int main(void) {
    faults = syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | UFFD_USER_MODE_ONLY);
    if (faults < 0 && is_missing("userfaultfd")) return verdict();
    REQUIRE(faults >= 0, "userfaultfd");
    struct uffdio_api api = {UFFD_API, UFFD_FEATURE_EVENT_REMOVE | UFFD_FEATURE_EVENT_UNMAP | UFFD_FEATURE_EVENT_REMAP,
                             0};
    REQUIRE(ioctl(faults, UFFDIO_API, &api) == 0, "UFFDIO_API");
    char* area = map_anonymous(3 * PAGE, RWX);
    struct uffdio_register range = {{(uintptr_t)area, 3 * PAGE}, UFFDIO_REGISTER_MODE_MISSING, 0};
    REQUIRE(ioctl(faults, UFFDIO_REGISTER, &range) == 0, "UFFDIO_REGISTER");
    pthread_t thread;
    pthread_create(&thread, NULL, supply, NULL);

    EXPECT_EQUAL(((volatile char*)area)[DATA_OFFSET], 1);
    EXPECT_EQUAL(call_function(area), 41);
    for (int i = 0; i < 20000; i++) EXPECT_EQUAL(call_function(area + PAGE), 42);
    EXPECT_EQUAL(madvise(area + PAGE, PAGE, MADV_DONTNEED), 0);
    EXPECT_EQUAL(call_function(area + PAGE), 43);

    char* moved = mremap(area, 3 * PAGE, 3 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, map_anonymous(3 * PAGE, RW));
    REQUIRE(moved != MAP_FAILED, "mremap");
    EXPECT_EQUAL(call_function(moved + PAGE), 43);
    EXPECT_EQUAL(call_function(moved + 2 * PAGE), 44);
    EXPECT(events >= 3);
    EXPECT_EQUAL(munmap(moved, PAGE), 0);

    EXPECT_EQUAL(madvise(moved + PAGE, PAGE, MADV_DONTNEED), 0);
    EXPECT_EQUAL(ioctl(faults, UFFDIO_UNREGISTER, &(struct uffdio_range){(uintptr_t)moved + PAGE, 2 * PAGE}), 0);
    EXPECT_EQUAL(moved[PAGE + DATA_OFFSET], 0);
    EXPECT_EQUAL(call_function(moved + 2 * PAGE), 44);
    return verdict();
}
