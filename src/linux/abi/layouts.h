// The few structures and flags that differ between the dialects, and so between a guest and its host.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <span>

#include "linux/host/host.h"

namespace transom::os {

// Both guests use the generic open flags; AArch64 permutes four of them.
u64 open_flags_to_host(u64 flags);
u64 open_flags_from_host(u64 flags);

// Each writes a guest's structure, and returns 0 or -EFAULT.
i64 write_stat(Dialect dialect, u64 address, const struct statx& status);

// x86-64 packs epoll_event, leaving out the padding after its first word.
constexpr size_t epoll_event_size(Dialect dialect) { return dialect == Dialect::X86 ? 12 : 16; }
void convert_epoll_event(Dialect from, const u8* source, Dialect to, u8* target);

// x86-64 has a word of padding after each of semid_ds's two times.
using SemaphoreStatus = std::array<u64, 13>;
constexpr size_t semaphore_status_size(Dialect dialect) { return dialect == Dialect::X86 ? 104 : 88; }
SemaphoreStatus convert_semaphore_status(Dialect from, const SemaphoreStatus& source, Dialect to);

}  // namespace transom::os
