#include "linux/task/tracing/tracee.h"

#include <mutex>

#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/signal_mask.h"
#include "support/system/system_call.h"

namespace transom::os {

using Answer = TraceRecord::Answer;
using Stop = TraceRecord::Stop;

void raise_approved(int signal) { queue_for_self(make_message(signal, trace_code::approved, 0)); }

void Tracee::begin(const TraceSettings& settings) {
    is_traced_ = true;
    record_.settings = settings;
    task_.process.engine.expose_state();
    task_.signals.ask_for_attention();
}

// The debug registers outlast a tracer, as Wine's server expects.
void Tracee::end() {
    is_traced_ = false;
    record_.settings = {};
}

void Tracee::inherit(const Tracee& parent, bool is_attached) {
    const TraceSettings settings{parent.settings().options, parent.settings().is_seized};
    record_.debug_registers = {};
    end();
    if (is_attached) begin(settings);
}

std::optional<siginfo_t> Tracee::receive(const siginfo_t& info) {
    if (!is_trace_message(info)) {
        if (info.si_signo == SIGCONT) was_continued_ = true;
        return info;
    }
    if (info.si_code > trace_code::wrapped) {
        const siginfo_t inner = unwrap_signal(info);
        if (signal_bit(inner.si_signo) & stopping_signals) was_continued_ = false;
        if (inner.si_signo == SIGCONT) was_continued_ = true;
        take_notice({});
        return inner;
    }
    if (info.si_code == trace_code::reply) take_reply(content_of<Reply>(info));
    if (info.si_code == trace_code::notice) take_notice(content_of<Notice>(info));
    return std::nullopt;
}

void Tracee::take_reply(const Reply& reply) {
    record_.answer = reply.answer;
    record_.signal = reply.signal;
    record_.settings.pace = reply.pace;
}

void Tracee::take_notice(const Notice& notice) {
    if (notice.has_new_tracer) {
        new_tracer_ = notice;
        has_new_tracer_ = true;
    }
    if (notice.has_stop_signal) {
        stop_signal_ = notice;
        has_stop_signal_ = true;
        was_continued_ = false;
    }
    if (notice.group_stop != 0) group_stop_ = notice.group_stop;
    has_notices_ = true;
    task_.signals.ask_for_attention();
}

std::optional<siginfo_t> Tracee::follow_notices() {
    has_notices_ = false;
    if (has_new_tracer_.exchange(false)) {
        begin({new_tracer_.options, new_tracer_.is_seized});
    } else if (!is_traced_) {
        begin({});
    }
    if (const int signal = group_stop_.exchange(0)) {
        const int status = signal | (settings().is_seized || signal == SIGTRAP ? PTRACE_EVENT_STOP << 8 : 0);
        record_.message = 0;
        stop(Stop::Group, status, own_info(signal, status));
    }
    if (!has_stop_signal_.exchange(false)) return std::nullopt;
    siginfo_t info = make_message(SIGSTOP, stop_signal_.code, 0);
    info.si_pid = stop_signal_.sender;
    info.si_uid = stop_signal_.user;
    return info;
}

std::optional<siginfo_t> Tracee::report_signal(const siginfo_t& info) {
    stop(Stop::Signal, info.si_signo, info);
    if (record_.answer == Answer::None) return info;
    if (record_.signal == 0) return std::nullopt;
    if (record_.signal == record_.info.si_signo) return record_.info;
    siginfo_t other = own_info(record_.signal, SI_USER);
    other.si_pid = static_cast<int>(system_call(SYS_getppid));
    return other;
}

void Tracee::report_call(Stop kind) {
    constexpr int mark_of_call = 0x80, message_at_entry = 1, message_at_exit = 2;
    const int status = SIGTRAP | (has_option(PTRACE_O_TRACESYSGOOD) ? mark_of_call : 0);
    record_.message = kind == Stop::CallEntry ? message_at_entry : message_at_exit;
    u64* const direction = task_.abi.call_registers(task_.state()).direction;
    const u64 hidden = direction ? std::exchange(*direction, kind == Stop::CallExit) : 0;
    stop(kind, status, own_info(SIGTRAP, status));
    if (direction) *direction = hidden;
    if (record_.signal != 0) queue_for_self(make_message(record_.signal, SI_KERNEL, 0));
}

void Tracee::report_event(int event, u64 message) {
    if (!wants_event(event)) return;
    const int status = SIGTRAP | event << 8;
    record_.message = message;
    stop(Stop::Event, status, own_info(SIGTRAP, status));
}

void Tracee::report_step_into_handler() {
    if (pace().steps) stop(Stop::Event, SIGTRAP, own_info(SIGTRAP, SIGTRAP));
}

void Tracee::stop_process(int signal) const {
    KernelSignalSet pending{};
    system_call(SYS_rt_sigpending, &pending, sizeof pending);
    if (!was_continued_ && !(pending[0] & signal_bit(SIGCONT))) raise_approved(signal);
}

siginfo_t Tracee::own_info(int signal, int code) const {
    siginfo_t info = make_message(signal, code, 0);
    info.si_pid = task_.id;
    info.si_uid = static_cast<uid_t>(system_call(SYS_getuid));
    return info;
}

void Tracee::stop(Stop kind, int status, const siginfo_t& info) {
    record_.state = to_register(task_.state());
    record_.machine = task_.abi.traits.kernel.elf_machine;
    record_.stop = kind;
    record_.answer = Answer::None;
    record_.signal = 0;
    record_.info = info;
    record_.mask = task_.mask_after_handler.value_or(task_.signals.mask());
    record_.dispatch = task_.sandbox.dispatch;
    record_.written = {};
    wait_for_tracer(status);
    take_changes();
    if (record_.answer != Answer::Resumed) end();
}

// Without a tracer, the signal just comes to the handler.
void Tracee::wait_for_tracer(int status) {
    const SignalSet blocked = change_signal_mask(SIG_UNBLOCK, signal_bit(stop_signal)) & signal_bit(stop_signal);
    queue_for_self(make_message(stop_signal, trace_code::stop, StopMessage{address_of(record_), status}));
    if (blocked) change_signal_mask(SIG_BLOCK, blocked);
}

void Tracee::take_changes() {
    task_.sandbox.dispatch = record_.dispatch;
    if (task_.mask_after_handler) {
        task_.mask_after_handler = record_.mask;
    } else if (record_.mask != task_.signals.mask()) {
        task_.signals.set_mask(record_.mask);
    }
    if (record_.written.end == 0) return;
    const std::lock_guard lock(task_.process.memory);
    task_.process.engine.forget_code(record_.written.start, record_.written.end);
}

}  // namespace transom::os
