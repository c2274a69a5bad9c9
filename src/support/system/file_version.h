#pragma once

#include <sys/stat.h>

#include "support/types.h"

namespace transom {

constexpr i64 nanoseconds_of(const timespec& time) { return time.tv_sec * i64{1'000'000'000} + time.tv_nsec; }

// Hashing less guest code than this is about as quick as finding out its file's version and looking that up.
constexpr u64 least_code_size_for_version = 128 << 10;

// For a file that nobody maps for writing: a number that changes whenever the file does, even if its modification time
// is put back. It is 0 if the file could still change unnoticed, because its clock has not ticked since the last change
// or counts only seconds.
u64 version_of(const struct stat& status);

// The same for any file, of which `size` bytes are mapped as code. It also changes at any later store through a shared
// mapping, even one that exists already. It is 0 where that cannot be arranged, or is not worth it.
u64 version_of_code(int descriptor, const struct stat& status, u64 size);

}  // namespace transom
