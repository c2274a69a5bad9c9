// PTRACE_GET_SYSCALL_INFO and PTRACE_SET_SYSCALL_INFO, which show a system call in one layout for all architectures.
#pragma once

#include "linux/calls/tracing/stopped_guest.h"

namespace transom::os {

i64 describe_call(StoppedGuest& guest, u64 address, u64 size);
i64 change_call(StoppedGuest& guest, u64 address, u64 size);

}  // namespace transom::os
