// The Linux layer's view of an AArch64 host.
#if defined(__aarch64__)

#include "linux/host/aarch64/stores.h"
#include "linux/host/context.h"

namespace transom::os::host {

const KernelAbi& kernel = aarch64_kernel;

void* pc_in(mcontext_t& machine) { return &machine.pc; }
void* register_in(mcontext_t& machine, size_t number) { return number == 31 ? &machine.sp : &machine.regs[number]; }
void read_vector_registers(const mcontext_t& /*machine*/, codegen::HostRegisters& /*into*/) {}
u64 signal_restorer() { return 0; }

void refuse_misaligned_accesses(bool /*refuses*/) {}

Fault context_fault(const siginfo_t& info, const void* context) {
    return page_fault(info, aarch64::is_store(*reinterpret_cast<const u32*>(context_pc(context))));
}

}  // namespace transom::os::host

#endif
