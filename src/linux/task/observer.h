// Follows a process's tasks for a tool or a debugger. Each call comes from the task that it names, unless noted.
#pragma once

#include <csignal>

#include "ir/stop.h"
#include "linux/abi/kernel_abi.h"
#include "support/system/file.h"

namespace transom::os {

class Task;

struct Ending {
    enum class Kind : u8 { Exit, Signal, Exec };
    Kind kind;
    int code = 0;
};

class Observer {
public:
    // Comes from the task that is making this one. False if there is no memory for it.
    virtual bool prepare_task(Task& /*task*/) { return true; }
    virtual void task_started(Task& task) = 0;
    // Comes from the parent after vfork, and also for a task that never started.
    virtual void task_ending(Task& task) = 0;
    // Takes each lock once, in case a killed task still holds it. Comes from the task that will end that one.
    virtual void recover_locks() = 0;
    // These two bracket the running of guest code. The first may wait, and gives true for a single step. The second
    // gives what is left of the stop.
    virtual bool resuming(Task& task) = 0;
    virtual ir::Stop stopped(Task& task, ir::Stop stop) = 0;
    virtual void call_starting(Task& /*task*/, const Request& /*request*/) {}
    virtual void call_finished(Task& /*task*/, const Request& /*request*/, i64 /*result*/) {}
    // May wait, and gives false to drop the signal.
    virtual bool admits_signal(Task& /*task*/, const siginfo_t& /*info*/) { return true; }
    virtual void handler_entered(Task& task, int signal) = 0;
    // The task is about to execute a new translator. Gives the connection that its debugger is to go on with, if any.
    virtual File hand_over(Task& /*task*/) { return File(); }
    // The other tasks are frozen. If an exec then fails, resuming() comes while they still are.
    virtual void winding_up(Task& task, Ending ending) = 0;

    // These two come while the fork holds the memory's lock and the task lock. In the parent there is no survivor.
    virtual void before_fork() = 0;
    virtual void after_fork(Task* survivor) = 0;

protected:
    ~Observer() = default;
};

}  // namespace transom::os
