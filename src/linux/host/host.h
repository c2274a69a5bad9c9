// What the Linux layer needs from each host: raw entries into the kernel, and the context of a signal handler.
#pragma once

#include <atomic>
#include <csignal>

#include "codegen/host_registers.h"
#include "linux/abi/signal_types.h"

namespace transom::os::host {

// Makes a system call unless `attention` is set. Testing the flag and entering the kernel form a window in which a
// signal handler can still take the call back with close_window(), so a call never blocks on an undelivered signal.
i64 windowed_call(const std::atomic<bool>& attention, u64 number, const Arguments& arguments);
void close_window(void* context);

// Makes a `clone` or `clone3` call whose child has a new stack, on which it calls `entry(argument)`.
i64 clone_and_call(u64 number, const Arguments& arguments, void (*entry)(void*), void* argument);
Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid);

// Makes an `exit` or `exit_group` call, having set `stack_is_free` after its last use of the stack.
[[noreturn]] void leave_stack_and_exit(std::atomic<bool>& stack_is_free, u64 number, int status);

// `rt_sigaction`, with the host's own restorer. Either pointer may be null.
i64 change_action(int signal, const SignalAction* action, SignalAction* previous);

// A signal handler's ucontext_t. Only the PC and the general registers count; AArch64's sp is number 31.
u64 context_pc(const void* context);
void set_context_pc(void* context, u64 pc);
codegen::HostRegisters context_registers(const void* context);
void set_context_registers(void* context, const codegen::HostRegisters& registers);
// A kernel may emulate a misaligned access, slowly. Where the back end can do better, this has it raise SIGBUS instead.
// Threads, children and new programs inherit the choice.
void refuse_misaligned_accesses(bool refuses);

// An access that the host refuses for its alignment alone has the code BUS_ADRALN.
Fault context_fault(const siginfo_t& info, const void* context);

}  // namespace transom::os::host
