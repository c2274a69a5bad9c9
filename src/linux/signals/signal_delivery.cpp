#include "linux/signals/signal_delivery.h"

#include <cerrno>
#include <mutex>

#include "linux/report/core_file.h"
#include "linux/report/crash_report.h"
#include "linux/report/strace.h"
#include "linux/signals/sent_faults.h"
#include "linux/task/process.h"
#include "linux/task/task.h"

namespace transom::os {
namespace {

bool is_on_signal_stack(const Task& task, u64 stack_pointer) {
    return !(task.signal_stack.flags & SignalStack::auto_disarm) && task.signal_stack.holds(stack_pointer);
}

SignalAction take_action(Task& task, int signal) {
    const std::lock_guard lock(task.process.task_lock);
    const SignalAction action = task.handlers.action(signal);
    if (action.has_handler() && (action.flags & SA_RESETHAND)) {
        SignalAction reset = action;
        reset.handler = SignalAction::default_handler;
        task.handlers.set_action(signal, reset);
    }
    return action;
}

std::optional<u64> choose_frame_address(Task& task, const SignalAction& action) {
    const SignalStack& stack = task.signal_stack;
    const u64 stack_pointer = task.abi.stack_pointer(task.state());
    const bool nested = is_on_signal_stack(task, stack_pointer);
    const bool entering = (action.flags & SA_ONSTACK) && stack.size != 0 && !nested;
    const u64 top = entering ? stack.base + stack.size : stack_pointer - task.abi.traits.red_zone;
    const u64 address = task.abi.place_signal_frame(task.state(), top, action);
    if ((nested || entering) && !stack.holds(address)) return std::nullopt;
    return address;
}

bool enter_handler(Task& task, const siginfo_t& info, const SignalAction& action) {
    if (!task.cpu.abort_section()) return false;
    const std::optional<u64> address = choose_frame_address(task, action);
    if (!address) return false;
    const SignalSet mask = task.mask_after_handler.value_or(task.signals.mask());
    const SavedSignalState saved{convert_signal_set(mask, host::kernel, generic_kernel), task.signal_stack};
    const SignalFrame frame{*address,         SignalInfo::from_host(info), action, saved,
                            task.latest_trap, task.process.vdso.restorer};
    task.process.memory.prepare_write(*address, task.abi.traits.largest_signal_frame);
    if (!task.abi.push_signal_frame(task.state(), frame)) return false;

    task.mask_after_handler.reset();
    if (task.signal_stack.flags & SignalStack::auto_disarm) task.signal_stack = {};
    const SignalSet itself = action.flags & SA_NODEFER ? 0 : signal_bit(info.si_signo);
    task.signals.set_mask(task.signals.mask() | action.mask | itself);
    if (Observer* observer = task.process.settings.observer) observer->handler_entered(task, frame.info.signal);
    return true;
}

siginfo_t info_of(const Fault& fault) {
    siginfo_t info{};
    info.si_signo = fault.signal;
    info.si_code = fault.code;
    info.si_addr = reinterpret_cast<void*>(fault.address);
    return info;
}

bool is_admitted(Task& task, const siginfo_t& info) {
    Observer* const observer = task.process.settings.observer;
    return !observer || observer->admits_signal(task, info);
}

[[noreturn]] void die_of_fault(Task& task, const Fault& fault) {
    report_crash(task, fault);
    die(task, info_of(fault));
}

void enter_handler_or_fault(Task& task, const siginfo_t& info, const SignalAction& action) {
    if (task.process.settings.trace_calls) trace_signal(task, info);
    if (enter_handler(task, info, action)) return task.tracee.report_step_into_handler();
    const Fault no_room{SIGSEGV, SI_KERNEL, 0, task.latest_trap};
    if (info.si_signo == SIGSEGV) die_of_fault(task, {SIGSEGV, info.si_code, reinterpret_cast<u64>(info.si_addr)});
    raise_fault(task, no_room);
}

// The kernel would show the signal to the tracer once more.
void take_default_action_when_traced(Task& task, const siginfo_t& info) {
    const SignalSet bit = signal_bit(info.si_signo);
    if (bit & stopping_signals) return task.tracee.stop_process(info.si_signo);
    if (!(bit & ignored_by_default)) die(task, info);
}

void act_on(Task& task, const siginfo_t& info) {
    if (task.signals.mask() & signal_bit(info.si_signo)) return queue_for_self(info);
    if (!is_admitted(task, info)) return;
    const SignalAction action = take_action(task, info.si_signo);
    if (action.has_handler()) return enter_handler_or_fault(task, info, action);
    if (action.handler == SignalAction::ignore_handler || is_immune_to_signals()) return;
    if (task.tracee.is_traced()) return take_default_action_when_traced(task, info);
    if (task.handlers.must_kill_for(info.si_signo)) die(task, info);
    if (!(signal_bit(info.si_signo) & ignored_by_default)) queue_for_self(info);
}

void deliver(Task& task, const siginfo_t& info) {
    // The mask or the action may have changed since the host chose this signal. Then the kernel must choose again.
    const bool is_blocked = task.signals.mask() & signal_bit(info.si_signo);
    if (is_blocked || !task.tracee.is_traced()) return act_on(task, info);
    if (const std::optional<siginfo_t> chosen = task.tracee.report_signal(info)) act_on(task, *chosen);
}

// Gives the signal's action, or nothing if a tracer or a debugger has dropped or replaced it.
std::optional<SignalAction> action_when_forced(Task& task, siginfo_t& info) {
    if (task.tracee.is_traced()) {
        const std::optional<siginfo_t> chosen = task.tracee.report_signal(info);
        if (chosen && chosen->si_signo != info.si_signo) act_on(task, *chosen);
        if (!chosen || chosen->si_signo != info.si_signo) return std::nullopt;
        info = *chosen;
    }
    if (!is_admitted(task, info)) return std::nullopt;
    const SignalAction action = take_action(task, info.si_signo);
    return task.signals.mask() & signal_bit(info.si_signo) ? SignalAction{} : action;
}

}  // namespace

void deliver_signals(Task& task) {
    HostSignals& signals = task.signals;
    while (signals.take_attention()) {
        while (task.tracee.has_notices()) {
            if (const auto info = task.tracee.follow_notices()) deliver(task, *info);
        }
        if (const auto info = signals.take_noted()) deliver(task, *info);
        while (const auto info = signals.take_held(~signals.mask())) deliver(task, *info);
        signals.set_mask(task.mask_after_handler.value_or(signals.mask()));
        task.mask_after_handler.reset();
        task.tracer.attend();
        pass_on_sent_faults(task);
    }
}

void raise_fault(Task& task, const Fault& fault) {
    siginfo_t info = info_of(fault);
    const std::optional<SignalAction> action = action_when_forced(task, info);
    if (!action) return;
    task.latest_trap = fault.trap;
    if (!action->has_handler()) die_of_fault(task, fault);
    enter_handler_or_fault(task, info, *action);
}

void force_signal(Task& task, const siginfo_t& info) {
    siginfo_t chosen = info;
    const std::optional<SignalAction> action = action_when_forced(task, chosen);
    if (!action) return;
    if (!action->has_handler()) die(task, chosen);
    enter_handler_or_fault(task, chosen, *action);
}

void die(Task& task, const siginfo_t& info) {
    task.tracee.report_event(PTRACE_EVENT_EXIT, info.si_signo);
    if (!task.group.borrows_memory) task.process.wind_up(task, {Ending::Kind::Signal, info.si_signo});
    task.robust_list.show_to_host();
    dump_core(task, info);
    die_by_signal(info.si_signo, task.tracee.is_traced());
}

SignalStack describe_signal_stack(Task& task) {
    SignalStack stack = task.signal_stack;
    stack.flags &= SignalStack::auto_disarm;
    if (stack.size == 0) stack.flags |= SS_DISABLE;
    if (is_on_signal_stack(task, task.abi.stack_pointer(task.state()))) stack.flags |= SS_ONSTACK;
    return stack;
}

i64 change_signal_stack(Task& task, const SignalStack& wanted) {
    if (is_on_signal_stack(task, task.abi.stack_pointer(task.state()))) return -EPERM;
    const u32 mode = wanted.flags & ~SignalStack::auto_disarm;
    if (mode != 0 && mode != SS_DISABLE && mode != SS_ONSTACK) return -EINVAL;
    if (mode == SS_DISABLE) {
        task.signal_stack = {.flags = wanted.flags};
        return 0;
    }
    if (wanted.size < task.abi.traits.smallest_signal_stack) return -ENOMEM;
    task.signal_stack = {.base = wanted.base, .flags = wanted.flags, .size = wanted.size};
    return 0;
}

}  // namespace transom::os
