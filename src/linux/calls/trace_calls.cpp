// The part of ptrace that means the same for a translated process: stopping it and reaching its memory, as Wine's
// server does. Its registers are the translator's, so no request may show or change them.
#include <sys/ptrace.h>

#include <cerrno>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/task/task.h"

namespace transom::os {

i64 sys_ptrace(const Call& call) {
    switch (call[0]) {
        case PTRACE_ATTACH:
        case PTRACE_DETACH:
        case PTRACE_CONT:
        case PTRACE_PEEKTEXT:
        case PTRACE_PEEKDATA:
        case PTRACE_POKEDATA: return forward(call);
        // The debug registers are all zero, and stay so.
        case PTRACE_PEEKUSER: return call.task.abi.is_debug_register(call[2]) ? write_guest(call[3], u64{0}) : -ENOSYS;
        case PTRACE_POKEUSER: return call.task.abi.is_debug_register(call[2]) && call[3] == 0 ? 0 : -ENOSYS;
        default: return -ENOSYS;
    }
}

}  // namespace transom::os
