#include "instrument/session.h"

#include <algorithm>
#include <mutex>

#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/bits.h"

namespace transom::instrument {
namespace {

ThreadState& thread_of(os::Task& task) { return ThreadState::of(task.state()); }

tool::SystemCall describe(const os::Request& request) {
    return {os::call_info(request.id).name.data(), request.number, request.arguments};
}

// A page of translated code may be write-protected, and a clean call cannot wait for that to be undone. So where the
// guest may write code, its translations check their own bytes from the start.
void keep_writable(os::Task& task, u64 address, u64 size) {
    if (Session::tool_writes_memory) task.process.memory.prepare_write(address, size);
}

void keep_changed_mappings_writable(os::Task& task, const os::Request& request, i64 result) {
    using enum os::CallId;
    if (request.id == mmap) keep_writable(task, result, request.arguments[1]);
    if (request.id == mprotect || request.id == pkey_mprotect)
        keep_writable(task, request.arguments[0], request.arguments[1]);
}

}  // namespace

Session::Session(const os::Abi& abi, const codegen::Backend* backend, std::string_view options)
    : machine(abi.traits.machine),
      convention(abi.function_convention()),
      word_size(abi.traits.kernel.word_size),
      guest(*this, abi.guest(), backend) {
    current_ = this;
    tool_ = tool::make_tool(options);
    if (threads.has_counters()) guest.add_tally();
}

const LoadedModule* Session::module_for(u64 pc, const memory::CodePage& page) {
    const LoadedModule* module = modules.find(pc, page);
    if (module || !page.file) return module;
    module = &modules.add(pc, page);
    wrappers.find_in(*module);
    tool_->on_module(*module);
    return module;
}

void Session::task_started(os::Task& task) {
    if (task.clone_flags == 0) keep_writable(task, 0, memory::address_limit);
    const std::lock_guard lock(lock_);
    tool_->on_thread_start(threads.add(task));
}

void Session::task_ending(os::Task& task) {
    ThreadState& thread = thread_of(task);
    if (!thread.task) return thread.release_memory();
    const std::lock_guard lock(lock_);
    drain(thread);
    tool_->on_thread_exit(thread);
    threads.remove(thread);
}

bool Session::resuming(os::Task& task) {
    ThreadState& thread = thread_of(task);
    if (task.process.tasks.is_frozen_by(task)) {
        const std::lock_guard lock(lock_);
        start_afresh(thread, false);
    }
    follow_redirection(thread);
    return false;
}

ir::Stop Session::stopped(os::Task& task, ir::Stop stop) {
    ThreadState& thread = thread_of(task);
    thread.settle_counts();
    const bool is_own = stop.reason == ir::StopReason::Tool;
    if (is_own) {
        const std::lock_guard lock(lock_);
        if (ToolStop(stop.detail) == ToolStop::BufferIsFull) drain(thread);
        if (ToolStop(stop.detail) == ToolStop::WrappedReturn) Wrappers::finish_calls(thread);
    }
    // A signal's frame may come next.
    follow_redirection(thread);
    return is_own ? ir::Stop{ir::StopReason::Interrupt} : stop;
}

void Session::call_starting(os::Task& task, const os::Request& request) {
    const std::lock_guard lock(lock_);
    tool_->on_system_call(thread_of(task), describe(request));
}

void Session::call_finished(os::Task& task, const os::Request& request, i64 result) {
    keep_changed_mappings_writable(task, request, result);
    const std::lock_guard lock(lock_);
    tool_->on_system_call_result(thread_of(task), describe(request), result);
}

void Session::handler_entered(os::Task& task, int signal) {
    const std::lock_guard lock(lock_);
    tool_->on_signal(thread_of(task), signal);
}

void Session::winding_up(os::Task& /*task*/, os::Ending /*ending*/) {
    const std::lock_guard lock(lock_);
    for (ThreadState* thread : threads.all()) drain(*thread);
    tool_->on_exit();
}

void Session::before_fork() {
    lock_.lock();
    output.lock.lock();
}

void Session::after_fork(os::Task* survivor) {
    output.lock.unlock();
    if (survivor) start_afresh(thread_of(*survivor), true);
    lock_.unlock();
}

void Session::start_afresh(ThreadState& thread, bool is_alone) {
    threads.start_afresh(is_alone ? &thread : nullptr);
    output.start_next();
    tool_->on_fork(thread);
}

void Session::follow_redirection(ThreadState& thread) const {
    if (std::exchange(thread.fields.is_redirected, 0)) {
        write_unaligned(thread.guest_state() + guest.layout().pc_offset, thread.redirected_pc);
    }
}

void Session::drain(ThreadState& thread) {
    u64* const start = reinterpret_cast<u64*>(thread.buffer.data());
    const std::span words(start, std::exchange(thread.fields.buffer_next, start));
    if (!words.empty()) tool_->on_buffer(thread, words);
}

}  // namespace transom::instrument
