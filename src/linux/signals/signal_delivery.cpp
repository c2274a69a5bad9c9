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

bool is_admitted(Task& task, int signal) {
    Observer* const observer = task.process.settings.observer;
    return !observer || observer->admits_signal(task, signal);
}

[[noreturn]] void die(Task& task, const siginfo_t& info) {
    if (!task.group.borrows_memory) task.process.wind_up(task, {Ending::Kind::Signal, info.si_signo});
    task.robust_list.show_to_host();
    dump_core(task, info);
    die_by_signal(info.si_signo);
}

[[noreturn]] void die_of_fault(Task& task, const Fault& fault) {
    report_crash(task, fault);
    die(task, info_of(fault));
}

void enter_handler_or_fault(Task& task, const siginfo_t& info, const SignalAction& action) {
    if (task.process.settings.trace_calls) trace_signal(task, info);
    if (enter_handler(task, info, action)) return;
    const Fault no_room{SIGSEGV, SI_KERNEL, 0, task.latest_trap};
    if (info.si_signo == SIGSEGV) die_of_fault(task, {SIGSEGV, info.si_code, reinterpret_cast<u64>(info.si_addr)});
    raise_fault(task, no_room);
}

void deliver(Task& task, const siginfo_t& info) {
    const SignalSet bit = signal_bit(info.si_signo);
    // The mask or the action may have changed since the host chose this signal. Then the kernel must choose again.
    if (task.signals.mask() & bit) return queue_for_self(info);
    if (!is_admitted(task, info.si_signo)) return;
    const SignalAction action = take_action(task, info.si_signo);
    if (action.has_handler()) return enter_handler_or_fault(task, info, action);
    if (action.handler == SignalAction::ignore_handler || is_immune_to_signals()) return;
    if (task.handlers.must_kill_for(info.si_signo)) die(task, info);
    queue_for_self(info);
}

}  // namespace

void deliver_signals(Task& task) {
    HostSignals& signals = task.signals;
    while (signals.take_attention()) {
        if (const auto info = signals.take_noted()) deliver(task, *info);
        while (const auto info = signals.take_held(~signals.mask())) deliver(task, *info);
        signals.set_mask(task.mask_after_handler.value_or(signals.mask()));
        task.mask_after_handler.reset();
        pass_on_sent_faults(task);
    }
}

void raise_fault(Task& task, const Fault& fault) {
    if (!is_admitted(task, fault.signal)) return;
    task.latest_trap = fault.trap;
    const SignalAction action = take_action(task, fault.signal);
    if (!action.has_handler() || (task.signals.mask() & signal_bit(fault.signal))) die_of_fault(task, fault);
    enter_handler_or_fault(task, info_of(fault), action);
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
