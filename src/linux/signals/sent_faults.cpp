#include "linux/signals/sent_faults.h"

#include <linux/futex.h>
#include <sys/signalfd.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/task/process.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// Until then no read need be searched for one.
constinit std::atomic<bool> has_ever_nudged = false;

bool is_fault_signal(int signal) { return std::ranges::count(fault_signal_numbers, signal) != 0; }

// Wakes one thread that admits the signal. If there is none, any may be waiting for it by sigwait or a signalfd.
void nudge_others(Task& task, siginfo_t info, bool also_those_that_block) {
    info.si_code = nudge_code;
    has_ever_nudged = true;
    const std::lock_guard lock(task.process.task_lock);
    const auto nudge = [&](const Task& other) {
        return &other != &task && &other.group == &task.group &&
               system_call(SYS_rt_tgsigqueueinfo, system_call(SYS_getpid), other.id, info.si_signo, &info) == 0;
    };
    for (const Task* other : task.process.tasks.all()) {
        if (!(other->signals.mask() & signal_bit(info.si_signo)) && nudge(*other)) return;
    }
    if (!also_those_that_block) return;
    for (const Task* other : task.process.tasks.all()) nudge(*other);
}

bool has_relative_timeout(CallId id, const Arguments& arguments) {
    switch (id) {
        case CallId::nanosleep:
        case CallId::clock_nanosleep: return true;
        case CallId::ppoll:
        case CallId::rt_sigtimedwait: return arguments[2] != 0;
        case CallId::epoll_pwait: return static_cast<int>(arguments[3]) > 0;
        case CallId::epoll_pwait2:
        case CallId::semtimedop: return arguments[3] != 0;
        case CallId::futex: return (static_cast<int>(arguments[1]) & FUTEX_CMD_MASK) == FUTEX_WAIT && arguments[3] != 0;
        case CallId::pselect6:
        case CallId::io_getevents:
        case CallId::io_pgetevents:
        case CallId::recvmmsg: return arguments[4] != 0;
        default: return false;
    }
}

bool may_look_at_signalfd(CallId id) {
    constexpr std::array calls{CallId::read,     CallId::readv,       CallId::ppoll,
                               CallId::pselect6, CallId::epoll_pwait, CallId::epoll_pwait2};
    return std::ranges::find(calls, id) != calls.end();
}

i64 call_with_faults_blocked(Task& task, SignalSet shown, u64 number, const Arguments& arguments) {
    HostSignals& signals = task.signals;
    signals.block_faults(unheeded_faults(task));
    SignalSet queued = 0;
    for (const int signal : fault_signal_numbers) {
        const std::optional<siginfo_t> held = shown & signal_bit(signal) ? signals.peek_held(signal) : std::nullopt;
        if (!held) continue;
        queue_for_self(*held);
        queued |= signal_bit(signal);
    }
    const i64 result = host::windowed_call(signals.attention(), number, arguments);
    for (const int signal : fault_signal_numbers) {
        const SignalSet bit = signal_bit(signal);
        const KernelSignalSet wanted{bit};
        const timespec at_once{};
        const bool was_read =
            (queued & bit) && system_call(SYS_rt_sigtimedwait, &wanted, nullptr, &at_once, sizeof wanted) < 0;
        if (was_read) signals.take_held(bit);
    }
    signals.unblock_faults();
    return result;
}

bool redeem_nudge_at(Task& task, u64 record) {
    const u64 place_of_code = record + offsetof(signalfd_siginfo, ssi_code);
    siginfo_t info{};
    info.si_signo = read_guest<int>(record).value_or(0);
    info.si_code = read_guest<int>(place_of_code).value_or(0);
    if (info.si_code != nudge_code) return true;
    const bool is_redeemed = redeem_nudge(task, info);
    write_guest(place_of_code, info.si_code);
    return is_redeemed;
}

// A nudge is the first of what a thread reads from a signalfd, as the kernel hands out the fault signals first.
bool redeem_nudge_in_read(Task& task, CallId id, const Arguments& arguments) {
    if (id == CallId::read) return redeem_nudge_at(task, arguments[1]);
    const std::optional<iovec> first = id == CallId::readv ? read_guest<iovec>(arguments[1]) : std::nullopt;
    return !first || redeem_nudge_at(task, reinterpret_cast<u64>(first->iov_base));
}

}  // namespace

void pass_on_sent_faults(Task& task) {
    HostSignals& signals = task.signals;
    const bool was_nudged = signals.take_nudge();
    const SignalSet news = signals.take_news();
    for (const int signal : holdable_signal_numbers) {
        if (!(signals.held() & signals.mask() & signal_bit(signal))) continue;
        const bool is_news = news & signal_bit(signal);
        // The task may have blocked the signal since it was picked.
        const std::optional<siginfo_t> held = task.group.held_signals.peek(signal);
        if (held && (is_news || was_nudged)) nudge_others(task, *held, is_news);
    }
}

void announce_signal_for_thread(Task& sender, int thread, int signal) {
    if (!is_fault_signal(signal)) return;
    const std::lock_guard lock(sender.process.task_lock);
    for (Task* task : sender.process.tasks.all()) {
        if (task->id == thread) task->signals.expect_for_thread(signal);
    }
}

bool redeem_nudge(Task& task, siginfo_t& info) {
    if (info.si_code != nudge_code || !is_fault_signal(info.si_signo)) return true;
    const std::optional<siginfo_t> held = task.group.held_signals.take(info.si_signo);
    info.si_code = held ? held->si_code : SI_USER;
    return held.has_value();
}

i64 call_with_unheeded_faults(Task& task, CallId id, u64 number, const Arguments& arguments) {
    HostSignals& signals = task.signals;
    const SignalSet blocked = signals.held() & signals.mask() & fault_signals;
    const SignalSet shown = blocked && may_look_at_signalfd(id) ? blocked : 0;
    const i64 result = shown || has_relative_timeout(id, arguments)
                           ? call_with_faults_blocked(task, shown, number, arguments)
                           : host::windowed_call(signals.attention(), number, arguments);
    const bool is_restarted_by_caller = task.tracee.is_traced() || task.handlers.serves_tracer();
    if (result == -EINTR && signals.woke_in_vain(task.handlers.ignored_faults()) && !is_restarted_by_caller)
        return call_postponed;
    constexpr i64 record_size = sizeof(signalfd_siginfo);
    const bool may_be_nudge = has_ever_nudged && result > 0 && result % record_size == 0;
    const bool is_stale_nudge = may_be_nudge && !redeem_nudge_in_read(task, id, arguments);
    return is_stale_nudge && result == record_size ? call_postponed : result;
}

}  // namespace transom::os
