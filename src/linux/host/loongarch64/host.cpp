// The Linux layer's view of a LoongArch host.
#if defined(__loongarch64)

#include "linux/host/context.h"
#include "linux/host/loongarch64/stores.h"

namespace transom::os::host {

const KernelAbi& kernel = loongarch64_kernel;

void* pc_in(mcontext_t& machine) { return &machine.__pc; }
void* register_in(mcontext_t& machine, size_t number) { return number == 0 ? nullptr : &machine.__gregs[number]; }
void read_vector_registers(const mcontext_t& /*machine*/, codegen::HostRegisters& /*into*/) {}
u64 signal_restorer() { return 0; }

void refuse_misaligned_accesses(bool /*refuses*/) {}

// The kernel gives no details about a misaligned access that it cannot emulate.
Fault context_fault(const siginfo_t& info, const void* context) {
    if (info.si_signo == SIGBUS && info.si_code == SI_KERNEL) return {SIGBUS, BUS_ADRALN};
    return page_fault(info, loongarch64::is_store(*reinterpret_cast<const u32*>(context_pc(context))));
}

}  // namespace transom::os::host

#endif
