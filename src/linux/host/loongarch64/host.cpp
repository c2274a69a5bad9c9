// The Linux layer's view of a LoongArch host.
#if defined(__loongarch64)

#include "linux/host/host.h"

#include <elf.h>
#include <ucontext.h>

#include <algorithm>

#include "linux/host/loongarch64/stores.h"
#include "support/system/system_call.h"

namespace transom::os::host {
namespace {

mcontext_t& machine(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext; }
const mcontext_t& machine(const void* context) { return static_cast<const ucontext_t*>(context)->uc_mcontext; }

}  // namespace

u16 elf_machine() { return EM_LOONGARCH; }

Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid) {
    return {flags, stack, parent_tid, child_tid};
}

i64 change_action(int signal, const Action* action, Action* previous) {
    return system_call(SYS_rt_sigaction, signal, action, previous, sizeof(u64));
}

u64 context_pc(const void* context) { return machine(context).__pc; }
void set_context_pc(void* context, u64 pc) { machine(context).__pc = pc; }

codegen::HostRegisters context_registers(const void* context) {
    codegen::HostRegisters registers{.pc = context_pc(context)};
    std::copy_n(&machine(context).__gregs[1], 31, &registers.general[1]);
    return registers;
}

void set_context_registers(void* context, const codegen::HostRegisters& registers) {
    set_context_pc(context, registers.pc);
    std::copy_n(&registers.general[1], 31, &machine(context).__gregs[1]);
}

// The kernel gives no details about a misaligned access that it cannot emulate.
Fault context_fault(const siginfo_t& info, const void* context) {
    if (info.si_signo == SIGBUS && info.si_code == SI_KERNEL) return {SIGBUS, BUS_ADRALN};
    return page_fault(info, loongarch64::is_store(*reinterpret_cast<const u32*>(context_pc(context))));
}

}  // namespace transom::os::host

#endif
