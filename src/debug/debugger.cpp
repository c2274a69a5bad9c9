#include "debug/debugger.h"

#include <linux/futex.h>

#include <algorithm>
#include <climits>
#include <mutex>

#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::debug {

using Kind = Event::Kind;

void Debugger::wait_for_change(const timespec* timeout) {
    const u32 seen = changes_;
    lock_.unlock();
    system_call(SYS_futex, &changes_, FUTEX_WAIT_PRIVATE, seen, timeout);
    lock_.lock();
}

void Debugger::announce_change() {
    ++changes_;
    system_call(SYS_futex, &changes_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void Debugger::control(os::Process& process, bool is_there) {
    process_ = &process;
    process.engine.expose_state();
    if (is_there) return;
    is_awaited_ = has_started_ = true;
    for_new_threads_ = Action::Continue;
}

Event Debugger::attach() {
    std::unique_lock lock(lock_);
    while (is_awaited_ && threads_.empty()) wait_for_change();
    const bool was_running = std::exchange(is_awaited_, false);
    lock.unlock();
    if (was_running) return interrupt();
    for (;;) {
        if (const std::optional<Event> event = next_event()) return *event;
    }
}

bool Debugger::has_ended() {
    const std::lock_guard lock(lock_);
    return ending_.has_value();
}

std::optional<Event> Debugger::take_event() {
    if (ending_) return Event{.kind = Kind::End, .ending = *ending_};
    if (mailbox_) return Event{Kind::Handover};
    if (executing_) return std::nullopt;
    bool has_running_thread = false;
    for (auto& [id, thread] : threads_) {
        if (thread.action == Action::Stop) continue;
        if (thread.event) {
            thread.action = Action::Stop;
            thread.event->thread = id;
            return std::exchange(thread.event, {});
        }
        has_running_thread = true;
    }
    // The only thread that was resumed has ended.
    if (!has_running_thread && !threads_.empty()) return Event{Kind::Signal, threads_.begin()->first, 0};
    return std::nullopt;
}

std::optional<Event> Debugger::next_event() {
    constexpr timespec short_while{.tv_nsec = 20'000'000};
    std::unique_lock lock(lock_);
    std::optional<Event> event = take_event();
    if (!event) {
        wait_for_change(&short_while);
        event = take_event();
    }
    lock.unlock();
    if (event && event->kind != Kind::Handover) stop_all();
    return event;
}

Event Debugger::interrupt() {
    stop_all();
    const std::lock_guard lock(lock_);
    return {Kind::Signal, threads_.empty() ? 0 : threads_.begin()->first, SIGINT};
}

void Debugger::stop_all() {
    {
        const std::lock_guard lock(lock_);
        for_new_threads_ = Action::Stop;
        for (auto& [id, thread] : threads_) {
            thread.action = Action::Stop;
            thread.task->cpu.interrupt();
        }
    }
    process_->tasks.wait_for_stops();
}

void Debugger::resume(std::span<const Resumption> resumptions, const TrapSet& wanted) {
    {
        const std::lock_guard lock(process_->memory);
        traps.install(wanted, process_->engine);
    }
    const std::lock_guard lock(lock_);
    watchpoints_ = wanted.watchpoints;
    for (auto& [id, thread] : threads_) {
        const auto names_it = [id](const Resumption& each) { return each.thread == id || each.thread == 0; };
        if (const auto how = std::ranges::find_if(resumptions, names_it); how != resumptions.end())
            resume(id, thread, *how);
    }
    if (std::ranges::count(resumptions, 0, &Resumption::thread) > 0) for_new_threads_ = Action::Continue;
    announce_change();
}

void Debugger::resume(int id, Thread& thread, Resumption how) {
    thread.action = how.steps ? Action::Step : Action::Continue;
    // A trap that comes before its instruction is met again, if it is still there.
    const bool is_outdated =
        thread.event && (thread.event->kind == Kind::Breakpoint || (thread.event->kind == Kind::Step && !how.steps) ||
                         (thread.event->kind == Kind::Watchpoint && format.watches_before_access));
    if (is_outdated) thread.event.reset();
    if (how.signal == 0) return;
    thread.granted_signal = how.signal;
    if (how.signal != thread.arriving_signal) system_call(SYS_tgkill, system_call(SYS_getpid), id, how.signal);
}

void Debugger::detach() {
    resume({}, {});
    const std::lock_guard lock(lock_);
    is_detached_ = true;
    threads_.clear();
    announce_change();
}

void Debugger::catch_calls(CaughtCalls calls) {
    const std::lock_guard lock(lock_);
    caught_calls_ = std::move(calls);
}

void Debugger::complete_handover(std::optional<int> connection) {
    const std::lock_guard lock(lock_);
    if (connection) mailbox_->send(*connection);
    mailbox_ = nullptr;
    announce_change();
}

siginfo_t Debugger::signal_info(int thread) {
    const std::lock_guard lock(lock_);
    siginfo_t trap{};
    trap.si_signo = SIGTRAP;
    trap.si_code = TRAP_BRKPT;
    const auto found = threads_.find(thread);
    return found != threads_.end() && found->second.arriving_signal != 0 ? found->second.arriving_info : trap;
}

std::vector<int> Debugger::threads() {
    const std::lock_guard lock(lock_);
    std::vector<int> ids;
    ids.reserve(threads_.size());
    for (const auto& [id, thread] : threads_) ids.push_back(id);
    return ids;
}

std::optional<std::string> Debugger::registers(int thread) {
    const std::lock_guard lock(lock_);
    const auto found = threads_.find(thread);
    return found == threads_.end() ? std::nullopt : std::optional(format.save(found->second.task->state()));
}

bool Debugger::set_registers(int thread, std::string_view image) {
    const std::lock_guard lock(lock_);
    const auto found = threads_.find(thread);
    return found != threads_.end() && format.restore(found->second.task->state(), image);
}

Debugger::Thread* Debugger::find(const os::Task& task) {
    const auto found = threads_.find(task.id);
    return found == threads_.end() ? nullptr : &found->second;
}

// Null if the thread is no longer debugged.
Debugger::Thread* Debugger::wait_while_stopped(const os::Task& task) {
    Thread* thread = find(task);
    if (thread && thread->event) announce_change();
    for (; thread && (thread->action == Action::Stop || thread->event); thread = find(task)) wait_for_change();
    return thread;
}

void Debugger::task_started(os::Task& task) {
    const std::lock_guard lock(lock_);
    if (is_detached_ || task.group.borrows_memory) return;
    Thread& thread = threads_.emplace(task.id, Thread{&task, for_new_threads_}).first->second;
    if (!std::exchange(has_started_, true)) thread = {&task, Action::Step, Event{Kind::Step}};
    announce_change();
}

void Debugger::task_ending(os::Task& task) {
    const std::lock_guard lock(lock_);
    threads_.erase(task.id);
    announce_change();
}

void Debugger::recover_locks() { const std::lock_guard visit(lock_); }

bool Debugger::resuming(os::Task& task) {
    const std::lock_guard lock(lock_);
    if (executing_ == &task) executing_ = nullptr;
    const Thread* const thread = wait_while_stopped(task);
    return traps.is_passing(task.state()) || (thread && thread->action == Action::Step);
}

ir::Stop Debugger::stopped(os::Task& task, ir::Stop stop) {
    const std::lock_guard lock(lock_);
    Thread* const thread = find(task);
    u8& is_passing = traps.is_passing(task.state());
    if (stop.reason == ir::StopReason::Tool) {
        if (thread && stop.detail == 0) {
            thread->event = {Kind::Breakpoint};
        } else if (thread && stop.detail <= watchpoints_.size()) {
            const Event event{.kind = Kind::Watchpoint, .watchpoint = watchpoints_[stop.detail - 1]};
            (format.watches_before_access ? thread->event : thread->after_step) = event;
        }
        is_passing = !thread || !thread->event;
        return {ir::StopReason::Interrupt};
    }
    if (stop.reason != ir::StopReason::SystemCall && !engine::has_stepped(stop)) return stop;
    is_passing = 0;
    if (thread && thread->after_step) {
        thread->event = std::exchange(thread->after_step, {});
    } else if (thread && thread->action == Action::Step) {
        thread->event = {Kind::Step};
    }
    return stop;
}

void Debugger::stop_at_call(const os::Task& task, const os::Request& request, Kind kind) {
    const std::lock_guard lock(lock_);
    if (executing_ == &task) executing_ = nullptr;
    const bool is_caught = caught_calls_ && (caught_calls_->empty() || caught_calls_->contains(request.number));
    Thread* const thread = is_caught && !call_info(request.id).is_for_vdso ? find(task) : nullptr;
    if (!thread || thread->event) return;
    thread->event = {.kind = kind, .call_number = request.number};
    wait_while_stopped(task);
}

void Debugger::call_starting(os::Task& task, const os::Request& request) {
    stop_at_call(task, request, Kind::CallEntry);
}

void Debugger::call_finished(os::Task& task, const os::Request& request, i64 /*result*/) {
    stop_at_call(task, request, Kind::CallReturn);
}

File Debugger::hand_over(os::Task& task) {
    const std::lock_guard lock(lock_);
    if (is_awaited_ || mailbox_ || !find(task)) return File();
    const DescriptorMailbox mailbox;
    mailbox_ = &mailbox;
    announce_change();
    while (mailbox_ && !is_detached_) wait_for_change();
    mailbox_ = nullptr;
    File connection = mailbox.take();
    if (connection) executing_ = &task;
    return connection;
}

bool Debugger::admits_signal(os::Task& task, const siginfo_t& info) {
    const int signal = info.si_signo;
    const std::lock_guard lock(lock_);
    traps.is_passing(task.state()) = 0;
    if (is_awaited_) return true;
    Thread* thread = wait_while_stopped(task);
    if (thread && thread->granted_signal != signal) {
        thread->event = {Kind::Signal, 0, signal};
        thread->after_step.reset();
        thread->arriving_signal = signal;
        thread->arriving_info = info;
        thread = wait_while_stopped(task);
    }
    if (!thread) return true;
    thread->arriving_signal = 0;
    return thread->granted_signal == signal && std::exchange(thread->granted_signal, 0);
}

void Debugger::handler_entered(os::Task& task, int /*signal*/) {
    const std::lock_guard lock(lock_);
    if (Thread* thread = find(task); thread && thread->action == Action::Step) thread->event = {Kind::Step};
}

void Debugger::winding_up(os::Task& /*task*/, os::Ending ending) {
    const std::lock_guard lock(lock_);
    // An exec may yet fail.
    if ((is_awaited_ || executing_) && ending.kind == os::Ending::Kind::Exec) return;
    ending_ = ending;
    announce_change();
    while (!is_detached_ && !is_awaited_) wait_for_change();
}

void Debugger::after_fork(os::Task* survivor) {
    if (survivor) {
        is_detached_ = true;
        threads_.clear();
    }
    lock_.unlock();
}

}  // namespace transom::debug
