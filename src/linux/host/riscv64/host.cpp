// The Linux layer's view of a RISC-V host.
#if defined(__riscv)

#include "linux/host/host.h"

#include <elf.h>
#include <ucontext.h>

#include <algorithm>

#include "linux/host/riscv64/stores.h"
#include "support/system/system_call.h"

namespace transom::os::host {
namespace {

mcontext_t& machine(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext; }
const mcontext_t& machine(const void* context) { return static_cast<const ucontext_t*>(context)->uc_mcontext; }

}  // namespace

u16 elf_machine() { return EM_RISCV; }

Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid) {
    return {flags, stack, parent_tid, 0, child_tid};
}

i64 change_action(int signal, const Action* action, Action* previous) {
    return system_call(SYS_rt_sigaction, signal, action, previous, sizeof(u64));
}

u64 context_pc(const void* context) { return machine(context).__gregs[REG_PC]; }
void set_context_pc(void* context, u64 pc) { machine(context).__gregs[REG_PC] = pc; }

codegen::HostRegisters context_registers(const void* context) {
    codegen::HostRegisters registers{.pc = context_pc(context)};
    std::copy_n(&machine(context).__gregs[1], 31, &registers.general[1]);
    return registers;
}

void set_context_registers(void* context, const codegen::HostRegisters& registers) {
    set_context_pc(context, registers.pc);
    std::copy_n(&registers.general[1], 31, &machine(context).__gregs[1]);
}

// A processor may report a misaligned atomic access as one that is forbidden.
Fault context_fault(const siginfo_t& info, const void* context) {
    constexpr u32 atomic_opcode = 0x2f;
    const auto* const halves = reinterpret_cast<const u16*>(context_pc(context));
    const u32 instruction = halves[0] | (halves[0] % 4 == 3 ? u32{halves[1]} << 16 : 0);
    if (bit_field(instruction, 6, 0) == atomic_opcode) {
        const u64 address = context_registers(context).general[bit_field(instruction, 19, 15)];
        if (address & low_mask(bit_field(instruction, 14, 12))) return {SIGBUS, BUS_ADRALN, address};
    }
    return page_fault(info, riscv64::is_store(instruction));
}

}  // namespace transom::os::host

#endif
