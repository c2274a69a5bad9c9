// The Linux layer's view of an x86-64 host.
#if defined(__x86_64__)

#include "linux/host/context.h"
#include "support/bits.h"

extern "C" void transom_signal_return();

namespace transom::os::host {
namespace {

constexpr std::array slot_of_register{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                      REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

}  // namespace

const KernelAbi& kernel = x86_64_kernel;

void* pc_in(mcontext_t& machine) { return &machine.gregs[REG_RIP]; }

void* register_in(mcontext_t& machine, size_t number) {
    return number < slot_of_register.size() ? &machine.gregs[slot_of_register[number]] : nullptr;
}

void read_vector_registers(const mcontext_t& machine, codegen::HostRegisters& into) {
    for (size_t i = 0; i < slot_of_register.size(); ++i)
        into.vector[i] = read_unaligned<u128>(&machine.fpregs->_xmm[i]);
}

u64 signal_restorer() { return reinterpret_cast<u64>(transom_signal_return); }

void refuse_misaligned_accesses(bool /*refuses*/) {}

Fault context_fault(const siginfo_t& info, const void* context) {
    constexpr u64 present = 1, write = 2;
    const u64 error_code = machine_of(context).gregs[REG_ERR];
    Fault fault = page_fault(info, error_code & write);
    fault.was_in_memory = error_code & present;
    // For an address beyond its address space, the processor picks the signal by the register that held the address.
    if (info.si_code == SI_KERNEL) fault.signal = SIGSEGV;
    return fault;
}

}  // namespace transom::os::host

#endif
