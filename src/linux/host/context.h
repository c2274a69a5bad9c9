// What each host's folder supplies, besides `kernel`, context_fault() and entries.S. The rest of host.h is built on it.
#pragma once

#include <ucontext.h>

#include "linux/host/host.h"

namespace transom::os::host {

inline mcontext_t& machine_of(const void* context) {
    return static_cast<ucontext_t*>(const_cast<void*>(context))->uc_mcontext;
}

// These give the address of a 64-bit word in the context. The second is null for a number that names no register.
void* pc_in(mcontext_t& machine);
void* register_in(mcontext_t& machine, size_t number);
void read_vector_registers(const mcontext_t& machine, codegen::HostRegisters& into);

// Where signal handlers return to, or 0 if the kernel provides that.
u64 signal_restorer();

// For a host that does not say whether the page was in memory. One that may not be written is taken to be.
inline Fault page_fault(const siginfo_t& info, bool is_write) {
    const bool is_forbidden = info.si_signo == SIGSEGV && info.si_code == SEGV_ACCERR;
    return {.signal = info.si_signo,
            .code = info.si_code,
            .address = reinterpret_cast<u64>(info.si_addr),
            .is_write = is_write,
            .was_in_memory = is_write && is_forbidden};
}

}  // namespace transom::os::host
