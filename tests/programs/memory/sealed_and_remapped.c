// mseal fixes mappings, and remap_file_pages reorders the pages of a shared one, code included.
#include <sys/syscall.h>

#include "check.h"
#include "generated_code.h"
#include "missing_calls.h"

static long seal(void* address, size_t size) { return syscall(462, address, size, 0); }

static void seals(void) {
    char* area = map_anonymous(5 * PAGE, RWX);
    char *code = area + PAGE, *constant = area + 2 * PAGE, *free = area + 3 * PAGE;
    if (seal(area, 0) != 0 && is_missing("mseal")) return;
    *constant = 7;
    EXPECT(mprotect(constant, PAGE, PROT_READ) == 0 && munmap(area + 4 * PAGE, PAGE) == 0);
    EXPECT_ERROR(seal(code + 1, PAGE), EINVAL);
    EXPECT_ERROR(seal(free, 2 * PAGE), ENOMEM);
    EXPECT_EQUAL(seal(code, PAGE + 1), 0);

    EXPECT_ERROR(munmap(area, PAGE + 1), EPERM);
    EXPECT_ERROR(mprotect(constant, PAGE, RW), EPERM);
    EXPECT_ERROR(mmap(constant, PAGE, RW, ANONYMOUS | MAP_FIXED, -1, 0), EPERM);
    EXPECT_ERROR(mmap(constant, PAGE, RW, ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0), EEXIST);
    EXPECT_ERROR(mremap(code, PAGE, 9 * PAGE, MREMAP_MAYMOVE), EPERM);
    EXPECT_ERROR(mremap(free, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code), EPERM);
    EXPECT_ERROR(madvise(constant, PAGE, MADV_DONTNEED), EPERM);
    EXPECT(madvise(constant, PAGE, MADV_WILLNEED) == 0 && *constant == 7);

    for (int value = 1; value <= 3; value++) {
        emit_function(code, value);
        flush_function(code);
        EXPECT_EQUAL(call_function(code), value);
    }
    EXPECT(madvise(code, PAGE, MADV_DONTNEED) == 0 && *code == 0);
    EXPECT(munmap(area, PAGE) == 0 && munmap(free, PAGE) == 0);
}

static void remapping(void) {
    if (remap_file_pages(NULL, 0, 0, 0, 0) != 0 && is_missing("remap_file_pages")) return;
    const int file = memfd_create("pages", 0);
    EXPECT_EQUAL(ftruncate(file, 2 * PAGE), 0);
    char* area = mmap(NULL, 2 * PAGE, RWX, MAP_SHARED, file, 0);
    for (int page = 0; page < 2; page++) emit_function(area + page * PAGE, page + 1);
    flush_function(area);
    EXPECT_EQUAL(call_function(area), 1);
    EXPECT_EQUAL(remap_file_pages(area, PAGE, 0, 1, 0), 0);
    EXPECT_EQUAL(call_function(area), 2);
    EXPECT_ERROR(remap_file_pages(map_anonymous(PAGE, RW), PAGE, 0, 0, 0), EINVAL);
}

int main(void) {
    seals();
    remapping();
    return verdict();
}
