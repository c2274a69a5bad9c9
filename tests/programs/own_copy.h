// Copies the running program to a new file.
#pragma once

#include <fcntl.h>

#include "check.h"

static inline void copy_self(const char* path, mode_t mode) {
    static char block[65536];
    const int from = open("/proc/self/exe", O_RDONLY), to = open(path, O_WRONLY | O_CREAT, mode);
    EXPECT(from >= 0 && to >= 0);
    for (ssize_t size; (size = read(from, block, sizeof block)) > 0;) EXPECT_EQUAL(write(to, block, size), size);
    close(from);
    close(to);
}
