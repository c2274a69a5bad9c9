#include "linux/calls/task_loop.h"

#include <algorithm>
#include <mutex>

#include "linux/abi/instruction_bytes.h"
#include "linux/calls/inheritance.h"
#include "linux/calls/kernel_access.h"
#include "linux/calls/sandbox/sandbox_calls.h"
#include "linux/calls/supervised_call.h"
#include "linux/calls/syscall.h"
#include "linux/signals/access_faults.h"
#include "linux/signals/signal_delivery.h"
#include "memory/foreign_writes.h"
#include "support/refusal.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// Inlined, like the rest of a system call's path: returns are mispredicted after the kernel or guest code has run.
[[gnu::always_inline]] inline ir::Stop advance(Task& task, ir::Stop (engine::Cpu::*how)()) {
    Observer* const observer = task.process.settings.observer;
    if (observer && observer->resuming(task)) how = &engine::Cpu::step;
    if (memory::foreign_writes.has_news.load(std::memory_order_relaxed)) task.process.memory.heed_foreign_writes();
    task.process.tasks.enter_guest(task);
    ir::Stop stop = (task.cpu.*how)();
    if (observer) stop = observer->stopped(task, stop);
    TaskList::leave_guest(task);
    return stop;
}

ir::Stop step(Task& task) { return advance(task, &engine::Cpu::step); }

// A large host page may refuse what the guest's page allows. The interpreter's accesses get around that.
ir::Stop take_detour(Task& task) {
    const u64 pc = task.abi.pc(task.state());
    const ir::Stop stop = step(task);
    if (stop.reason != ir::StopReason::MemoryFault) task.process.engine.note_detour(pc);
    return stop;
}

// Deals with a fault. Gives the stop that is left, which is a system call or an interrupt.
ir::Stop handle(Task& task, ir::Stop stop) {
    using enum ir::StopReason;
    // The interpreter can make the misaligned accesses that the host cannot, such as atomic ones.
    const Fault& fault = task.signals.fault();
    if (stop.reason == MemoryFault && fault.signal == SIGBUS && fault.code == BUS_ADRALN) {
        task.process.engine.note_misaligned_access(task.abi.pc(task.state()));
        stop = step(task);
    }
    if (stop.reason == MemoryFault && task.process.memory.large_pages()) stop = take_detour(task);
    while (is_store_to_watched_code(task, stop)) stop = step(task);
    if (stop.reason == SystemCall || stop.reason == Interrupt) return stop;
    if (stop.reason == FetchFault && task.process.memory.bring_in_code(stop.detail)) return {Interrupt};
    const Fault access = describe_access(task, stop);
    if (!task.abi.absorb_fault(task.state(), stop, access, task.process.vdso)) {
        raise_fault(task, task.abi.fault_for(task.state(), stop, access));
        return {Interrupt};
    }
    // A tool has already seen the instruction begin.
    return stop.reason == FetchFault ? ir::Stop{Interrupt} : handle(task, step(task));
}

constexpr u64 nowhere = ~u64{0};

u64 find_watched_accesses(Task& task) {
    const auto watchpoints = task.tracee.debug_registers().watchpoints();
    if (std::ranges::none_of(watchpoints, &engine::Watchpoint::on_write)) return 0;
    const InstructionBytes code(task.abi.pc(task.state()));
    return engine::WatchChecker(task.abi.guest()).find_hits(watchpoints, task.state(), code.bytes());
}

// A breakpoint traps before its instruction, and only once. A watchpoint or a step traps after it.
ir::Stop step_for_tracer(Task& task, u64& passed_breakpoint) {
    DebugRegisters& registers = task.tracee.debug_registers();
    const u64 pc = task.abi.pc(task.state());
    if (const u64 hits = passed_breakpoint == pc ? 0 : registers.breakpoints_at(pc)) {
        passed_breakpoint = pc;
        registers.record_trap(hits);
        raise_debug_trap(task, TRAP_HWBKPT);
        return {ir::StopReason::Interrupt};
    }
    const bool steps = task.tracee.pace().steps;
    const u64 causes = find_watched_accesses(task) | (steps ? DebugRegisters::after_step : 0);
    const ir::Stop stop = handle(task, step(task));
    if (stop.reason == ir::StopReason::SystemCall || engine::has_stepped(stop)) passed_breakpoint = nowhere;
    if (engine::has_stepped(stop) && causes != 0) {
        registers.record_trap(causes);
        raise_debug_trap(task, steps ? TRAP_TRACE : TRAP_HWBKPT);
    }
    return stop;
}

// The main loop for as long as the task is traced or has a sandbox, so that the usual one need not ask.
[[gnu::noinline]] void run_while_supervised(Task& task) {
    SupervisedCalls calls(task);
    u64 passed_breakpoint = nowhere;
    for (adopt_group_filters(task); task.is_supervised() || calls.is_unfinished(); adopt_group_filters(task)) {
        if (task.signals.attention()) deliver_signals(task);
        calls.restart_if_unhandled();
        task.tracee.call_number() = TraceRecord::no_call;
        const bool steps = task.tracee.pace().steps || task.tracee.debug_registers().is_armed();
        const ir::Stop stop =
            steps ? step_for_tracer(task, passed_breakpoint) : handle(task, advance(task, &engine::Cpu::run));
        if (stop.reason == ir::StopReason::SystemCall) calls.perform();
    }
}

}  // namespace

bool is_alone(Task& task) {
    const std::lock_guard lock(task.process.task_lock);
    return task.group.users == 1;
}

void run_first_task(Process& process, const MemoryLimits& limits) {
    Observer* const observer = process.settings.observer;
    Task& task = *new Task(process, *new ThreadGroup{limits}, *new SignalHandlers, true);
    if (!task.is_whole() || (observer && !observer->prepare_task(task)))
        give_up_for_lack_of(HostStacks::stack_size, "the first thread");
    task.lifeline.begin(false);
    task.abi.start_program(task.state(), process.program.entry, process.program.stack_pointer);
    task.stacks->use_for_signals();
    host::refuse_misaligned_accesses(true);
    task.handlers.start_afresh();
    task.signals.inherit_mask();
    task.handlers.catch_dumping_signals();
    if (observer) task.handlers.catch_fatal_signals();
    // A debugger has a thread, and a tool may.
    known_to_be_only_thread = !observer;
    run_task(task, true);
}

void run_task(Task& task, bool is_first) {
    __atomic_store_n(&task.id, static_cast<int>(system_call(SYS_gettid)), __ATOMIC_SEQ_CST);
    engine::Cpu::owner(task.state()) = &task;
    if (Observer* observer = task.process.settings.observer) observer->task_started(task);
    if (is_first) take_inheritance(task);
    run_while_supervised(task);
    for (;;) {
        if (task.signals.attention()) {
            deliver_signals(task);
            run_while_supervised(task);
        }
        ir::Stop stop = advance(task, &engine::Cpu::run);
        if (stop.reason != ir::StopReason::SystemCall) stop = handle(task, stop);
        if (stop.reason == ir::StopReason::SystemCall) perform_system_call(task);
    }
}

void leave_task(Task& task, CallId how, int status) {
    task.tracee.report_event(PTRACE_EVENT_EXIT, (status & 0xff) << 8);
    const u64 number = host::kernel.number_of(how);
    const bool ends_memory = !task.group.borrows_memory && (how == CallId::exit_group || is_alone(task));
    if (ends_memory) task.process.wind_up(task, {Ending::Kind::Exit, status});
    if (!ends_memory) KernelAccess(task.process.memory).for_exit();
    if (ends_memory || task.parent_waits) system_call(number, status);
    task.retire_and_exit(number, status);
}

}  // namespace transom::os
