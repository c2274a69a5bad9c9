// The tasks that share one memory, and a way for one of them to keep the others out of guest code.
#pragma once

#include <atomic>
#include <vector>

#include "support/mutex.h"

namespace transom::os {

class Task;

class TaskList {
public:
    explicit TaskList(Mutex& task_lock) : lock_(task_lock) {}

    void add(Task& task);
    void remove(Task& task);
    void after_fork(Task& survivor);
    // Needs the task lock.
    const std::vector<Task*>& all() const { return tasks_; }

    // These bracket the running of guest code. The first waits while the tasks are frozen, or thaws them if the caller
    // froze them itself.
    void enter_guest(Task& task);
    static void leave_guest(Task& task);
    // Interrupts the tasks that are in guest code until none is. Something must keep them from going back.
    void wait_for_stops();
    void freeze(const Task& caller);
    bool is_frozen_by(const Task& task) const { return freezer_ == &task; }

private:
    void thaw();

    Mutex& lock_;
    std::vector<Task*> tasks_;
    Mutex gate_;
    std::atomic<const Task*> freezer_ = nullptr;
};

}  // namespace transom::os
