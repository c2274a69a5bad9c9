#include "linux/task/process.h"

#include <fmt/core.h>

#include <mutex>

#include "linux/task/task.h"
#include "memory/large_pages.h"
#include "support/access/granule_exchange.h"
#include "support/heap.h"
#include "support/refusal.h"
#include "support/report.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

memory::AddressBounds address_bounds(const Abi& abi, const Settings& settings) {
    const u64 chosen =
        settings.address_ceiling != 0 ? align_down(settings.address_ceiling, memory::guest_page_size) : ~u64{0};
    return {std::min(abi.traits.address_ceiling, chosen), abi.traits.usual_address_top,
            settings.engine.code_cache_bytes};
}

// For the message about a program that does not fit.
std::string describe_limits(const Settings& settings, const memory::Limits& limits) {
    std::string text;
    if (settings.address_ceiling != 0)
        text += fmt::format("; the address ceiling (-R) is {:#x}", settings.address_ceiling);
    if (limits.address_space != RLIM_INFINITY) text += fmt::format("; ulimit -v is {}", limits.address_space >> 10);
    if (limits.data != RLIM_INFINITY) text += fmt::format("; ulimit -d is {}", limits.data >> 10);
    return text;
}

bool runs_wine(Process& process) {
    constexpr u64 shared_page_of_windows = 0x7ffe'0000;
    return process.abi.traits.dialect == Dialect::X86 && process.memory.mapping_at(shared_page_of_windows).shared;
}

// Wine's server kills a process that takes a second to exit, and its status would be lost.
void save_translations_in_child(Task& caller) {
    Process& process = caller.process;
    if (process.settings.engine.cache_folder.empty() || process.settings.observer) return;
    process.tasks.freeze(caller);
    process.memory.lock();
    if (!process.engine.begin_fork()) return process.memory.unlock();
    process_heap.lock();
    const i64 child = system_call(SYS_clone, 0, 0, 0, 0, 0);
    process_heap.unlock();
    process.engine.end_fork(child == 0);
    process.memory.unlock();
    if (child != 0) return;
    system_call(SYS_close_range, 0, ~0U, 0);
    process.engine.save_translations();
    system_call(SYS_exit_group, 0);
}

}  // namespace

Process::Process(const Abi& guest_abi, codegen::Backend* backend, Settings chosen, TranslatorFile own_file)
    : abi(guest_abi),
      settings(std::move(chosen)),
      paths(settings.library_root),
      translator(std::move(own_file)),
      memory(abi.traits.code_model, settings.page_size, address_bounds(abi, settings)),
      engine(abi.guest(), backend, memory, settings.engine) {
    if (!settings.range_trace.empty()) memory.start_trace(settings.range_trace);
}

LoadError Process::load(ElfFile file, Invocation invocation) {
    const ElfFile closing = std::move(file);
    vdso = map_vdso(memory, abi);
    if (!vdso.base) return {ENOMEM, "no memory for the vDSO" + describe_limits(settings, invocation.limits)};
    invocation.platform = abi.traits.platform;
    invocation.auxiliary = abi.auxiliary_entries();
    invocation.auxiliary.push_back({AT_SYSINFO_EHDR, vdso.base});
    program = load_program(memory, closing, paths, invocation);
    if (program.error.number == ENOMEM) program.error.message += describe_limits(settings, invocation.limits);
    if (!program.error) announce_program(program, memory.address_in_file_mapping(program.code.start), invocation.name);
    return program.error;
}

void Process::run(const MemoryLimits& limits) {
    auto* task = new Task(*this, *new ThreadGroup{limits}, *new SignalHandlers, true);
    if (!task->is_whole() || (settings.observer && !settings.observer->prepare_task(*task)))
        give_up_for_lack_of(HostStacks::stack_size, "the first thread");
    task->lifeline.begin(false);
    abi.start_program(task->state(), program.entry, program.stack_pointer);
    task->stacks->use_for_signals();
    task->handlers.start_afresh();
    task->signals.inherit_mask();
    task->handlers.catch_dumping_signals();
    if (settings.observer) task->handlers.catch_fatal_signals();
    // A debugger has a thread, and a tool may.
    known_to_be_only_thread = !settings.observer;
    task->run();
}

void Process::share_memory() {
    if (!settings.relaxes_memory_order) engine.keep_store_order();
}

void Process::wind_up(Task& caller, Ending ending) {
    if (settings.observer && !tasks.is_frozen_by(caller)) {
        tasks.freeze(caller);
        settings.observer->winding_up(caller, ending);
    }
    if (ending.kind == Ending::Kind::Exit && runs_wine(*this)) {
        save_translations_in_child(caller);
    } else {
        engine.save_translations();
    }
    if (!settings.range_trace.empty()) memory.flush_trace();
    if (settings.engine.statistics) report(engine.statistics());
}

void Process::after_fork(Task& survivor) {
    known_to_be_only_thread = !settings.observer;
    survivor.lifeline.survive_fork();
    engine.after_fork(survivor.cpu);
    memory.after_fork();
    // Their lifelines are gone.
    while (retired_stacks_) std::exchange(retired_stacks_, retired_stacks_->next_retired)->destroy();
    tasks.after_fork(survivor);
}

void Process::retire(HostStacks& stacks) {
    const std::lock_guard lock(task_lock);
    stacks.next_retired = retired_stacks_;
    keep_stores_in_order();
    retired_stacks_ = &stacks;
}

void Process::free_retired_stacks() {
    const std::lock_guard lock(task_lock);
    for (HostStacks** link = &retired_stacks_; *link;) {
        if ((*link)->is_free) {
            HostStacks* const stacks = std::exchange(*link, (*link)->next_retired);
            stacks->lifeline->release();
            stacks->destroy();
        } else {
            link = &(*link)->next_retired;
        }
    }
}

void Process::free_ended_tasks(const Task& caller) {
    const std::vector<Task*> ended = tasks.take_ended(caller);
    if (!ended.empty()) recover_locks();
    for (const Task* task : ended) delete task;
}

void Process::recover_locks() {
    const auto visit = [](auto& lockable) { const std::lock_guard lock(lockable); };
    visit(process_heap);
    visit(split_exchange_lock);
    if (memory::LargePages* const pages = memory.large_pages()) visit(*pages);
    visit(memory);
    visit(task_lock);
    tasks.pass_gate();
}

}  // namespace transom::os
