// The system calls of a task that is traced or has a sandbox. Each passes, in Linux's order, syscall user dispatch, the
// tracer and seccomp before it is made, and the tracer again afterwards. Other tasks never come here.
#pragma once

#include <optional>

#include "linux/task/task.h"

namespace transom::os {

class SupervisedCalls {
public:
    explicit SupervisedCalls(Task& task) : task_(task) {}

    // Carries out the call at which the task has stopped.
    void perform();
    // Call when signals have been delivered. A call that they have interrupted is made again if no handler has run.
    void restart_if_unhandled();
    // Whether a call has been interrupted, and may yet go on.
    bool is_unfinished() const { return interrupted_ || is_sleeping_on_; }

private:
    struct Interruption {
        u64 pc;
        i64 number;
        u64 before;  // What the result has overwritten.
    };

    std::optional<i64> admit();
    std::optional<i64> consult_seccomp();
    i64 number_after_stop(const CallRegisters& registers);
    i64 skipped_result() const;
    i64 make_call();
    void leave(i64 result);
    i64 report_exit(i64 result);
    void restart(const Interruption& call);

    Task& task_;
    Interruption current_{};
    std::optional<Interruption> interrupted_;
    std::optional<Request> sleep_;  // What restart_syscall goes on with.
    bool is_sleeping_on_ = false;
    std::array<u64, 2> time_left_{};
};

// The trap that follows a step, or a hit of the debug registers.
void raise_debug_trap(Task& task, int code);

}  // namespace transom::os
