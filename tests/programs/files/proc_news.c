// A file of /proc tells how things are when it is read from its start, not when it was opened or rewound.
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/uio.h>

#include "check.h"

static char text[4096];

static void expect_name(ssize_t size, const char* name) {
    text[size > 0 ? size : 0] = 0;
    CHECK(strstr(text, name), "%s is missing from %s", name, text);
}

int main(void) {
    const struct iovec piece = {text, sizeof text - 1};
    const int file = open("/proc/self/stat", O_RDONLY);
    prctl(PR_SET_NAME, "opened");
    expect_name(read(file, text, piece.iov_len), "(opened)");
    EXPECT_EQUAL(read(file, text, piece.iov_len), 0);
    lseek(file, 0, SEEK_SET);
    prctl(PR_SET_NAME, "rewound");
    expect_name(readv(file, &piece, 1), "(rewound)");
    prctl(PR_SET_NAME, "again");
    expect_name(preadv(file, &piece, 1, 0), "(again)");
    return verdict();
}
