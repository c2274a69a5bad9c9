// The Linux layer's view of an AArch64 host.
#if defined(__aarch64__)

#include "linux/host/host.h"

#include <elf.h>
#include <ucontext.h>

#include <algorithm>

#include "linux/host/aarch64/stores.h"
#include "support/system/system_call.h"

namespace transom::os::host {
namespace {

mcontext_t& machine(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext; }
const mcontext_t& machine(const void* context) { return static_cast<const ucontext_t*>(context)->uc_mcontext; }

}  // namespace

u16 elf_machine() { return EM_AARCH64; }

Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid) {
    return {flags, stack, parent_tid, 0, child_tid};
}

// Without a restorer, a handler returns through the vDSO.
i64 change_action(int signal, const Action* action, Action* previous) {
    struct {
        u64 handler, flags, restorer, mask;
    } wanted{}, found{};
    if (action) wanted = {action->handler, action->flags, 0, action->mask};
    const i64 result = system_call(SYS_rt_sigaction, signal, action ? &wanted : nullptr, &found, sizeof(u64));
    if (previous) *previous = {found.handler, found.flags, found.mask};
    return result;
}

u64 context_pc(const void* context) { return machine(context).pc; }
void set_context_pc(void* context, u64 pc) { machine(context).pc = pc; }

codegen::HostRegisters context_registers(const void* context) {
    codegen::HostRegisters registers{.pc = context_pc(context)};
    std::copy_n(machine(context).regs, 31, registers.general.begin());
    registers.general[31] = machine(context).sp;
    return registers;
}

void set_context_registers(void* context, const codegen::HostRegisters& registers) {
    set_context_pc(context, registers.pc);
    std::copy_n(registers.general.begin(), 31, machine(context).regs);
    machine(context).sp = registers.general[31];
}

Fault context_fault(const siginfo_t& info, const void* context) {
    return page_fault(info, aarch64::is_store(*reinterpret_cast<const u32*>(context_pc(context))));
}

}  // namespace transom::os::host

#endif
