// What the Linux layer needs from each host: raw entries into the kernel, and the context of a signal handler.
#pragma once

#include <array>
#include <atomic>
#include <csignal>

#include "codegen/host_registers.h"
#include "support/types.h"

namespace transom::os {

using Arguments = std::array<u64, 6>;

// The result of a call that has not happened and must be made again once signals are delivered. No call returns it.
constexpr i64 call_postponed = -0x7fffffff7fffffff;

// x86-64 has its own call numbers and its own layouts of a few structures; the other architectures share theirs.
enum class Dialect : u8 { Generic, X86 };

// What the CPU reported about a fault, in x86 terms.
struct Trap {
    u64 number = 0;
    u64 error = 0;
    u64 address = 0;
};

// A signal that an instruction raised.
struct Fault {
    int signal = 0;
    int code = 0;
    u64 address = 0;
    Trap trap;
};

}  // namespace transom::os

namespace transom::os::host {

#if defined(__x86_64__)
constexpr Dialect dialect = Dialect::X86;
#else
constexpr Dialect dialect = Dialect::Generic;
#endif

u16 elf_machine();

// Makes a system call unless `attention` is set. Testing the flag and entering the kernel form a window in which a
// signal handler can still take the call back with close_window(), so a call never blocks on an undelivered signal.
i64 windowed_call(const std::atomic<bool>& attention, u64 number, const Arguments& arguments);
void close_window(void* context);

// Makes a `clone` or `clone3` call whose child has a new stack, on which it calls `entry(argument)`.
i64 clone_and_call(u64 number, const Arguments& arguments, void (*entry)(void*), void* argument);
Arguments clone_arguments(u64 flags, u64 stack, u64 parent_tid, u64 child_tid);

// Makes an `exit` or `exit_group` call, having set `stack_is_free` after its last use of the stack.
[[noreturn]] void leave_stack_and_exit(std::atomic<bool>& stack_is_free, u64 number, int status);

// `rt_sigaction` in the host's own layout. Either pointer may be null.
struct Action {
    u64 handler = 0;
    u64 flags = 0;
    u64 mask = 0;
};
i64 change_action(int signal, const Action* action, Action* previous);

// A signal handler's ucontext_t. Only the PC and the general registers count; AArch64's sp is number 31.
u64 context_pc(const void* context);
void set_context_pc(void* context, u64 pc);
codegen::HostRegisters context_registers(const void* context);
void set_context_registers(void* context, const codegen::HostRegisters& registers);
// An access that the host refuses for its alignment alone has the code BUS_ADRALN.
Fault context_fault(const siginfo_t& info, const void* context);

// For hosts that have no x86 error code. It takes a page that may not be written to be present.
inline Fault page_fault(const siginfo_t& info, bool is_store) {
    constexpr u64 vector = 14, present = 1, write = 2, user = 4;
    const auto address = reinterpret_cast<u64>(info.si_addr);
    const bool is_forbidden = info.si_signo == SIGSEGV && info.si_code == SEGV_ACCERR;
    const u64 error = user | (is_store ? write : 0) | (is_store && is_forbidden ? present : 0);
    return {info.si_signo, info.si_code, address, {vector, error, address}};
}

}  // namespace transom::os::host
