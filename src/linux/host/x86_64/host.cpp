// The Linux layer's view of an x86-64 host.
#if defined(__x86_64__)

#include "linux/host/host.h"

#include <elf.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "support/bits.h"
#include "support/system_call.h"

using transom::i64;
using transom::u64;

extern "C" {
i64 transom_windowed_call(const void* attention, u64 number, const u64* arguments, i64 postponed);
i64 transom_clone_and_call(u64 number, const u64* arguments, void (*entry)(void*), void* argument);
[[noreturn]] void transom_leave_stack_and_exit(void* flag, u64 number, int status);
void transom_signal_return();
extern const char transom_window_start[], transom_window_end[], transom_window_closed[];
}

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

i64 windowed_call(const std::atomic<bool>& attention, u64 number, const Arguments& arguments) {
    return transom_windowed_call(&attention, number, arguments.data(), call_postponed);
}

// To restart an interrupted call the kernel steps back onto the instruction, which is inside the window too.
void close_window(void* context) {
    const u64 pc = context_pc(context);
    if (pc >= reinterpret_cast<u64>(transom_window_start) && pc < reinterpret_cast<u64>(transom_window_end)) {
        set_context_pc(context, reinterpret_cast<u64>(transom_window_closed));
    }
}

i64 clone_and_call(u64 number, const Arguments& arguments, void (*entry)(void*), void* argument) {
    return transom_clone_and_call(number, arguments.data(), entry, argument);
}

Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid) {
    return {flags, stack, parent_tid, child_tid};
}

void leave_stack_and_exit(std::atomic<bool>& stack_is_free, u64 number, int status) {
    transom_leave_stack_and_exit(&stack_is_free, number, status);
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

Trap context_trap(const void* context) {
    const greg_t* slots = machine(context).gregs;
    return {static_cast<u64>(slots[REG_TRAPNO]), static_cast<u64>(slots[REG_ERR]), static_cast<u64>(slots[REG_CR2])};
}

}  // namespace transom::os::host

#endif
