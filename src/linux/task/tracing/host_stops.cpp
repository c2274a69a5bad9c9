#include "linux/task/tracing/host_stops.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <chrono>

#include "linux/files/proc_text.h"
#include "support/system/file.h"
#include "support/system/signal_mask.h"

namespace transom::os {
namespace {

using Clock = std::chrono::steady_clock;

// A tracee that takes longer is in a wait that no signal ends, and so holds no lock.
constexpr std::chrono::milliseconds patience{500};
constexpr timespec moment{.tv_nsec = 50'000};

struct ProcPath {
    ProcPath(int task, std::string_view name) {
        fmt::format_to_n(text.data(), text.size() - 1, "/proc/{}/{}", task, name);
    }
    std::array<char, 40> text{};
};

class StatusFile {
public:
    explicit StatusFile(int task) {
        const File file(system_call(SYS_openat, AT_FDCWD, ProcPath(task, "status").text.data(), O_RDONLY));
        size_ = std::max<i64>(system_call(SYS_read, file.descriptor(), buffer_.data(), buffer_.size()), 0);
    }

    int tracer() const { return static_cast<int>(leading_number(field("\nTracerPid:"))); }
    int process() const { return static_cast<int>(leading_number(field("\nTgid:"))); }
    std::optional<SignalSet> caught() const {
        // The host may have more signals.
        const std::string_view set = field("\nSigCgt:");
        return set.size() >= 16 ? std::optional(leading_number(set.substr(set.size() - 16), 16)) : std::nullopt;
    }

private:
    std::string_view field(std::string_view name) const {
        const std::string_view text(buffer_.data(), size_);
        std::string_view rest = text.substr(std::min(text.find(name), text.size()));
        take_until(rest, '\t');
        return take_until(rest, '\n');
    }

    std::array<char, 4096> buffer_;
    size_t size_;
};

// Without a /proc that knows the task, it is taken for a process of its own that catches only the faults.
struct Status {
    explicit Status(int tracee) : process(tracee) {
        const StatusFile file(tracee);
        if (file.tracer() != system_call(SYS_gettid)) return;
        process = file.process();
        caught = file.caught().value_or(caught);
    }

    int process;
    SignalSet caught = fault_signals;
};

// Empty if it is not stopped for this tracer. A group stop of a task that was not seized has no siginfo, and gets the
// one that it would have had otherwise.
std::optional<siginfo_t> cause_of_stop(int tracee, int stopped_by = SIGSTOP) {
    siginfo_t info{};
    const i64 error = host_ptrace(PTRACE_GETSIGINFO, tracee, 0, &info);
    if (error == -EINVAL) return make_message(stopped_by, stopped_by | PTRACE_EVENT_STOP << 8, 0);
    return error ? std::nullopt : std::optional(info);
}

int event_of(const siginfo_t& info) {
    return info.si_code > 0 && (info.si_code & 0xff) == info.si_signo ? info.si_code >> 8 : 0;
}

bool resume(int tracee, int signal = 0) { return host_ptrace(PTRACE_CONT, tracee, 0, signal) == 0; }

KernelSignalSet mask_of(int tracee) {
    KernelSignalSet mask{};
    host_ptrace(PTRACE_GETSIGMASK, tracee, sizeof mask, &mask);
    return mask;
}

bool blocks_everything(const KernelSignalSet& mask) { return (mask[0] | unblockable_signals) == all_signals; }

// A translator blocks the faults during some waits, which a notice must end. Where it cannot take a signal at all, it
// blocks every one, and not for long.
void let_notices_in(int tracee) {
    KernelSignalSet mask = mask_of(tracee);
    if (blocks_everything(mask)) return;
    mask[0] &= ~signal_bit(notice_signal);
    host_ptrace(PTRACE_SETSIGMASK, tracee, sizeof mask, &mask);
}

void deliver_instead(int tracee, const siginfo_t& message) {
    let_notices_in(tracee);
    host_ptrace(PTRACE_SETSIGINFO, tracee, 0, &message);
    resume(tracee, notice_signal);
}

// For a stop that is for no signal.
bool send_and_resume(int tracee, const Status& status, const Notice& notice) {
    const siginfo_t message = make_message(notice_signal, trace_code::notice, notice);
    if (system_call(SYS_rt_tgsigqueueinfo, status.process, tracee, notice_signal, &message) != 0) return false;
    let_notices_in(tracee);
    return resume(tracee);
}

// A notice would kill a translator that has only just been executed.
bool is_starting(int tracee, const Status& status) {
    return !(status.caught & signal_bit(notice_signal)) && !blocks_everything(mask_of(tracee));
}

void stop_again_soon(int tracee) {
    system_call(SYS_nanosleep, &moment, nullptr);
    if (host_ptrace(PTRACE_INTERRUPT, tracee) != 0) system_call(SYS_tkill, tracee, SIGSTOP);
}

enum class Outcome : u8 { Shown, Hidden, Notified };

Outcome pass_on(int tracee, const siginfo_t& cause, Notice notice) {
    const Status status(tracee);
    const bool is_event = event_of(cause) == PTRACE_EVENT_STOP;
    const bool needs_notice = is_event || cause.si_signo == SIGSTOP;
    if (is_starting(tracee, status)) {
        resume(tracee, needs_notice ? 0 : cause.si_signo);
        if (needs_notice) stop_again_soon(tracee);
        return Outcome::Hidden;
    }
    if (is_event) {
        notice.group_stop = cause.si_signo;
        return send_and_resume(tracee, status, notice) ? Outcome::Notified : Outcome::Shown;
    }
    if (needs_notice) {
        notice.has_stop_signal = true;
        notice.code = cause.si_code;
        notice.sender = cause.si_pid;
        notice.user = cause.si_uid;
        deliver_instead(tracee, make_message(notice_signal, trace_code::notice, notice));
        return Outcome::Notified;
    }
    // For a signal that it catches, the kernel knows best whether an interrupted call restarts.
    if (status.caught & signal_bit(cause.si_signo)) {
        resume(tracee, cause.si_signo);
    } else {
        deliver_instead(tracee, wrap_signal(cause));
    }
    return Outcome::Hidden;
}

Outcome treat(int tracee, const siginfo_t& cause, const Notice& notice) {
    if (cause.si_code == trace_code::stop) return Outcome::Shown;
    if (is_trace_message(cause)) {
        resume(tracee, cause.si_signo);
        return Outcome::Hidden;
    }
    // The kernel's report of an exit is for a task that was killed, and could not make its own.
    if (event_of(cause) == PTRACE_EVENT_EXIT || !is_translated(tracee)) return Outcome::Shown;
    const bool is_of_former_program = event_of(cause) == PTRACE_EVENT_EXEC || cause.si_code == (SIGTRAP | 0x80);
    if (!is_of_former_program) return pass_on(tracee, cause, notice);
    resume(tracee);
    return Outcome::Hidden;
}

// Leaves the report for the guest's own wait. Gives the signal of a stop, 0 for none, or -1 if the task has ended.
int peek_at(int tracee, int flags) {
    siginfo_t report{};
    const i64 error = system_call(SYS_waitid, P_PID, tracee, &report, WEXITED | WSTOPPED | WNOWAIT | __WALL | flags, 0);
    if (error == -EINTR || (error == 0 && report.si_pid == 0)) return 0;
    return error == 0 && report.si_code == CLD_TRAPPED ? report.si_status & 0x7f : -1;
}

std::optional<siginfo_t> await_host_stop(int tracee) {
    int signal = 0;
    while (signal == 0) signal = peek_at(tracee, 0);
    return signal < 0 ? std::nullopt : cause_of_stop(tracee, signal);
}

// As one is that runs from memory, where its file is out of reach.
bool is_copy_of_translator(const char* link) {
    constexpr std::string_view name = "/memfd:transom";
    std::array<char, name.size()> start{};
    system_call(SYS_readlinkat, AT_FDCWD, link, start.data(), start.size());
    return std::string_view(start.data(), start.size()) == name;
}

// Empty if /proc does not tell.
std::optional<bool> runs_this_translator(int task) {
    const ProcPath link(task, "exe");
    struct statx own{}, other{};
    if (system_call(SYS_statx, AT_FDCWD, link.text.data(), 0, STATX_INO, &other) != 0) return std::nullopt;
    if (system_call(SYS_statx, AT_FDCWD, "/proc/thread-self/exe", 0, STATX_INO, &own) != 0) return std::nullopt;
    const bool is_same_file = own.stx_ino == other.stx_ino && own.stx_size == other.stx_size;
    if (is_same_file || is_copy_of_translator(link.text.data())) return true;
    return is_copy_of_translator("/proc/thread-self/exe") && own.stx_size == other.stx_size;
}

}  // namespace

bool is_translated(int tracee) { return runs_this_translator(tracee).value_or(true); }

// The message would kill any other program, and a translator that has only just been executed.
void greet_tracer() {
    const auto own_id = static_cast<int>(system_call(SYS_gettid));
    const int tracer = StatusFile(own_id).tracer();
    if (tracer == 0 || !runs_this_translator(tracer).value_or(false)) return;
    if (!(StatusFile(tracer).caught().value_or(0) & signal_bit(notice_signal))) return;
    const siginfo_t message = make_message(notice_signal, trace_code::greeting, own_id);
    system_call(SYS_rt_tgsigqueueinfo, system_call(SYS_getppid), tracer, notice_signal, &message);
}

std::optional<StopMessage> find_guest_stop(int tracee) {
    const std::optional<siginfo_t> cause = cause_of_stop(tracee);
    return cause && cause->si_code == trace_code::stop ? std::optional(content_of<StopMessage>(*cause)) : std::nullopt;
}

bool is_in_host_stop(int tracee) {
    const std::optional<siginfo_t> cause = cause_of_stop(tracee);
    return cause && cause->si_code != trace_code::stop && treat(tracee, *cause, {}) == Outcome::Shown;
}

bool hide_stop(int tracee, int stopped_by) {
    const std::optional<siginfo_t> cause = cause_of_stop(tracee, stopped_by);
    return cause && treat(tracee, *cause, {}) != Outcome::Shown;
}

std::optional<int> status_to_show(int tracee, int status) {
    if (const std::optional<StopMessage> message = find_guest_stop(tracee)) return message->status;
    return hide_stop(tracee, status & 0x7f) ? std::nullopt : std::optional(status);
}

void await_guest_stop(int tracee, Notice first_notice) {
    const Clock::time_point deadline = Clock::now() + patience;
    for (int signal = 0; (signal = peek_at(tracee, WNOHANG)) >= 0;) {
        if (const std::optional<siginfo_t> cause = cause_of_stop(tracee, signal != 0 ? signal : SIGSTOP)) {
            const Outcome outcome = treat(tracee, *cause, first_notice);
            if (outcome == Outcome::Shown) return;
            if (outcome == Outcome::Notified) first_notice = {};
        } else if (Clock::now() < deadline) {
            system_call(SYS_nanosleep, &moment, nullptr);
        } else {
            return;
        }
    }
}

void announce_seizure(int tracee, u32 options) {
    Notice notice{.options = options, .is_seized = true, .has_new_tracer = true};
    // A task that was stopped already has trapped by now.
    if (!cause_of_stop(tracee)) host_ptrace(PTRACE_INTERRUPT, tracee);
    for (std::optional<siginfo_t> cause; (cause = await_host_stop(tracee));) {
        const Status status(tracee);
        if (event_of(*cause) != PTRACE_EVENT_STOP || is_starting(tracee, status)) {
            if (treat(tracee, *cause, notice) != Outcome::Hidden) return;
            host_ptrace(PTRACE_INTERRUPT, tracee);
            continue;
        }
        if (cause->si_signo != SIGTRAP) notice.group_stop = cause->si_signo;
        if (!send_and_resume(tracee, status, notice)) resume(tracee);
        if (notice.group_stop != 0) return await_guest_stop(tracee);
        // The notice has a stop of its own, and nobody may be going to wait.
        if (await_host_stop(tracee)) hide_stop(tracee);
        return;
    }
}

// The kernel listens only in a stop of its own kind, which the tracee takes before its next instruction.
i64 listen_to(int tracee) {
    host_ptrace(PTRACE_INTERRUPT, tracee);
    resume(tracee);
    const std::optional<siginfo_t> cause = await_host_stop(tracee);
    const bool is_still_stopped = cause && event_of(*cause) == PTRACE_EVENT_STOP && cause->si_signo != SIGTRAP;
    if (is_still_stopped) return host_ptrace(PTRACE_LISTEN, tracee);
    hide_stop(tracee);
    return 0;
}

}  // namespace transom::os
