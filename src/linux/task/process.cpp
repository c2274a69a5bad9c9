#include "linux/task/process.h"

#include <fmt/core.h>
#include <sys/auxv.h>
#include <sys/personality.h>

#include <algorithm>

#include <mutex>

#include "linux/files/other_guest.h"
#include "linux/task/quick_calls.h"
#include "linux/task/saving_at_exit.h"
#include "linux/task/task.h"
#include "support/access/granule_exchange.h"
#include "support/heap.h"
#include "support/report.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

memory::AddressBounds address_bounds(const Abi& abi, const Settings& settings) {
    const u64 chosen =
        settings.address_ceiling != 0 ? align_down(settings.address_ceiling, memory::guest_page_size) : ~u64{0};
    const AbiTraits& traits = abi.traits;
    const u64 top = settings.has_thread_sanitizer ? traits.address_top_for_thread_sanitizer : traits.usual_address_top;
    return {std::min(traits.address_ceiling, chosen), top, settings.engine.code_cache_bytes};
}

engine::Options engine_options(const Settings& settings, const Abi& abi, const memory::AddressSpace& memory) {
    engine::Options options = settings.engine;
    options.quick_calls = quick_calls_of(abi);
    options.lowest_image_address = memory.plan().own_code_bottom;
    return options;
}

// The child that saves translations unmaps the guest's memory, and would die of an area that it had inherited.
void give_up_rseq_area(const Task& task) {
    constexpr int unregister = 1;
    const engine::RseqArea area = task.cpu.rseq_area();
    if (area) system_call(SYS_rseq, area.address, task.rseq_size, unregister, area.signature);
}

// The time slices that later kernels add are not offered.
void describe_rseq(std::vector<AuxiliaryEntry>& auxiliary) {
    constexpr u64 feature_size_type = 27, alignment_type = 28, up_to_concurrency_id = 28, alignment = 32;
    if (getauxval(feature_size_type) < up_to_concurrency_id) return;
    auxiliary.push_back({feature_size_type, up_to_concurrency_id});
    auxiliary.push_back({alignment_type, alignment});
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

}  // namespace

Process::Process(const Abi& guest_abi, codegen::Backend* backend, Settings chosen, TranslatorFile own_file)
    : abi(guest_abi),
      settings(std::move(chosen)),
      paths(settings.library_root),
      translator(std::move(own_file)),
      memory(abi.traits.code_model, settings.page_size, address_bounds(abi, settings)),
      engine(abi.guest(), backend, memory, engine_options(settings, abi, memory)) {
    if (!settings.range_trace.empty()) memory.start_trace(settings.range_trace);
}

LoadError Process::load(ElfFile file, Invocation invocation) {
    const ElfFile closing = std::move(file);
    vdso = map_vdso(memory, abi);
    if (!vdso.base) return {ENOMEM, "no memory for the vDSO" + describe_limits(settings, invocation.limits)};
    invocation.platform = abi.traits.platform;
    invocation.auxiliary = abi.auxiliary_entries();
    invocation.auxiliary.push_back({AT_SYSINFO_EHDR, vdso.base});
    if (std::ranges::count(abi.vdso_calls(), CallId::vsyscall) != 0)
        invocation.auxiliary.push_back({AT_SYSINFO, vdso_entry(vdso, abi, CallId::vsyscall)});
    if (!memory.large_pages()) describe_rseq(invocation.auxiliary);
    if (closing.reading_implies_executing()) {
        system_call(SYS_personality, system_call(SYS_personality, ~u32{0}) | READ_IMPLIES_EXEC);
        has_changed_personality = invocation.limits.reading_implies_executing = true;
    }
    program = load_program(memory, closing, paths, invocation);
    if (program.error.number == ENOMEM) program.error.message += describe_limits(settings, invocation.limits);
    if (program.error) return program.error;
    program.vdso = vdso.base;
    // So that PR_SET_MM never moves it from under a reader.
    program.auxiliary.reserve(Program::most_auxiliary_entries);
    announce_program(program, memory.address_in_file_mapping(program.code.start), invocation.name);
    introduce_to_others(program, memory);
    return {};
}

void Process::share_memory() {
    if (!settings.relaxes_memory_order) engine.keep_store_order();
}

void Process::wind_up(Task& caller, Ending ending) {
    if (settings.observer && !tasks.is_frozen_by(caller)) {
        tasks.freeze(caller);
        settings.observer->winding_up(caller, ending);
    }
    if (ending.kind == Ending::Kind::Exit && !settings.observer) {
        give_up_rseq_area(caller);
        save_translations_at_exit(*this);
    } else {
        engine.save_translations();
    }
    if (!settings.range_trace.empty()) memory.flush_trace();
    if (settings.engine.statistics) report(engine.statistics());
}

bool Process::lock_for_fork() {
    memory.lock();
    if (!engine.begin_fork()) {
        memory.unlock();
        return false;
    }
    task_lock.lock();
    if (settings.observer) settings.observer->before_fork();
    memory.host().begin_fork();
    process_heap.lock();
    split_exchange_lock.lock();
    return true;
}

void Process::unlock_after_fork(bool is_child, Task* survivor) {
    split_exchange_lock.unlock();
    process_heap.unlock();
    engine.end_fork(is_child);
    memory.host().end_fork(is_child);
    if (settings.observer) settings.observer->after_fork(survivor);
    task_lock.unlock();
}

void Process::after_fork(Task& survivor) {
    known_to_be_only_thread = !settings.observer;
    if (write_execute_denial & mdwe::is_not_inherited) write_execute_denial = 0;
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
    memory.host().recover_lock();
    visit(memory);
    visit(task_lock);
    tasks.pass_gate();
    engine.recover_locks();
    if (settings.observer) settings.observer->recover_locks();
}

}  // namespace transom::os
