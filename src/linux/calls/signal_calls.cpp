// The system calls that change or inspect a task's signal state.
#include "linux/calls/signal_calls.h"

#include <cerrno>
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/signals/sent_faults.h"
#include "linux/signals/signal_delivery.h"
#include "linux/signals/tracer_waits.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/signal_mask.h"

namespace transom::os {
namespace {

constexpr u64 expose_tag_bits = 0x800;
constexpr u64 known_action_flags =
    SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | SA_RESETHAND | expose_tag_bits;

std::optional<SignalAction> read_action(const KernelAbi& kernel, u64 address) {
    SignalAction::Bytes bytes;
    if (copy_from_guest(bytes.data(), address, kernel.layout_of(Structure::Sigaction).size)) return std::nullopt;
    SignalAction action = SignalAction::from(kernel, bytes);
    action.flags &= known_action_flags | (SignalAction::has_restorer(kernel) ? SignalAction::restorer_flag : 0);
    action.mask &= ~unblockable_signals;
    return action;
}

i64 write_action(const KernelAbi& kernel, u64 address, const SignalAction& action) {
    return copy_to_guest(address, action.bytes_for(kernel).data(), kernel.layout_of(Structure::Sigaction).size);
}

std::optional<SignalSet> combine_masks(int how, SignalSet current, SignalSet given) {
    switch (how) {
        case SIG_BLOCK: return current | given;
        case SIG_UNBLOCK: return current & ~given;
        case SIG_SETMASK: return given;
        default: return std::nullopt;
    }
}

}  // namespace

// The host applies the mask itself, atomically. It may block fault signals for that time, as no guest code runs.
i64 wait_under_mask(const Call& call, const Arguments& arguments, u64 mask) {
    const std::optional<SignalSet> temporary = mask ? read_guest<SignalSet>(mask) : std::nullopt;
    if (!temporary) return call.to_host(arguments);
    HostSignals& signals = call.task.signals;
    drop_ignored_child_signal(call.task, *temporary);
    const i64 result = signals.held() & ~*temporary ? -EINTR : call.to_host(arguments);
    if (result == -EINTR && (signals.attention() || (signals.held() & ~*temporary))) {
        call.task.mask_after_handler = signals.mask();
        signals.set_mask(*temporary);
    }
    return result;
}

i64 sys_rt_sigaction(const Call& call) {
    Task& task = call.task;
    const int signal = call.integer(0);
    if (call[3] != sizeof(KernelSignalSet)) return -EINVAL;
    const std::optional<SignalAction> wanted = call[1] ? read_action(call.caller, call[1]) : std::nullopt;
    if (call[1] && !wanted) return -EFAULT;
    if (signal < 1 || signal > signal_count || (wanted && (signal_bit(signal) & unblockable_signals))) return -EINVAL;

    // The C library keeps these two for itself, and handles one as soon as there is a second thread.
    const bool is_internal = signal == 32 || signal == 33;
    if (wanted && wanted->has_handler() && (wanted->flags & SA_SIGINFO) && !is_internal) {
        task.process.engine.expose_state();
    }
    SignalAction previous;
    {
        const std::lock_guard lock(task.process.task_lock);
        if (call[2]) previous = task.handlers.action(signal);
        if (wanted) task.handlers.set_action(signal, *wanted);
    }
    if (wanted && wanted->handler == SignalAction::ignore_handler) task.signals.discard_held(signal_bit(signal));
    return call[2] ? write_action(call.caller, call[2], previous) : 0;
}

i64 sys_rt_sigprocmask(const Call& call) {
    HostSignals& signals = call.task.signals;
    const SignalSet previous = signals.mask();
    if (call[3] != sizeof(KernelSignalSet)) return -EINVAL;
    if (call[1]) {
        const auto given = read_guest<SignalSet>(call[1]);
        if (!given) return -EFAULT;
        const auto wanted = combine_masks(call.integer(0), previous, *given);
        if (!wanted) return -EINVAL;
        if (!signals.try_set_mask(*wanted)) return call_postponed;
    }
    return call[2] ? write_guest(call[2], previous) : 0;
}

i64 sys_rt_sigpending(const Call& call) {
    const HostSignals& signals = call.task.signals;
    if (call[1] > sizeof(SignalSet)) return -EINVAL;
    KernelSignalSet on_host{};
    if (const i64 result = call.to_host({address_of(on_host), sizeof on_host})) return result;
    const SignalSet pending =
        convert_signal_set((on_host[0] | signals.held()) & signals.mask(), host::kernel, call.caller);
    return copy_to_guest(call[0], &pending, call[1]);
}

i64 sys_rt_sigsuspend(const Call& call) { return wait_under_mask(call, call.arguments, call[0]); }

i64 sys_rt_sigtimedwait(const Call& call) {
    Task& task = call.task;
    const SignalSet wanted = call[3] == sizeof(KernelSignalSet) ? read_guest<SignalSet>(call[0]).value_or(0) : 0;
    std::optional<siginfo_t> info = task.signals.take_held(wanted);
    if (!info) {
        siginfo_t dequeued{};
        const i64 result = call.to_host({call[0], address_of(dequeued), call[2], call[3]});
        if (result == -EINTR && (task.signals.held() & wanted)) return call_postponed;
        if (result < 0) return result;
        if (!redeem_nudge(task, dequeued)) return call_postponed;
        info = dequeued.si_signo == SIGCHLD ? exchange_child_signal(task, dequeued) : dequeued;
        if (!info) return call_postponed;
    }
    return call[1] && write_guest(call[1], *info) ? -EFAULT : info->si_signo;
}

i64 sys_signalfd4(const Call& call) {
    if (read_guest<SignalSet>(call[1]).value_or(0) & child_signal) expect_polls_for_child_signal();
    return forward(call);
}

// The caller leaves the result register alone.
i64 sys_rt_sigreturn(const Call& call) {
    Task& task = call.task;
    if (const auto saved = task.abi.pop_signal_frame(task.state())) {
        task.signals.set_mask(convert_signal_set(saved->mask, generic_kernel, host::kernel));
        if (saved->has_stack) change_signal_stack(task, saved->stack);
    } else {
        raise_fault(task, {SIGSEGV, SI_KERNEL, 0, task.latest_trap});
    }
    return 0;
}

i64 sys_sigaltstack(const Call& call) {
    const SignalStack previous = describe_signal_stack(call.task);
    if (call[0]) {
        const auto wanted = read_guest<stack_t>(call[0]);
        if (!wanted) return -EFAULT;
        if (const i64 error = change_signal_stack(call.task, SignalStack::from_host(*wanted))) return error;
    }
    return call[1] ? write_guest(call[1], previous.for_host()) : 0;
}

// A task may send itself a signal that looks like a fault, and crash reporters do. It arrives as the call returns.
i64 queue_signal(const Call& call) {
    if (call.id == CallId::rt_tgsigqueueinfo) announce_signal_for_thread(call.task, call.integer(1), call.integer(2));
    call.task.is_queueing_signal = true;
    const i64 result = forward(call);
    call.task.is_queueing_signal = false;
    return result;
}

}  // namespace transom::os
