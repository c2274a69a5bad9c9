// A task's side of being traced by another guest. protocol.h has the mechanism.
#pragma once

#include <atomic>
#include <optional>

#include "linux/task/tracing/protocol.h"

namespace transom::os {

class Task;

// Those that report something stop the task until its tracer lets it go on. They need no lock to be held.
class Tracee {
public:
    explicit Tracee(Task& task) : task_(task) {}

    // May stay true after the tracer has died, until the next stop.
    bool is_traced() const { return is_traced_; }
    const TraceSettings& settings() const { return record_.settings; }
    const Pace& pace() const { return record_.settings.pace; }
    // False if the tracer had gone at the latest stop.
    bool was_answered() const { return record_.answer >= TraceRecord::Answer::Resumed; }
    bool has_option(u32 option) const { return settings().options & option; }
    bool wants_event(int event) const { return has_option(1U << event); }
    DebugRegisters& debug_registers() { return record_.debug_registers; }
    // That of the system call that the task is in, or has just left. The tracer can change it.
    i64& call_number() { return record_.call_number; }

    void begin(const TraceSettings& settings);
    void end();
    // For a new task, which the kernel attaches too if `is_attached`.
    void inherit(const Tracee& parent, bool is_attached);

    // For the host's handler. Gives the signal that is left to be noted, if any.
    std::optional<siginfo_t> receive(const siginfo_t& info);
    bool has_notices() const { return has_notices_; }
    // Reports the stops that they ask for, and gives any SIGSTOP that is to be delivered.
    std::optional<siginfo_t> follow_notices();

    // Gives the signal that is to be delivered in its place, if any.
    std::optional<siginfo_t> report_signal(const siginfo_t& info);
    void report_call(TraceRecord::Stop stop);
    void report_event(int event, u64 message);
    void report_step_into_handler();
    // Has the kernel stop the process for a signal that has been reported, unless SIGCONT has come since.
    void stop_process(int signal) const;

private:
    void take_reply(const Reply& reply);
    void take_notice(const Notice& notice);
    siginfo_t own_info(int signal, int code) const;
    void stop(TraceRecord::Stop kind, int status, const siginfo_t& info);
    void wait_for_tracer(int status);
    void take_changes();

    Task& task_;
    bool is_traced_ = false;
    TraceRecord record_;

    std::atomic<bool> has_notices_ = false;
    std::atomic<bool> has_new_tracer_ = false;
    std::atomic<bool> has_stop_signal_ = false;
    std::atomic<u8> group_stop_ = 0;
    std::atomic<bool> was_continued_ = false;
    Notice new_tracer_;
    Notice stop_signal_;
};

// Sends the calling task a signal that its tracer has seen already.
void raise_approved(int signal);

}  // namespace transom::os
