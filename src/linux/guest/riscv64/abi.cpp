#include "linux/guest/riscv64/abi.h"

#include <bit>

#include "guest/riscv64/guest.h"

namespace transom::os::riscv64 {

const Abi& linux_abi() {
    static constexpr LinuxAbi abi;
    return abi;
}

const guest::Guest& LinuxAbi::guest() const { return guest::riscv64::guest(extensions_); }

FunctionConvention LinuxAbi::function_convention() const {
    return {"sp", {"a0", "a1", "a2", "a3", "a4", "a5"}, "a0", "ra"};
}

std::span<const CallId> LinuxAbi::vdso_calls() const {
    static constexpr std::array calls{CallId::rt_sigreturn, CallId::vdso_clock_gettime, CallId::vdso_gettimeofday,
                                      CallId::vdso_clock_getres, CallId::vdso_getcpu};
    return calls;
}

// Unwinders recognise a signal frame by the first two instructions.
VdsoFunction LinuxAbi::vdso_function(u32 call_number) const {
    constexpr u32 load_a7 = 0x00000893, ecall = 0x00000073, ret = 0x00008067;
    return std::bit_cast<VdsoFunction>(std::array<u32, 4>{load_a7 | call_number << 20, ecall, ret, 0});
}

void LinuxAbi::start_program(void* state, u64 entry, u64 stack_pointer) const {
    of(state).pc = entry;
    of(state).x[sp] = stack_pointer;
}

Request LinuxAbi::read_call(const void* state) const {
    const auto& x = of(state).x;
    return {traits.kernel, x[a7], {x[a0], x[a1], x[a2], x[a3], x[a4], x[a5]}};
}

Fault LinuxAbi::fault_for(void* state, const ir::Stop& stop, const Fault& access) const {
    const u64 pc = of(state).pc;
    switch (stop.reason) {
        case ir::StopReason::MemoryFault:
        case ir::StopReason::FetchFault:
            // An x86 host reports an address beyond its address space as a fault of another kind.
            return {access.signal, access.code == SI_KERNEL ? SEGV_MAPERR : access.code, access.address};
        case ir::StopReason::Breakpoint: return {SIGTRAP, TRAP_BRKPT, pc};
        case ir::StopReason::MisalignedAccess: return {SIGBUS, BUS_ADRALN, pc};
        default: return {SIGILL, ILL_ILLOPC, pc};
    }
}

}  // namespace transom::os::riscv64
