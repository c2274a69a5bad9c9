// wait4 and waitid. A child cannot always greet its tracer, so any stop may be a tracee's.
#include <sys/wait.h>

#include "linux/abi/guest_access.h"
#include "linux/calls/syscall.h"
#include "linux/calls/tracing/stopped_guest.h"
#include "linux/task/task.h"
#include "linux/task/tracing/host_stops.h"
#include "support/one_of.h"

namespace transom::os {
namespace {

// The status to show for a stop, above its lowest byte. Empty if the stop has been hidden.
std::optional<int> show_stop(Tracer& tracer, int task, int status, bool is_consumed) {
    const std::optional<StopMessage> message = find_guest_stop(task);
    if (!message) {
        const std::optional<int> shown = status_to_show(task, status);
        const bool is_tracee = !shown || is_in_host_stop(task);
        if (is_tracee) tracer.begin();
        if (is_tracee && shown) tracer.announce(task, *shown);
        return shown;
    }
    const auto seen = TraceRecord::Answer::Seen;
    if (is_consumed) write_tracee(task, message->record + offsetof(TraceRecord, answer), &seen, sizeof seen);
    tracer.begin();
    tracer.announce(task, message->status);
    return message->status;
}

}  // namespace

i64 sys_wait4(const Call& call) {
    for (;;) {
        int status = 0;
        const i64 task = call.to_host({call[0], address_of(status), call[2], call[3]});
        if (task <= 0) return task;
        if (WIFSTOPPED(status)) {
            const std::optional<int> shown = show_stop(call.task.tracer, static_cast<int>(task), status >> 8, true);
            if (!shown) continue;
            status = W_STOPCODE(*shown);
        } else if (!WIFCONTINUED(status)) {
            call.task.tracer.forget(static_cast<int>(task));
        }
        return call[1] && write_guest(call[1], status) ? -EFAULT : task;
    }
}

i64 sys_waitid(const Call& call) {
    for (;;) {
        siginfo_t info{};
        if (const i64 error = call.to_host({call[0], call[1], address_of(info), call[3], call[4]})) return error;
        if (info.si_code == CLD_TRAPPED) {
            const std::optional<int> shown =
                show_stop(call.task.tracer, info.si_pid, info.si_status, !(call[3] & WNOWAIT));
            if (!shown) continue;
            info.si_status = *shown;
        } else if (is_one_of(info.si_code, CLD_EXITED, CLD_KILLED, CLD_DUMPED)) {
            call.task.tracer.forget(info.si_pid);
        }
        // The kernel leaves the rest alone.
        return call[2] ? copy_to_guest(call[2], &info, offsetof(siginfo_t, si_status) + sizeof info.si_status) : 0;
    }
}

}  // namespace transom::os
