// What opening a file involves, for the other ways to do it.
#pragma once

#include "linux/files/host_path.h"

namespace transom::os {

class Process;

HostPath path_to_open(const Process& process, int folder, u64 guest_address, u64 flags);
// A negated error number, or 0.
i64 refusal_to_open(const HostPath& path, int folder, u64 flags);

}  // namespace transom::os
