// A task's side of tracing other guests, apart from its requests. protocol.h has the mechanism.
//
// A tracee must get past its hidden stops whatever its tracer is doing. The kernel tells of each by SIGCHLD, so the
// host always catches that signal and never blocks it for a tracer. The kernel's reports of stops never reach the
// guest. The tracer looks its tracees over instead, and holds a SIGCHLD of its own making for each stop that is to be
// shown.
#pragma once

#include <atomic>
#include <csignal>
#include <vector>

namespace transom::os {

class Task;

class Tracer {
public:
    explicit Tracer(Task& task) : task_(task) {}

    bool is_active() const { return is_active_; }
    // Takes the task lock the first time.
    void begin();
    // Call in the child.
    void after_fork();
    // Call when a tracee has been attached or has been let go on.
    void expect_stop(int tracee);
    // Call when wait has reported its end, or it has been detached.
    void forget(int tracee);
    // Raises the guest's SIGCHLD, once for each stop. `status` is what wait gives above its lowest byte.
    void announce(int tracee, int status);

    // For the host's handler. False if the signal is none of the tracer's business.
    bool receive(const siginfo_t& info);
    // Acts on what has been received.
    void attend() {
        if (has_news_.load(std::memory_order_relaxed)) look_over_tracees();
    }

private:
    struct Followed {
        int id;
        bool is_announced = false;
    };

    Followed& follow(int tracee);
    void look_over_tracees();
    void wake_other_tracers();
    bool deal_with(const siginfo_t& stop);
    void raise_if_wanted(const siginfo_t& info);

    Task& task_;
    std::atomic<bool> is_active_ = false;
    std::vector<Followed> tracees_;
    std::atomic<bool> has_news_ = false;
    std::atomic<bool> may_concern_others_ = false;
    std::atomic<int> newcomer_ = 0;  // The latest to have greeted.
    std::atomic<int> stopped_ = 0;   // The latest that a SIGCHLD was for.
};

}  // namespace transom::os
