#include "linux/task/task_list.h"

#include <chrono>
#include <mutex>

#include "linux/task/task.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// A task that is stopped, or out of sight, may never answer.
constexpr std::chrono::seconds patience{5};

}  // namespace

void TaskList::add(Task& task) {
    const std::lock_guard lock(lock_);
    tasks_.add(&task);
}

void TaskList::remove(Task& task) {
    const std::lock_guard lock(lock_);
    tasks_.remove(&task);
}

void TaskList::after_fork(Task& survivor) {
    tasks_.clear();
    tasks_.add(&survivor);
    survivor.id = static_cast<int>(system_call(SYS_gettid));
    thaw();
}

size_t TaskList::size() {
    const std::lock_guard lock(lock_);
    size_t count = 0;
    tasks_.for_each([&](const Task*) { ++count; });
    return count;
}

std::vector<Task*> TaskList::all() const {
    std::vector<Task*> started;
    tasks_.for_each([&](Task* task) {
        if (task->id != 0) started.push_back(task);
    });
    return started;
}

// Each question is a system call, so the more tasks live on, the less often they are asked.
std::vector<Task*> TaskList::take_ended(const Task& caller) {
    const std::lock_guard lock(lock_);
    std::vector<Task*> ended;
    if (calls_until_search_-- != 0) return ended;
    size_t living = 0;
    tasks_.for_each([&](Task* task) {
        if (&task->group == &caller.group || task->parent_waits) return;
        if (task->lifeline.has_ended()) {
            tasks_.remove(task);
            ended.push_back(task);
        } else {
            ++living;
        }
    });
    calls_until_search_ = living / 2;
    return ended;
}

void TaskList::enter_guest(Task& task) {
    if (is_frozen_by(task)) thaw();
    for (publish(task.is_in_guest, true); freezer_; publish(task.is_in_guest, true)) {
        leave_guest(task);
        pass_gate();
    }
}

void TaskList::pass_gate() { const std::lock_guard wait(gate_); }

void TaskList::leave_guest(Task& task) { task.is_in_guest.store(false, std::memory_order_release); }

void TaskList::wait_for_stops() {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (bool is_waiting = true; is_waiting && std::chrono::steady_clock::now() < deadline;) {
        system_call(SYS_sched_yield);
        const std::lock_guard lock(lock_);
        is_waiting = false;
        tasks_.for_each([&](Task* task) {
            if (!task->is_in_guest || task->lifeline.has_ended()) return;
            task->cpu.interrupt();
            is_waiting = true;
        });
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
