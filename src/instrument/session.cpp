#include "instrument/session.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>

#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/bits.h"
#include "support/system/system_call.h"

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

Session::Session(const os::Abi& abi, const codegen::Backend* backend)
    : machine(abi.traits.machine),
      convention(abi.function_convention()),
      word_size(abi.traits.kernel.word_size),
      guest(*this, abi.guest(), backend),
      abi_(abi) {
    current_ = this;
}

bool Session::add_tool(std::string_view options) {
    const bool had_counters = threads.has_counters();
    if (!tools.add(options)) return false;
    if (threads.has_counters() && !had_counters) guest.add_tally();
    if (tools.size() == 1) status_flags = abi_.register_format().status_flags;
    return true;
}

void Session::reinstrument() {
    if (!guest.has_plans()) return;
    is_outdated_ = true;
    threads.all().for_each([](ThreadState* thread) { thread->task->cpu.interrupt(); });
}

// The memory's lock keeps out lifting, and any other thread that comes here, until the old code is gone.
void Session::forget_outdated_code(os::Task& task) {
    if (!is_outdated_ && !is_forgetting_) return;
    const std::lock_guard memory_lock(task.process.memory);
    is_forgetting_ = true;
    if (is_outdated_.exchange(false)) {
        task.process.engine.forget_code(0, ~u64{0});
        const std::lock_guard lock(lock_);
        guest.forget_plans();
    }
    is_forgetting_ = false;
}

const LoadedModule* Session::module_for(u64 pc, const memory::CodePage& page) {
    if (const LoadedModule* const known = modules.find(pc, page)) return known;
    const LoadedModule* const module = modules.add(pc, page);
    if (!module) return nullptr;
    wrappers.find_in(*module);
    tools.for_each([&](Tools::Entry& each) { each.tool->on_module(*module); });
    return module;
}

void Session::follow_mapping_call(const os::Request& request, u64 result) {
    const bool maps = request.id == os::CallId::mmap;
    if ((!maps && request.id != os::CallId::munmap) || is_error(static_cast<i64>(result))) return;
    const auto [address, size, protection, flags, descriptor, offset] = request.arguments;
    const u64 start = maps ? result : address;
    for (const LoadedModule* module : modules.unload(start, start + align_up(size, memory::guest_page_size))) {
        tools.for_each([&](Tools::Entry& each) { each.tool->on_unload(*module); });
    }
    if (maps && offset == 0 && (flags & (MAP_TYPE | MAP_ANONYMOUS)) == MAP_PRIVATE) modules.note_head_of_file(start);
}

void Session::task_started(os::Task& task) {
    if (task.clone_flags == 0) keep_writable(task, 0, memory::address_limit);
    const std::lock_guard lock(lock_);
    tools.start_thread(threads.add(task));
}

void Session::task_ending(os::Task& task) {
    const std::lock_guard lock(lock_);
    ThreadState& thread = thread_of(task);
    // A task that is killed in here is ended again by another, which must not count or free anything twice.
    if (thread.task && !std::exchange(thread.has_begun_to_end, true)) {
        keep_stores_in_order();
        drain(thread);
        tools.for_each([&](Tools::Entry& each) { each.tool->on_thread_exit(thread); });
        threads.finish(thread);
    }
    threads.remove(thread);
}

void Session::repair() {
    guest.repair();
    modules.repair();
    wrappers.repair();
}

void Session::recover_locks() {
    const std::lock_guard lock(lock_);
    tools.for_each([](Tools::Entry& each) { const std::lock_guard visit(each.output.lock); });
}

bool Session::resuming(os::Task& task) {
    ThreadState& thread = thread_of(task);
    if (task.process.tasks.is_frozen_by(task)) {
        const std::lock_guard lock(lock_);
        start_afresh(thread, false);
    }
    follow_redirection(thread);
    forget_outdated_code(task);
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
    tools.for_each([&](Tools::Entry& each) { each.tool->on_system_call(thread_of(task), describe(request)); });
}

void Session::call_finished(os::Task& task, const os::Request& request, i64 result) {
    keep_changed_mappings_writable(task, request, result);
    const std::lock_guard lock(lock_);
    follow_mapping_call(request, result);
    tools.for_each(
        [&](Tools::Entry& each) { each.tool->on_system_call_result(thread_of(task), describe(request), result); });
}

void Session::handler_entered(os::Task& task, int signal) {
    const std::lock_guard lock(lock_);
    tools.for_each([&](Tools::Entry& each) { each.tool->on_signal(thread_of(task), signal); });
}

void Session::winding_up(os::Task& /*task*/, os::Ending /*ending*/) {
    const std::lock_guard lock(lock_);
    threads.all().for_each([&](ThreadState* thread) { drain(*thread); });
    tools.for_each([&](Tools::Entry& each) { each.tool->on_exit(); });
}

void Session::before_fork() {
    lock_.lock();
    tools.for_each([](Tools::Entry& each) { each.output.lock.lock(); });
}

void Session::after_fork(os::Task* survivor) {
    tools.for_each([](Tools::Entry& each) { each.output.lock.unlock(); });
    if (survivor) start_afresh(thread_of(*survivor), true);
    lock_.unlock();
}

void Session::start_afresh(ThreadState& thread, bool is_alone) {
    threads.start_afresh(is_alone ? &thread : nullptr);
    tools.for_each([&](Tools::Entry& each) {
        each.output.start_next();
        each.tool->on_fork(thread);
    });
}

void Session::follow_redirection(ThreadState& thread) const {
    if (std::exchange(thread.fields.is_redirected, 0)) {
        write_unaligned(thread.guest_state() + guest.layout().pc_offset, thread.redirected_pc);
    }
}

void Session::drain(ThreadState& thread) {
    u64* const start = reinterpret_cast<u64*>(thread.buffer.data());
    const std::span words(start, std::exchange(thread.fields.buffer_next, start));
    if (!words.empty()) tools.deliver_buffer(thread, words);
}

}  // namespace transom::instrument
