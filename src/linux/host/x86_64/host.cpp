// The Linux layer's view of an x86-64 host.
#if defined(__x86_64__)

#include "linux/host/host.h"

#include <elf.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "support/bits.h"
#include "support/system/system_call.h"

extern "C" void transom_signal_return();

namespace transom::os::host {
namespace {

constexpr u64 restorer_flag = 0x04000000;
constexpr std::array slot_of_register{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                      REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

struct KernelAction {
    u64 handler, flags, restorer, mask;
};

mcontext_t& machine(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext; }
const mcontext_t& machine(const void* context) { return static_cast<const ucontext_t*>(context)->uc_mcontext; }

}  // namespace

u16 elf_machine() { return EM_X86_64; }

Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid) {
    return {flags, stack, parent_tid, child_tid};
}

i64 change_action(int signal, const Action* action, Action* previous) {
    KernelAction wanted{}, found{};
    if (action) {
        wanted = {action->handler, action->flags | restorer_flag, reinterpret_cast<u64>(transom_signal_return),
                  action->mask};
    }
    const i64 result = system_call(SYS_rt_sigaction, signal, action ? &wanted : nullptr, &found, sizeof(u64));
    if (previous) *previous = {found.handler, found.flags & ~restorer_flag, found.mask};
    return result;
}

u64 context_pc(const void* context) { return machine(context).gregs[REG_RIP]; }
void set_context_pc(void* context, u64 pc) { machine(context).gregs[REG_RIP] = pc; }

codegen::HostRegisters context_registers(const void* context) {
    codegen::HostRegisters registers{.pc = context_pc(context)};
    for (size_t i = 0; i < slot_of_register.size(); ++i) {
        registers.general[i] = machine(context).gregs[slot_of_register[i]];
        registers.vector[i] = read_unaligned<u128>(&machine(context).fpregs->_xmm[i]);
    }
    return registers;
}

void set_context_registers(void* context, const codegen::HostRegisters& registers) {
    set_context_pc(context, registers.pc);
    for (size_t i = 0; i < slot_of_register.size(); ++i) {
        machine(context).gregs[slot_of_register[i]] = registers.general[i];
    }
}

Fault context_fault(const siginfo_t& info, const void* context) {
    const greg_t* slots = machine(context).gregs;
    // For an address beyond its address space, the processor picks the signal by the register that held the address.
    return {info.si_code == SI_KERNEL ? SIGSEGV : info.si_signo,
            info.si_code,
            reinterpret_cast<u64>(info.si_addr),
            {static_cast<u64>(slots[REG_TRAPNO]), static_cast<u64>(slots[REG_ERR]), static_cast<u64>(slots[REG_CR2])}};
}

}  // namespace transom::os::host

#endif
