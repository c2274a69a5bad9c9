#include "linux/task/signal_handlers.h"

#include <utility>

#include "linux/host/host.h"
#include "linux/task/host_signals.h"

namespace transom::os {
namespace {

constexpr u64 mirrored_flags = SA_RESTART | SA_NOCLDSTOP | SA_NOCLDWAIT;

constexpr SignalSet harmless_signals = stopping_signals | ignored_by_default;

SignalAction host_action(const SignalAction& action, bool is_always_caught) {
    const u64 flags = action.flags & mirrored_flags;
    const u64 handler = reinterpret_cast<u64>(handle_host_signal);
    if (action.has_handler()) return {handler, flags | SA_SIGINFO | SA_ONSTACK, 0, all_signals};
    if (is_always_caught) return {handler, SA_RESTART | SA_SIGINFO | SA_ONSTACK, 0, all_signals};
    return {action.handler, flags};
}

SignalAction host_action_for_tracer(const SignalAction& action) {
    SignalAction mirrored = host_action(action, true);
    const bool leaves_no_zombies = action.handler == SignalAction::ignore_handler || (action.flags & SA_NOCLDWAIT);
    mirrored.flags = (mirrored.flags & ~u64{SA_NOCLDSTOP}) | (leaves_no_zombies ? SA_NOCLDWAIT : 0);
    return mirrored;
}

}  // namespace

SignalAction SignalHandlers::action(int signal) {
    if (!(known_ & signal_bit(signal))) {
        SignalAction inherited;
        host::change_action(signal, nullptr, &inherited);
        actions_[signal - 1] = {.handler = inherited.handler};
        known_ |= signal_bit(signal);
    }
    return actions_[signal - 1];
}

void SignalHandlers::set_action(int signal, const SignalAction& action) {
    actions_[signal - 1] = action;
    known_ |= signal_bit(signal);
    const bool is_ignored = action.handler == SignalAction::ignore_handler;
    const SignalSet bit = signal_bit(signal) & fault_signals;
    __atomic_store_n(&ignored_faults_, is_ignored ? ignored_faults_ | bit : ignored_faults_ & ~bit, __ATOMIC_RELAXED);
    const bool is_always_caught = signal_bit(signal) & (is_ignored ? fault_signals : caught_by_default_);
    const SignalAction mirrored =
        signal == SIGCHLD && serves_tracer_ ? host_action_for_tracer(action) : host_action(action, is_always_caught);
    host::change_action(signal, &mirrored, nullptr);
}

void SignalHandlers::serve_tracer(bool serves) {
    if (serves == serves_tracer_) return;
    const SignalAction current = action(SIGCHLD);
    __atomic_store_n(&serves_tracer_, serves, __ATOMIC_RELAXED);
    set_action(SIGCHLD, current);
}

void SignalHandlers::start_afresh() {
    if (serves_tracer_ && child_action().has_handler()) actions_[SIGCHLD - 1] = {};
    serve_tracer(false);
    for (const int signal : fault_signal_numbers) {
        const SignalAction mirrored = host_action({}, true);
        SignalAction inherited;
        host::change_action(signal, &mirrored, &inherited);
        const bool ignored = inherited.handler == SignalAction::ignore_handler ||
                             actions_[signal - 1].handler == SignalAction::ignore_handler;
        actions_[signal - 1] = {.handler = ignored ? SignalAction::ignore_handler : SignalAction::default_handler};
        if (ignored) ignored_faults_ |= signal_bit(signal);
    }
    known_ = fault_signals;
    catch_by_default(std::exchange(caught_by_default_, fault_signals));
}

void SignalHandlers::catch_by_default(SignalSet signals) {
    const SignalSet changed = caught_by_default_ ^ signals;
    caught_by_default_ = signals;
    for (int signal = 1; signal <= signal_count; ++signal) {
        if (!(changed & signal_bit(signal))) continue;
        const SignalAction current = action(signal);
        if (current.handler == SignalAction::default_handler) set_action(signal, current);
    }
}

void SignalHandlers::catch_fatal_signals() { catch_by_default(~(harmless_signals | unblockable_signals)); }

void SignalHandlers::catch_dumping_signals() {
    if (!is_immune_to_signals()) catch_by_default(caught_by_default_ | dumping_signals);
}

void SignalHandlers::after_fork() {
    if (is_immune_to_signals()) catch_by_default(fault_signals);
}

void SignalHandlers::hand_over_ignored_faults() {
    const SignalAction ignore{.handler = SignalAction::ignore_handler};
    for (const int signal : holdable_signal_numbers) {
        if (!(caught_though_ignored() & signal_bit(signal))) continue;
        if (actions_[signal - 1].handler == ignore.handler) host::change_action(signal, &ignore, nullptr);
    }
}

void SignalHandlers::take_back_ignored_faults() {
    for (const int signal : holdable_signal_numbers) {
        if (!(caught_though_ignored() & signal_bit(signal))) continue;
        if (actions_[signal - 1].handler == SignalAction::ignore_handler) set_action(signal, actions_[signal - 1]);
    }
}

}  // namespace transom::os
