#include "linux/signals/tracer_waits.h"

#include <linux/futex.h>
#include <linux/magic.h>
#include <sys/signalfd.h>
#include <sys/statfs.h>

#include <chrono>

#include "linux/abi/guest_access.h"
#include "linux/signals/sent_faults.h"
#include "support/one_of.h"
#include "support/system/signal_mask.h"

namespace transom::os {
namespace {

using Clock = std::chrono::steady_clock;

constinit std::atomic<bool> may_poll_for_child_signal = false;

// The argument that points to a relative timeout which the kernel does not count down itself.
u64* timeout_of(CallId id, Arguments& arguments) {
    switch (id) {
        case CallId::nanosleep: return arguments.data();
        case CallId::clock_nanosleep: return arguments[1] & TIMER_ABSTIME ? nullptr : &arguments[2];
        case CallId::rt_sigtimedwait: return &arguments[2];
        case CallId::futex: return (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT ? &arguments[3] : nullptr;
        case CallId::epoll_pwait2:
        case CallId::semtimedop: return &arguments[3];
        case CallId::io_getevents:
        case CallId::io_pgetevents: return &arguments[4];
        default: return nullptr;
    }
}

bool is_poll(CallId id) {
    return is_one_of(id, CallId::ppoll, CallId::pselect6, CallId::epoll_pwait, CallId::epoll_pwait2);
}

// The arguments of a call that may have to be made several times.
class Wait {
public:
    Wait(Task& task, CallId id, const Arguments& given) : id_(id), arguments_(given), mask_(task.signals.mask()) {
        if (u64* const mask = mask_argument()) take_mask(*mask, task.tracer.is_active());
        if (const u64* const timeout = timeout_of(id, arguments_); timeout && *timeout != 0)
            timeout_ = read_guest<timespec>(*timeout);
        if (id == CallId::epoll_pwait) milliseconds_ = static_cast<int>(given[3]);
    }
    Wait(const Wait&) = delete;

    const Arguments& arguments() const { return arguments_; }
    // The guest's, during the call.
    SignalSet mask() const { return mask_; }
    bool ends_at_any_handler() { return is_poll(id_) || id_ == CallId::rt_sigsuspend || timeout_of(id_, arguments_); }

    void deduct_elapsed_time() {
        constexpr i64 second = 1'000'000'000, millisecond = 1'000'000;
        const i64 elapsed = std::chrono::nanoseconds(Clock::now() - start_).count();
        if (milliseconds_ > 0) arguments_[3] = std::max<i64>(milliseconds_ - elapsed / millisecond, 0);
        if (!timeout_) return;
        left_ = {timeout_->tv_sec - elapsed / second, timeout_->tv_nsec - elapsed % second};
        if (left_.tv_nsec < 0) left_ = {left_.tv_sec - 1, left_.tv_nsec + second};
        if (left_.tv_sec < 0) left_ = {};
        *timeout_of(id_, arguments_) = address_of(left_);
    }

private:
    u64* mask_argument() {
        if (id_ == CallId::rt_sigsuspend) return arguments_.data();
        if (id_ == CallId::ppoll) return &arguments_[3];
        if (id_ == CallId::epoll_pwait || id_ == CallId::epoll_pwait2) return &arguments_[4];
        const auto sized =
            id_ == CallId::pselect6 && arguments_[5] ? read_guest<SizedMask>(arguments_[5]) : std::nullopt;
        if (!sized) return nullptr;
        sized_mask_ = *sized;
        arguments_[5] = address_of(sized_mask_);
        return sized_mask_.data();
    }

    void take_mask(u64& address, bool is_tracer) {
        const std::optional<SignalSet> given = address ? read_guest<SignalSet>(address) : std::nullopt;
        if (!given) return;
        mask_ = *given;
        host_mask_ = {is_tracer ? mask_ & ~child_signal : mask_};
        address = address_of(host_mask_);
    }

    using SizedMask = std::array<u64, 2>;

    const CallId id_;
    const Clock::time_point start_ = Clock::now();
    Arguments arguments_;
    SignalSet mask_;
    KernelSignalSet host_mask_{};
    SizedMask sized_mask_{};
    std::optional<timespec> timeout_;
    timespec left_{};
    i64 milliseconds_ = 0;
};

bool may_read_signalfd(CallId id, const Arguments& arguments) {
    if (id != CallId::read || arguments[2] < sizeof(signalfd_siginfo) || !may_poll_for_child_signal) return false;
    struct statfs system{};
    return system_call(SYS_fstatfs, arguments[0], &system) == 0 && system.f_type == ANON_INODE_FS_MAGIC;
}

signalfd_siginfo record_of(const siginfo_t& info) {
    signalfd_siginfo record{.ssi_signo = SIGCHLD, .ssi_code = info.si_code};
    record.ssi_pid = info.si_pid;
    record.ssi_uid = info.si_uid;
    if (info.si_code > 0) {
        record.ssi_status = info.si_status;
        record.ssi_utime = info.si_utime;
        record.ssi_stime = info.si_stime;
    } else if (info.si_code != SI_USER && info.si_code != SI_TKILL) {
        record.ssi_int = info.si_int;
        record.ssi_ptr = to_register(info.si_ptr);
    }
    return record;
}

siginfo_t info_of(const signalfd_siginfo& record) {
    siginfo_t info = make_message(SIGCHLD, record.ssi_code, 0);
    info.si_pid = static_cast<pid_t>(record.ssi_pid);
    info.si_uid = record.ssi_uid;
    if (record.ssi_code > 0) {
        info.si_status = record.ssi_status;
        info.si_utime = static_cast<clock_t>(record.ssi_utime);
        info.si_stime = static_cast<clock_t>(record.ssi_stime);
    } else {
        info.si_ptr = reinterpret_cast<void*>(record.ssi_ptr);
    }
    return info;
}

// Gives the size of what is left.
i64 exchange_records(Task& task, u64 start, u64 size) {
    constexpr u64 record_size = sizeof(signalfd_siginfo);
    u64 kept = 0;
    for (u64 offset = 0; offset < size; offset += record_size) {
        std::optional<signalfd_siginfo> record = read_guest<signalfd_siginfo>(start + offset);
        if (record && record->ssi_signo == SIGCHLD) {
            const std::optional<siginfo_t> shown = exchange_child_signal(task, info_of(*record));
            record = shown ? std::optional(record_of(*shown)) : std::nullopt;
        }
        if (record && write_guest(start + kept, *record) == 0) kept += record_size;
    }
    return static_cast<i64>(kept);
}

i64 call_showing_child_signal(Task& task, CallId id, u64 number, const Wait& wait) {
    const bool is_blocked = wait.mask() & child_signal;
    const bool reads_signals = is_blocked && may_read_signalfd(id, wait.arguments());
    const bool looks = reads_signals || (is_blocked && is_poll(id) && may_poll_for_child_signal);
    const bool shows = looks && (task.signals.held() & child_signal);
    const SignalSet host_mask = shows ? change_signal_mask(SIG_BLOCK, child_signal) : child_signal;
    if (shows) queue_for_self(make_message(SIGCHLD, nudge_code, 0));
    const i64 result = call_host(task, id, number, wait.arguments());
    if (!(host_mask & child_signal)) change_signal_mask(SIG_UNBLOCK, child_signal);
    if (!reads_signals || result <= 0 || result % sizeof(signalfd_siginfo) != 0) return result;
    const i64 size = exchange_records(task, wait.arguments()[1], result);
    return size != 0 ? size : call_postponed;
}

}  // namespace

i64 call_host_beside_tracees(Task& task, CallId id, u64 number, const Arguments& arguments) {
    HostSignals& signals = task.signals;
    Wait wait(task, id, arguments);
    const SignalSet awaited = id == CallId::rt_sigtimedwait ? read_guest<SignalSet>(arguments[0]).value_or(0) : 0;
    const SignalSet unheeded = (wait.mask() | task.handlers.ignored_faults()) & ~awaited;
    i64 result = call_showing_child_signal(task, id, number, wait);
    if (result != -EINTR || !signals.attention()) return result;
    while ((result == -EINTR || result == call_postponed) && signals.take_attention()) {
        task.tracer.attend();
        drop_ignored_child_signal(task, wait.mask());
        pass_on_sent_faults(task);
        if (signals.noted_signal() != 0 || (signals.held() & ~unheeded) || task.tracee.is_traced()) break;
        wait.deduct_elapsed_time();
        result = call_showing_child_signal(task, id, number, wait);
    }
    signals.ask_for_attention();
    return result == call_postponed && wait.ends_at_any_handler() ? -EINTR : result;
}

std::optional<siginfo_t> exchange_child_signal(Task& task, const siginfo_t& dequeued) {
    if (!task.tracer.receive(dequeued)) return dequeued;
    task.tracer.attend();
    return task.signals.take_held(child_signal);
}

void drop_ignored_child_signal(Task& task, SignalSet mask) {
    if (!task.handlers.child_action().has_handler()) task.signals.discard_held(child_signal & ~mask);
}

void expect_polls_for_child_signal() { may_poll_for_child_signal = true; }

}  // namespace transom::os
