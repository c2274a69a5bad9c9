#include "linux/signals/sent_faults.h"

#include <linux/futex.h>
#include <sys/signalfd.h>
#include <sys/uio.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <mutex>
#include <utility>
#include <vector>

#include "linux/abi/buffers.h"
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

// Shows the kernel a copy of each held signal in `copies`, and leaves in that set those that the call may have read.
i64 call_with_faults_blocked(Task& task, SignalSet& copies, u64 number, const Arguments& arguments) {
    HostSignals& signals = task.signals;
    signals.block_faults(unheeded_faults(task));
    const SignalSet wanted_copies = std::exchange(copies, 0);
    for (const int signal : fault_signal_numbers) {
        const std::optional<siginfo_t> held =
            wanted_copies & signal_bit(signal) ? signals.peek_held(signal) : std::nullopt;
        if (!held) continue;
        queue_for_self(*held);
        copies |= signal_bit(signal);
    }
    const i64 result = host::windowed_call(signals.attention(), number, arguments);
    for (const int signal : fault_signal_numbers) {
        const SignalSet bit = signal_bit(signal);
        if (!(copies & bit)) continue;
        const KernelSignalSet wanted{bit};
        const timespec at_once{};
        siginfo_t left;
        // A nudge proves nothing: it came either before the copy, which the kernel then dropped, or after it was read.
        if (system_call(SYS_rt_sigtimedwait, &wanted, &left, &at_once, sizeof wanted) > 0 && left.si_code != nudge_code)
            copies &= ~bit;
    }
    signals.unblock_faults();
    return result;
}

// The numbers in what a read or readv has returned, which the latter may have split anywhere.
struct ReadData {
    std::vector<iovec> parts;

    static ReadData of(CallId id, const Arguments& arguments) {
        if (id == CallId::read) return {{iovec{reinterpret_cast<void*>(arguments[1]), arguments[2]}}};
        // The kernel has accepted the count, of which it looks at 32 bits.
        const auto count = static_cast<u32>(arguments[2]);
        return {read_vector(host::kernel, arguments[1], count).value_or(std::vector<iovec>())};
    }
    u64 address_at(u64 offset) const {
        for (const iovec& part : parts) {
            if (offset < part.iov_len) return reinterpret_cast<u64>(part.iov_base) + offset;
            offset -= part.iov_len;
        }
        return 0;
    }
    int get(u64 offset) const {
        std::array<u8, sizeof(int)> bytes;
        for (u8& byte : bytes) byte = read_guest<u8>(address_at(offset++)).value_or(0);
        return std::bit_cast<int>(bytes);
    }
    void set(u64 offset, int number) const {
        for (const u8 byte : std::bit_cast<std::array<u8, sizeof number>>(number))
            write_guest(address_at(offset++), byte);
    }
};

// Stops holding the signals for which nudges or `copies` were read. False if another thread has taken one first.
bool redeem_records(Task& task, const ReadData& data, u64 size, SignalSet copies) {
    // A signalfd begins with those of the thread's signals that an instruction can raise, of which there are six.
    const u64 end = std::min(size, 6 * sizeof(signalfd_siginfo));
    bool are_redeemed = true;
    for (u64 record = 0; record < end; record += sizeof(signalfd_siginfo)) {
        const u64 place_of_code = record + offsetof(signalfd_siginfo, ssi_code);
        siginfo_t info{};
        info.si_signo = data.get(record);
        if (!is_fault_signal(info.si_signo)) continue;
        info.si_code = data.get(place_of_code);
        const SignalSet bit = signal_bit(info.si_signo);
        if (info.si_code == nudge_code) {
            are_redeemed &= redeem_nudge(task, info);
            data.set(place_of_code, info.si_code);
        } else if (copies & bit) {
            are_redeemed &= task.signals.take_held(bit).has_value();
        }
        copies &= ~bit;
    }
    return are_redeemed;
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
    SignalSet copies = blocked && may_look_at_signalfd(id) ? blocked : 0;
    const i64 result = copies || has_relative_timeout(id, arguments)
                           ? call_with_faults_blocked(task, copies, number, arguments)
                           : host::windowed_call(signals.attention(), number, arguments);
    const bool is_restarted_by_caller = task.tracee.is_traced() || task.handlers.serves_tracer();
    if (result == -EINTR && signals.woke_in_vain(task.handlers.ignored_faults()) && !is_restarted_by_caller)
        return call_postponed;
    constexpr i64 record_size = sizeof(signalfd_siginfo);
    const bool may_be_records = (id == CallId::read || id == CallId::readv) && result > 0 && result % record_size == 0;
    const bool is_stale = may_be_records && (copies || has_ever_nudged) &&
                          !redeem_records(task, ReadData::of(id, arguments), result, copies);
    return is_stale && result == record_size ? call_postponed : result;
}

}  // namespace transom::os
