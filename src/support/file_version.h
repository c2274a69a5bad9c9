#pragma once

#include <sys/stat.h>

#include "support/types.h"

namespace transom {

constexpr i64 nanoseconds_of(const timespec& time) { return time.tv_sec * i64{1'000'000'000} + time.tv_nsec; }

// A number that changes whenever the file does, even if its modification time is put back. It is 0 if the file could
// still change unnoticed, because its clock has not ticked since the last change or counts only seconds.
u64 version_of(const struct stat& status);
// False where a store through a shared mapping can leave the times alone.
bool times_follow_stores(int descriptor);

}  // namespace transom
