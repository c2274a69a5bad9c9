#include "linux/task_list.h"

#include <chrono>
#include <mutex>

#include "linux/task.h"
#include "support/only_thread.h"
#include "support/system_call.h"

namespace transom::os {
namespace {

// A task that was killed on its own, while it shared our memory, never answers.
constexpr std::chrono::seconds patience{5};

}  // namespace

void TaskList::add(Task& task) {
    task.id = static_cast<int>(system_call(SYS_gettid));
    const std::lock_guard lock(lock_);
    task.place_in_list = tasks_.size();
    tasks_.push_back(&task);
}

void TaskList::remove(Task& task) {
    if (task.id == 0) return;
    const std::lock_guard lock(lock_);
    tasks_.back()->place_in_list = task.place_in_list;
    tasks_[task.place_in_list] = tasks_.back();
    tasks_.pop_back();
}

void TaskList::after_fork(Task& survivor) {
    tasks_.clear();
    thaw();
    add(survivor);
}

void TaskList::enter_guest(Task& task) {
    if (is_frozen_by(task)) thaw();
    for (publish(task.is_in_guest, true); freezer_; publish(task.is_in_guest, true)) {
        leave_guest(task);
        const std::lock_guard wait(gate_);
    }
}

void TaskList::leave_guest(Task& task) { task.is_in_guest.store(false, std::memory_order_release); }

void TaskList::wait_for_stops() {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (bool is_waiting = true; is_waiting && std::chrono::steady_clock::now() < deadline;) {
        system_call(SYS_sched_yield);
        const std::lock_guard lock(lock_);
        is_waiting = false;
        for (Task* task : tasks_) {
            if (!task->is_in_guest) continue;
            task->cpu.interrupt();
            is_waiting = true;
        }
    }
}

void TaskList::freeze(const Task& caller) {
    if (is_frozen_by(caller)) return;
    gate_.lock();
    freezer_ = &caller;
    wait_for_stops();
}

void TaskList::thaw() {
    freezer_ = nullptr;
    gate_.unlock();
}

}  // namespace transom::os
