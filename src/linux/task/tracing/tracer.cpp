#include "linux/task/tracing/tracer.h"

#include <sys/wait.h>

#include <algorithm>
#include <mutex>

#include "linux/task/process.h"
#include "linux/task/task.h"
#include "linux/task/tracing/host_stops.h"
#include "support/one_of.h"

namespace transom::os {
namespace {

constexpr int own_stops = WSTOPPED | __WALL | __WNOTHREAD;

// Leaves the report for the guest's own wait. It has no id if there is none, and is empty if there is no such child.
std::optional<siginfo_t> peek_at_report(idtype_t type, int id, int flags) {
    siginfo_t report{};
    const i64 error = system_call(SYS_waitid, type, id, &report, flags | WNOHANG | WNOWAIT, nullptr);
    return error ? std::nullopt : std::optional(report);
}

}  // namespace

void Tracer::begin() {
    if (is_active_.exchange(true)) return;
    {
        const std::lock_guard lock(task_.process.task_lock);
        task_.handlers.serve_tracer(true);
    }
    task_.signals.keep_open(child_signal);
    // The host must go on blocking until a signal that has been noted is delivered.
    if (task_.signals.noted_signal() != 0) task_.signals.ask_for_attention();
    task_.signals.set_mask(task_.signals.mask());
}

void Tracer::after_fork() {
    is_active_ = has_news_ = false;
    newcomer_ = stopped_ = 0;
    tracees_.clear();
    task_.handlers.serve_tracer(false);
    task_.signals.keep_open(0);
}

Tracer::Followed& Tracer::follow(int tracee) {
    const auto found = std::ranges::find(tracees_, tracee, &Followed::id);
    return found != tracees_.end() ? *found : tracees_.emplace_back(Followed{tracee});
}

void Tracer::expect_stop(int tracee) { follow(tracee).is_announced = false; }

void Tracer::forget(int tracee) {
    std::erase_if(tracees_, [&](const Followed& each) { return each.id == tracee; });
}

void Tracer::announce(int tracee, int status) {
    if (std::exchange(follow(tracee).is_announced, true)) return;
    siginfo_t info = make_message(SIGCHLD, status >> 8 == PTRACE_EVENT_STOP ? CLD_STOPPED : CLD_TRAPPED, 0);
    info.si_pid = tracee;
    info.si_uid = static_cast<uid_t>(system_call(SYS_getuid));
    info.si_status = status & 0x7f;
    raise_if_wanted(info);
}

void Tracer::raise_if_wanted(const siginfo_t& info) {
    const SignalAction action = task_.handlers.child_action();
    const bool is_from_kernel = info.si_code > 0;
    const bool is_about_stop = is_one_of(info.si_code, CLD_TRAPPED, CLD_STOPPED, CLD_CONTINUED);
    if (is_from_kernel && action.handler == SignalAction::ignore_handler) return;
    if (!is_about_stop || !(action.flags & SA_NOCLDSTOP)) task_.signals.hold(info);
}

bool Tracer::receive(const siginfo_t& info) {
    if (info.si_signo == notice_signal && info.si_code == trace_code::greeting) {
        newcomer_ = content_of<int>(info);
    } else if (info.si_signo == SIGCHLD && info.si_code == CLD_TRAPPED) {
        stopped_ = info.si_pid;
    } else if (info.si_signo == SIGCHLD && task_.handlers.serves_tracer()) {
        raise_if_wanted(info);
    } else {
        return false;
    }
    if (info.si_code > 0) may_concern_others_ = true;
    has_news_ = true;
    task_.signals.ask_for_attention();
    return true;
}

// Only the thread that traces may touch a tracee, and the kernel may have given the signal to any.
void Tracer::wake_other_tracers() {
    const siginfo_t nudge = make_message(SIGCHLD, nudge_code, 0);
    const std::lock_guard lock(task_.process.task_lock);
    for (const Task* other : task_.process.tasks.all()) {
        if (other == &task_ || &other->group != &task_.group || !other->tracer.is_active()) continue;
        system_call(SYS_rt_tgsigqueueinfo, system_call(SYS_getpid), other->id, SIGCHLD, &nudge);
    }
}

// False if the report is still there.
bool Tracer::deal_with(const siginfo_t& stop) {
    if (stop.si_code != CLD_TRAPPED) return false;
    const std::optional<int> status = status_to_show(stop.si_pid, stop.si_status);
    if (status) announce(stop.si_pid, *status);
    return !status;
}

// The kernel keeps one SIGCHLD at most, so that may stand for any number of events.
void Tracer::look_over_tracees() {
    has_news_ = false;
    const int newcomer = newcomer_.exchange(0), stopped = stopped_.exchange(0);
    const bool is_own = stopped != 0 && peek_at_report(P_PID, stopped, own_stops);
    if (newcomer != 0 || is_own) begin();
    if (newcomer != 0) follow(newcomer);
    if (is_own) follow(stopped);

    std::optional<siginfo_t> first;
    do {
        first = is_active_ ? peek_at_report(P_ALL, 0, own_stops) : std::nullopt;
    } while (first && deal_with(*first));
    // A report that is left hides those behind it.
    if (first && first->si_pid != 0) {
        for (size_t i = 0; i < tracees_.size(); ++i) {
            if (tracees_[i].is_announced) continue;
            if (const auto report = peek_at_report(P_PID, tracees_[i].id, own_stops)) deal_with(*report);
        }
    }
    if (may_concern_others_.exchange(false) && task_.group.users > 1) wake_other_tracers();
    if (stopped == 0) return;
    // A tracee's stop is reported whatever is asked for.
    const siginfo_t report = peek_at_report(P_ALL, 0, WEXITED).value_or(siginfo_t{});
    const bool has_ended = report.si_pid != 0 && report.si_code != CLD_TRAPPED;
    if (has_ended && task_.handlers.serves_tracer()) raise_if_wanted(report);
}

}  // namespace transom::os
