// The calls that name a Unix socket by its path, which -L applies to as to any other.
#pragma once

#include <sys/un.h>

#include "linux/calls/syscall.h"
#include "linux/files/paths.h"

namespace transom::os {

struct HostAddress {
    i64 refusal = 0;
    u32 size = 0;  // 0 if the guest's own address will do.
    sockaddr_un address{};

    bool is_guests_own() const { return refusal == 0 && size == 0; }
};

HostAddress resolve_address(const Call& call, u64 address, u32 size, PathUse use);

}  // namespace transom::os
