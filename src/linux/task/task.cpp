#include "linux/task/task.h"

#include <mutex>

#include "linux/calls/kernel_access.h"
#include "linux/signals/signal_delivery.h"
#include "linux/task/process.h"
#include "memory/large_pages.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

template <typename Part>
void release(Process& process, Part& part) {
    const std::lock_guard lock(process.task_lock);
    if (--part.users == 0) delete &part;
}

Lifeline& lifeline_for(const HostStacks* stacks, bool is_first) {
    const AddressRange stack = is_first ? first_host_stack() : stacks ? stacks->stack() : AddressRange{};
    return Lifeline::create(stack.start, stack.end);
}

bool is_alone(Task& task) {
    const std::lock_guard lock(task.process.task_lock);
    return task.group.users == 1;
}

}  // namespace

Task::Task(Process& owner, ThreadGroup& thread_group, SignalHandlers& signal_handlers, bool is_first)
    : process(owner),
      group(thread_group),
      abi(owner.abi),
      stacks(HostStacks::create(*this)),
      lifeline(lifeline_for(stacks, is_first)),
      cpu(owner.engine, &lifeline),
      handlers(signal_handlers) {
    process.tasks.add(*this);
}

Task::~Task() {
    if (is_planning_exec) {
        abandon(exec_words);
        abandon(exec_pointers);
    }
    if (process.settings.observer && cpu) process.settings.observer->task_ending(*this);
    process.tasks.remove(*this);
    if (stacks) stacks->destroy();
    if (!is_retiring_) lifeline.release();
    release(process, handlers);
    release(process, group);
}

void Task::run() {
    id = static_cast<int>(system_call(SYS_gettid));
    if (Observer* observer = process.settings.observer) observer->task_started(*this);
    for (;;) {
        if (signals.attention()) deliver_signals(*this);
        const ir::Stop stop = advance(&engine::Cpu::run);
        stop.reason == ir::StopReason::SystemCall ? perform_system_call(*this) : handle(stop);
    }
}

// Inlined, like the rest of a system call's path: returns are mispredicted after the kernel or guest code has run.
[[gnu::always_inline]] inline ir::Stop Task::advance(ir::Stop (engine::Cpu::*how)()) {
    Observer* const observer = process.settings.observer;
    if (observer && observer->resuming(*this)) how = &engine::Cpu::step;
    process.tasks.enter_guest(*this);
    ir::Stop stop = (cpu.*how)();
    if (observer) stop = observer->stopped(*this, stop);
    TaskList::leave_guest(*this);
    return stop;
}

void Task::handle(ir::Stop stop) {
    // The interpreter can make the misaligned accesses that the host cannot, such as atomic ones.
    const Fault& fault = signals.fault();
    if (stop.reason == ir::StopReason::MemoryFault && fault.signal == SIGBUS && fault.code == BUS_ADRALN)
        stop = advance(&engine::Cpu::step);
    if (stop.reason == ir::StopReason::MemoryFault && process.memory.large_pages()) stop = take_detour();
    while (is_store_to_watched_code(stop)) stop = advance(&engine::Cpu::step);
    if (stop.reason == ir::StopReason::SystemCall) return perform_system_call(*this);
    if (stop.reason == ir::StopReason::Interrupt) return;
    if (stop.reason == ir::StopReason::FetchFault && abi.enter_fixed_call(state(), process.vdso)) return;
    raise_fault(*this, abi.fault_for(state(), stop, describe_access(stop)));
}

// A large host page may refuse what the guest's page allows. The interpreter's accesses get around that.
ir::Stop Task::take_detour() {
    const u64 pc = abi.pc(state());
    const ir::Stop stop = advance(&engine::Cpu::step);
    if (stop.reason != ir::StopReason::MemoryFault) process.engine.note_detour(pc);
    return stop;
}

bool Task::is_store_to_watched_code(const ir::Stop& stop) {
    if (stop.reason != ir::StopReason::MemoryFault) return false;
    const Fault& fault = signals.fault();
    return fault.signal == SIGSEGV && fault.code == SEGV_ACCERR && process.memory.admit_store(fault.address);
}

Fault Task::describe_access(const ir::Stop& stop) {
    if (stop.reason == ir::StopReason::FetchFault) {
        const memory::Mapping mapping = process.memory.mapping_at(stop.detail);
        // Executable memory fails only past the end of its file.
        if (mapping.executable()) return {SIGBUS, BUS_ADRERR, stop.detail};
        return {SIGSEGV, mapping.present ? SEGV_ACCERR : SEGV_MAPERR, stop.detail};
    }
    Fault fault = signals.fault();
    if (memory::LargePages* pages = process.memory.large_pages(); pages && fault.signal == SIGBUS) {
        fault.address = pages->guest_address_of(fault.address);
    }
    // The interpreter tells where its operand starts, as the host's atomics may reach below it.
    if (stop.reason == ir::StopReason::MemoryFault && stop.detail - fault.address < sizeof(u128) && stop.detail != 0)
        fault.address = stop.detail;
    const bool was_refused = stop.reason == ir::StopReason::MemoryFault && fault.signal == SIGSEGV;
    // To the guest, the translator's own mappings are holes.
    if (was_refused && fault.code == SEGV_ACCERR && !process.memory.mapping_at(fault.address).present) {
        fault.code = SEGV_MAPERR;
    }
    // LoongArch reports an address beyond its address space as a bus error.
    if (fault.signal == SIGBUS && fault.code == BUS_ADRERR && !process.memory.mapping_at(fault.address).present) {
        return {SIGSEGV, SEGV_MAPERR, fault.address, fault.trap};
    }
    return fault;
}

void Task::end(CallId how, int status) {
    const u64 number = call_info(how).number(host::dialect);
    const bool ends_memory = !group.borrows_memory && (how == CallId::exit_group || is_alone(*this));
    if (ends_memory) process.wind_up(*this, {Ending::Kind::Exit, status});
    if (!ends_memory) KernelAccess(process.memory).for_exit();
    if (ends_memory || parent_waits) system_call(number, status);

    system_call(SYS_rt_sigprocmask, SIG_SETMASK, &all_signals, nullptr, sizeof all_signals);
    HostStacks& own_stacks = *std::exchange(stacks, nullptr);
    is_retiring_ = true;
    own_stacks.lifeline = &lifeline;
    process.retire(own_stacks);
    delete this;
    host::leave_stack_and_exit(own_stacks.is_free, number, status);
}

}  // namespace transom::os
