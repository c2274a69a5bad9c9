// Signals. Their numbers and flags are the host's, except in what a signal frame holds.
#pragma once

#include <array>
#include <csignal>

#include "linux/abi/kernel_abi.h"
#include "support/types.h"

namespace transom::os {

using SignalSet = u64;

constexpr int signal_count = 64;
constexpr SignalSet signal_bit(int signal) { return u64{1} << (signal - 1); }
constexpr SignalSet all_signals = ~u64{0};
constexpr SignalSet unblockable_signals = signal_bit(SIGKILL) | signal_bit(SIGSTOP);
constexpr SignalSet stopping_signals =
    signal_bit(SIGSTOP) | signal_bit(SIGTSTP) | signal_bit(SIGTTIN) | signal_bit(SIGTTOU);
constexpr SignalSet ignored_by_default =
    signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH);
// Translated code and guarded accesses need these, so the host always handles them and never blocks them.
constexpr SignalSet fault_signals = signal_bit(SIGSEGV) | signal_bit(SIGBUS) | signal_bit(SIGFPE);
inline constexpr std::array fault_signal_numbers{SIGBUS, SIGFPE, SIGSEGV};  // As the kernel hands them out.
// A tracer's translator needs this one as well; see linux/task/tracing/tracer.h.
constexpr SignalSet child_signal = signal_bit(SIGCHLD);
// Those that the translator may have to keep pending itself.
constexpr SignalSet holdable_signals = fault_signals | child_signal;
inline constexpr std::array holdable_signal_numbers{SIGBUS, SIGFPE, SIGSEGV, SIGCHLD};
// Those whose default action is to dump core.
constexpr SignalSet dumping_signals = fault_signals | signal_bit(SIGQUIT) | signal_bit(SIGILL) | signal_bit(SIGTRAP) |
                                      signal_bit(SIGABRT) | signal_bit(SIGXCPU) | signal_bit(SIGXFSZ) |
                                      signal_bit(SIGSYS);

struct SignalAction {
    static constexpr u64 default_handler = 0;
    static constexpr u64 ignore_handler = 1;
    static constexpr u64 restorer_flag = 0x04000000;

    u64 handler = default_handler;
    u64 flags = 0;
    u64 restorer = 0;
    SignalSet mask = 0;

    bool has_handler() const { return handler > ignore_handler; }

    // The structure of rt_sigaction, in one ABI's layout and values.
    using Bytes = std::array<u8, 32>;
    static SignalAction from(const KernelAbi& kernel, const Bytes& bytes);
    Bytes bytes_for(const KernelAbi& kernel) const;
    static bool has_restorer(const KernelAbi& kernel);
};

// What the guest's processor would have reported about an exception, for its signal frames.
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
    Trap trap{};  // The guest's ABI fills this in.
    // What the host knows about an access.
    bool is_write = false;
    bool was_in_memory = false;
};

// The generic stack_t.
struct SignalStack {
    static constexpr u32 auto_disarm = 1U << 31;

    u64 base = 0;
    u32 flags = SS_DISABLE;
    u32 padding = 0;
    u64 size = 0;

    static SignalStack from_host(const stack_t& stack);
    stack_t for_host() const;
    bool holds(u64 stack_pointer) const { return stack_pointer > base && stack_pointer - base <= size; }
};

// The generic siginfo_t.
struct alignas(8) SignalInfo {
    i32 signal, error, code;
    std::array<u8, 116> details;

    static SignalInfo from_host(const siginfo_t& info);
};

// What a signal frame keeps beside the registers.
struct SavedSignalState {
    SignalSet mask = 0;
    SignalStack stack;
    bool has_stack = true;
};

struct SignalFrame {
    u64 address;
    SignalInfo info;
    const SignalAction& action;
    SavedSignalState saved;
    Trap trap;  // The task's latest, whatever the signal.
    u64 vdso_restorer;
};

}  // namespace transom::os
