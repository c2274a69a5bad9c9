// A program that does not know of large files cannot open one, and so cannot truncate it.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "check.h"

enum { LARGE = 0100000 };

int main(void) {
    char path[] = "/tmp/large-XXXXXX";
    const int file = mkstemp64(path);
    REQUIRE(file >= 0 && ftruncate64(file, 0x7fffffff) == 0, "making a file");
    EXPECT(syscall(SYS_open, path, O_RDONLY) >= 0);
    EXPECT(ftruncate64(file, 0x80000000) == 0);
    EXPECT_ERROR(syscall(SYS_open, path, O_RDONLY), EOVERFLOW);
    EXPECT_ERROR(syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_TRUNC), EOVERFLOW);
    EXPECT(lseek64(file, 0, SEEK_END) == 0x80000000);
    EXPECT(syscall(SYS_open, path, O_PATH) >= 0);
    EXPECT(syscall(SYS_open, path, O_RDONLY | LARGE) >= 0);
    EXPECT(syscall(SYS_creat, path, 0600) >= 0);
    unlink(path);
    return verdict();
}
