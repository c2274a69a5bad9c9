#include "linux/calls/supervised_call.h"

#include <poll.h>

#include <algorithm>
#include <ctime>
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/calls/sandbox/sandbox_calls.h"
#include "linux/calls/sandbox/screening.h"
#include "linux/calls/syscall.h"
#include "linux/signals/signal_delivery.h"
#include "linux/task/process.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

using Stop = TraceRecord::Stop;

// The result of a call whose result register is as it should be already.
constexpr i64 leave_registers = call_postponed + 2;

// What a tracer sees as the result of an interrupted call.
constexpr i64 restarts_if_allowed = -512, restarts_unless_handled = -514, restarts_by_own_call = -516;

i64 shown_for_interruption(CallId id) {
    using enum CallId;
    constexpr std::array never_restarted{epoll_wait, epoll_pwait, epoll_pwait2, rt_sigtimedwait, semop, semtimedop};
    constexpr std::array without_handler{pause,  sigsuspend, rt_sigsuspend, poll,  ppoll,
                                         select, pselect6,   msgrcv,        msgsnd};
    if (std::ranges::count(never_restarted, id) != 0) return -EINTR;
    if (id == nanosleep || id == clock_nanosleep || id == restart_syscall) return restarts_by_own_call;
    return std::ranges::count(without_handler, id) != 0 ? restarts_unless_handled : restarts_if_allowed;
}

// For a relative sleep, two of its arguments: the time, and where to put what is left of it.
std::span<u64> times_of_sleep(Request& request) {
    if (request.id == CallId::nanosleep) return std::span(request.arguments).first(2);
    const bool is_relative = request.id == CallId::clock_nanosleep && !(request.arguments[1] & TIMER_ABSTIME);
    return std::span(request.arguments).subspan(2, is_relative ? 2 : 0);
}

// On Linux, a signal that comes while a call is stopped at its entry interrupts it only if it has to wait. Other calls
// that find a signal waiting look interrupted to the tracer, and are made again.
bool never_waits(CallId id) {
    using enum CallId;
    constexpr std::array calls{getpid,  getppid, gettid,    getuid,    geteuid,      getgid,      getegid,
                               getpgid, setpgid, getsid,    kill,      tkill,        tgkill,      umask,
                               uname,   getcwd,  chdir,     close,     dup,          dup2,        dup3,
                               pipe,    pipe2,   lseek,     stat,      lstat,        fstat,       newfstatat,
                               statx,   access,  faccessat, readlink,  readlinkat,   getdents64,  brk,
                               mmap,    munmap,  mprotect,  prlimit64, rt_sigaction, sched_yield, clock_gettime};
    return std::ranges::count(calls, id) != 0;
}

bool waits_for_input(const Request& request) {
    using enum CallId;
    constexpr std::array calls{read, readv, accept, accept4};
    if (std::ranges::count(calls, request.id) == 0) return false;
    pollfd input{static_cast<int>(request.arguments[0]), POLLIN, 0};
    timespec at_once{};
    return !(system_call(SYS_fcntl, input.fd, F_GETFL) & O_NONBLOCK) &&
           system_call(SYS_ppoll, &input, 1, &at_once, nullptr, 0) == 0;
}

// Whether the signal that is waiting would end the call with EINTR.
bool is_ended_by_signal(Task& task, const Request& request) {
    const int signal = task.signals.noted_signal();
    if (signal == 0 || !task.tracee.is_traced()) return false;
    if (request.id == CallId::pause) return true;
    const std::lock_guard lock(task.process.task_lock);
    return !(task.handlers.action(signal).flags & SA_RESTART) && waits_for_input(request);
}

i64 make_call_despite_signals(Task& task, const Request& request) {
    if (is_ended_by_signal(task, request)) return -EINTR;
    const bool has_signal = task.signals.attention() && never_waits(request.id) && task.signals.take_attention();
    const i64 result = make_system_call(task, request);
    if (has_signal) task.signals.ask_for_attention();
    return result;
}

// For a sleep that a signal has ended before it began.
i64 leave_all_time(const Request& request, std::span<const u64> times) {
    std::array<u64, 2> time{};
    const size_t size = request.kernel.layout_of(Structure::Timespec).size;
    const bool is_copied = copy_from_guest(&time, times[0], size) == 0 && copy_to_guest(times[1], &time, size) == 0;
    return is_copied ? -EINTR : call_postponed;
}

// A tracer may have chosen another number than the register has.
Request read_call_with(Task& task, i64 number) {
    u64& place = *task.abi.call_registers(task.state()).number;
    const u64 before = std::exchange(place, number);
    const Request request = task.abi.read_call(task.state());
    if (&place != task.abi.call_registers(task.state()).result) place = before;
    return request;
}

}  // namespace

void raise_debug_trap(Task& task, int code) {
    force_signal(task, make_message(SIGTRAP, code, task.abi.pc(task.state())));
}

void SupervisedCalls::perform() {
    if (task_.signals.attention() || is_inside_vdso(task_)) return perform_system_call(task_);
    adopt_group_filters(task_);
    if (is_dispatched_to_guest(task_)) return;
    const CallRegisters registers = task_.abi.call_registers(task_.state());
    current_ = {task_.abi.pc(task_.state()), static_cast<i32>(*registers.number), *registers.result};
    task_.tracee.call_number() = current_.number;
    const bool is_emulated = task_.tracee.pace().skips_calls;
    const std::optional<i64> answer = admit();
    if (!is_emulated) leave(answer ? *answer : make_call());
}

// Gives the result of a call that is not to be made.
std::optional<i64> SupervisedCalls::admit() {
    Tracee& tracee = task_.tracee;
    const CallRegisters registers = task_.abi.call_registers(task_.state());
    // What a call gives if it is skipped, where no argument is in the way.
    if (registers.number == registers.result || current_.number == TraceRecord::no_call)
        task_.abi.finish_call(task_.state(), -ENOSYS);
    if (const Pace pace = tracee.pace(); pace.stops_at_calls || pace.skips_calls) {
        tracee.report_call(Stop::CallEntry);
        if (pace.skips_calls) return leave_registers;
        if (number_after_stop(registers) == TraceRecord::no_call) return skipped_result();
    }
    if (!task_.sandbox.has_seccomp() || tracee.has_option(PTRACE_O_SUSPEND_SECCOMP)) return std::nullopt;
    return consult_seccomp();
}

std::optional<i64> SupervisedCalls::consult_seccomp() {
    using Kind = Screening::Kind;
    Screening screening = screen_call(task_, current_.number);
    if (screening.kind == Kind::ForTracer) {
        if (!task_.tracee.wants_event(PTRACE_EVENT_SECCOMP)) return -ENOSYS;
        task_.tracee.report_event(PTRACE_EVENT_SECCOMP, screening.value);
        if (!task_.tracee.was_answered()) return -ENOSYS;
        if (number_after_stop(task_.abi.call_registers(task_.state())) < 0) return skipped_result();
        // The tracer may have made it a call that the filters forbid.
        screening = screen_call(task_, current_.number);
    }
    if (screening.kind == Kind::Signalled) return leave_registers;
    return screening.kind == Kind::Answered ? std::optional(screening.value) : std::nullopt;
}

i64 SupervisedCalls::number_after_stop(const CallRegisters& registers) {
    i64& number = task_.tracee.call_number();
    if (!registers.latches_number) number = static_cast<i32>(*registers.number);
    return current_.number = number;
}

// It is what the tracer has put in the register. Where the number has a register of its own, that starts as ENOSYS.
i64 SupervisedCalls::skipped_result() const {
    const CallRegisters registers = task_.abi.call_registers(task_.state());
    return !registers.latches_number && *registers.result == current_.before ? -ENOSYS : leave_registers;
}

i64 SupervisedCalls::make_call() {
    const Request given = read_call_with(task_, current_.number);
    current_.before = *task_.abi.call_registers(task_.state()).result;
    const bool sleeps_on = given.id == CallId::restart_syscall && sleep_;
    Request request = sleeps_on ? *sleep_ : given;
    const std::span<u64> times = times_of_sleep(request);
    const bool keeps_time = !times.empty() && (task_.tracee.is_traced() || sleeps_on);
    if (keeps_time && times[1] == 0) times[1] = address_of(time_left_);
    i64 result = make_call_despite_signals(task_, request);
    if (keeps_time && result == call_postponed && task_.signals.attention()) result = leave_all_time(request, times);
    if (result != call_postponed) is_sleeping_on_ = false;
    if (keeps_time && result == -EINTR) {
        times[0] = times[1];
        sleep_.emplace(request);
    } else if (result != call_postponed) {
        sleep_.reset();
    }
    if (!returns_from_handler(request.id) || result == call_postponed) return result;
    task_.tracee.call_number() = TraceRecord::no_call;
    return leave_registers;
}

void SupervisedCalls::leave(i64 result) {
    Tracee& tracee = task_.tracee;
    if (tracee.pace().stops_at_calls) result = report_exit(result);
    if (result == call_postponed) return restart(current_);
    if (result != leave_registers) finish_system_call(task_, result);
    if (result == -EINTR && tracee.is_traced() && task_.signals.attention()) {
        interrupted_ = current_;
    } else if (tracee.pace().steps) {
        raise_debug_trap(task_, TRAP_BRKPT);
    }
}

// Gives what is left to do, which is nothing if the tracer has changed the result.
i64 SupervisedCalls::report_exit(i64 result) {
    const CallRegisters registers = task_.abi.call_registers(task_.state());
    const bool is_interrupted = result == call_postponed || (result == -EINTR && task_.signals.attention());
    if (is_interrupted) {
        const i64 shown = shown_for_interruption(registers.kernel.call_with(current_.number));
        task_.abi.finish_call(task_.state(), result == call_postponed && shown == -EINTR ? restarts_if_allowed : shown);
    } else if (result != leave_registers) {
        finish_system_call(task_, result);
    }
    const u64 shown = *registers.result;
    task_.tracee.report_call(Stop::CallExit);
    const bool is_untouched = *registers.result == shown && task_.abi.pc(task_.state()) == current_.pc;
    return is_interrupted && is_untouched ? result : leave_registers;
}

void SupervisedCalls::restart(const Interruption& call) {
    const CallRegisters registers = task_.abi.call_registers(task_.state());
    *registers.result = call.before;
    *registers.number = call.number;
    task_.abi.postpone_call(task_.state());
    task_.tracee.call_number() = TraceRecord::no_call;
}

void SupervisedCalls::restart_if_unhandled() {
    if (!interrupted_) return;
    Interruption call = *std::exchange(interrupted_, {});
    const CallRegisters registers = task_.abi.call_registers(task_.state());
    if (task_.abi.pc(task_.state()) != call.pc || registers.signed_result() != -EINTR) return;
    is_sleeping_on_ = sleep_.has_value();
    if (sleep_) call.number = registers.kernel.number_of(CallId::restart_syscall);
    restart(call);
}

}  // namespace transom::os
