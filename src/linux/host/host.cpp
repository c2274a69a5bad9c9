#include "linux/host/context.h"
#include "support/bits.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os::host {

Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid) {
    if (kernel.clone_takes_tls_first) return {flags, stack, parent_tid, 0, child_tid};
    return {flags, stack, parent_tid, child_tid};
}

i64 change_action(int signal, const SignalAction* action, SignalAction* previous) {
    SignalAction::Bytes wanted{}, found{};
    if (action) {
        const u64 restorer = signal_restorer();
        const u64 flags = action->flags | (restorer != 0 ? SignalAction::restorer_flag : 0);
        wanted = SignalAction{action->handler, flags, restorer, action->mask}.bytes_for(kernel);
    }
    const i64 result =
        system_call(SYS_rt_sigaction, signal, action ? &wanted : nullptr, &found, sizeof(KernelSignalSet));
    if (previous) {
        *previous = SignalAction::from(kernel, found);
        previous->flags &= ~SignalAction::restorer_flag;
    }
    return result;
}

u64 context_pc(const void* context) { return read_unaligned<u64>(pc_in(machine_of(context))); }
void set_context_pc(void* context, u64 pc) { write_unaligned(pc_in(machine_of(context)), pc); }

codegen::HostRegisters context_registers(const void* context) {
    codegen::HostRegisters registers{.pc = context_pc(context)};
    for (size_t i = 0; i < registers.general.size(); ++i) {
        if (const void* word = register_in(machine_of(context), i)) registers.general[i] = read_unaligned<u64>(word);
    }
    read_vector_registers(machine_of(context), registers);
    return registers;
}

void set_context_registers(void* context, const codegen::HostRegisters& registers) {
    set_context_pc(context, registers.pc);
    for (size_t i = 0; i < registers.general.size(); ++i) {
        if (void* word = register_in(machine_of(context), i)) write_unaligned(word, registers.general[i]);
    }
}

}  // namespace transom::os::host
