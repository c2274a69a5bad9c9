// The tasks that share one memory, and a way for one of them to keep the others out of guest code.
#pragma once

#include <atomic>
#include <vector>

#include "support/durable.h"
#include "support/system/mutex.h"

namespace transom::os {

class Task;

class TaskList final : Repairable {
public:
    explicit TaskList(Mutex& task_lock) : lock_(task_lock) {}

    void add(Task& task);
    void remove(Task& task);
    void after_fork(Task& survivor);
    size_t size();
    // Those that have started. Needs the task lock.
    std::vector<Task*> all() const;
    // Removes the tasks of other processes that were killed, or have executed a program, and gives them to the caller.
    std::vector<Task*> take_ended(const Task& caller);

    // These bracket the running of guest code. The first waits while the tasks are frozen, or thaws them if the caller
    // froze them itself.
    void enter_guest(Task& task);
    static void leave_guest(Task& task);
    // Interrupts the tasks that are in guest code until none is. Something must keep them from going back.
    void wait_for_stops();
    void freeze(const Task& caller);
    // Waits while the tasks are frozen.
    void pass_gate();
    bool is_frozen_by(const Task& task) const { return freezer_ == &task; }

private:
    void thaw();
    // The freezer's process has ended, as it usually means to.
    void repair() override { freezer_ = nullptr; }

    Mutex& lock_;
    Roster<Task*> tasks_;
    size_t calls_until_search_ = 0;
    Mutex gate_{this};
    std::atomic<const Task*> freezer_ = nullptr;
};

}  // namespace transom::os
