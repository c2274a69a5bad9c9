#include "linux/guest/riscv64/abi.h"

#include <bit>
#include <utility>

#include "guest/riscv64/decoder.h"
#include "linux/abi/buffers.h"
#include "linux/abi/guest_access.h"

namespace transom::os::riscv64 {

const Abi& linux_abi() {
    static constinit LinuxAbi abi;
    return abi;
}

const guest::Guest& LinuxAbi::guest() const {
    if (!guest_) guest_ = &guest::riscv64::guest(processor_);
    return *guest_;
}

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
    of(state).vector.reset(processor_.vectors.register_size);
    start_vector_control(of(state));
}

Request LinuxAbi::read_call(const void* state) const {
    const auto& x = of(state).x;
    Request request(traits.kernel, x[a7], {x[a0], x[a1], x[a2], x[a3], x[a4], x[a5]});
    if (const u8 bits = of(state).masked_pointer_bits) {
        request.tag_bits = of(state).passes_tags_to_calls ? bits : 0;
        remove_tags(request, bits);
    }
    return request;
}

// A vector access that is inline may reach further than its active elements, and cannot tell at which it has faulted.
bool LinuxAbi::absorb_fault(void* state, const ir::Stop& stop, const Fault& /*access*/, const Vdso& /*vdso*/) const {
    State& cpu = of(state);
    if (stop.reason != ir::StopReason::MemoryFault || std::exchange(cpu.vector.fault_is_exact, false)) return false;
    const auto bytes = read_guest<std::array<u8, 4>>(cpu.pc);
    return bytes && guest::riscv64::is_vector_access(*guest::riscv64::decode(*bytes));
}

CallRegisters LinuxAbi::call_registers(void* state) const {
    auto& x = of(state).x;
    return {traits.kernel, &x[a7], {&x[a0], &x[a1], &x[a2], &x[a3], &x[a4], &x[a5]}, &x[a0], false};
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
