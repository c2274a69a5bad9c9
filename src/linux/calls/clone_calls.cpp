// Creating and ending tasks. The host's clone gets the guest's own flags, so the kernel does the sharing, the tid
// words and the robust list. Only the stack and the thread pointer are the guest's rather than the host's.
#include <linux/futex.h>
#include <linux/sched.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <mutex>

#include "linux/abi/guest_access.h"
#include "linux/calls/kernel_access.h"
#include "linux/calls/syscall.h"
#include "linux/calls/task_loop.h"
#include "linux/report/strace.h"
#include "linux/task/process.h"
#include "linux/task/task.h"
#include "support/bits.h"
#include "support/system/only_thread.h"
#include "support/system/system_call.h"

namespace transom::os {
namespace {

// A request in the terms of clone3. For clone, `flags` includes the exit signal and `stack` is the stack pointer.
struct Clone {
    CallId call;
    clone_args given;
    int event = 0;  // What the tracer is to be told, if anything.

    bool has(u64 flag) const { return given.flags & flag; }
    u64 stack_pointer() const { return given.stack + given.stack_size; }
};

// The arguments of the host's call. They may point into `block`.
Arguments host_arguments(const Clone& request, clone_args& block, const HostStacks* stacks) {
    block = request.given;
    block.flags &= ~u64{CLONE_SETTLS};
    block.tls = 0;
    block.stack_size = stacks ? HostStacks::stack_size : 0;
    block.stack = stacks ? stacks->stack_top() - block.stack_size : 0;
    if (request.call == CallId::clone3) return {address_of(block), sizeof block};
    return host::clone_arguments(block.flags, block.stack + block.stack_size, block.parent_tid, block.child_tid);
}

void set_child_registers(Task& child, const Clone& request) {
    if (request.stack_pointer()) child.abi.set_stack_pointer(child.state(), request.stack_pointer());
    if (request.has(CLONE_SETTLS)) child.abi.set_thread_pointer(child.state(), request.given.tls);
}

// In the parent, there is no child to give.
void end_fork(Process& process, Task* child) {
    process.unlock_after_fork(child != nullptr, child);
    if (child) process.after_fork(*child);
    process.memory.unlock();
}

i64 clone_with_locks_held(Task& task, const Clone& request) {
    clone_args block;
    const Arguments arguments = host_arguments(request, block, nullptr);
    return host::windowed_call(task.signals.attention(), host::kernel.number_of(request.call), arguments);
}

// This call returns only when the child has executed a program, which may need the parent's other threads. The kernel
// tells them when it has made the copy, by storing the child's id, and the first that needs a lock releases them all.
i64 clone_and_wait(Task& task, Clone request) {
    Lifeline::Handover& handover = task.lifeline.handover;
    const u64 guests_word = request.has(CLONE_PARENT_SETTID) ? request.given.parent_tid : 0;
    request.given.flags |= CLONE_PARENT_SETTID;
    request.given.parent_tid = address_of(handover.is_blocked);
    handover.subject = &task.process;
    handover.release = [](void* process) { end_fork(*static_cast<Process*>(process), nullptr); };
    Lifeline::expect_other_processes();

    const i64 result = clone_with_locks_held(task, request);
    handover.is_blocked = 0;
    if (result == 0) {
        handover.release = nullptr;
        end_fork(task.process, &task);
    }
    handover.carry_out();
    if (result > 0 && guests_word) write_guest(guests_word, static_cast<i32>(result));
    return result;
}

i64 fork_process(const Call& call, const Clone& request) {
    Task& task = call.task;
    // The older call has one argument for the child's id and for its descriptor.
    const bool can_ask_for_id = request.call == CallId::clone3 || !request.has(CLONE_PIDFD);
    task.process.engine.prepare_for_children();
    if (!task.process.lock_for_fork()) return -ENOMEM;
    i64 result = 0;
    if (request.has(CLONE_VFORK) && can_ask_for_id && !is_only_thread()) {
        result = clone_and_wait(task, request);
    } else {
        result = clone_with_locks_held(task, request);
        end_fork(task.process, result == 0 ? &task : nullptr);
    }
    if (result != 0) return result;

    task.group.borrows_memory = task.parent_waits = false;
    task.group.users = task.handlers.users = 1;
    task.robust_list = {};
    task.latest_view.identity = 0;  // It would describe another process now.
    task.sandbox.dispatch = {};
    task.tracee.inherit(task.tracee, request.has(CLONE_PTRACE) && task.tracee.is_traced());
    task.tracer.after_fork();
    task.signals.discard_held(all_signals);
    if (request.has(CLONE_CLEAR_SIGHAND)) task.handlers.start_afresh();
    if (!task.process.settings.observer) task.handlers.after_fork();
    set_child_registers(task, request);
    return 0;
}

template <typename Part>
Part& share_or_copy(Process& process, Part& original, bool shared) {
    const std::lock_guard lock(process.task_lock);
    if (shared) {
        ++original.users;
        return original;
    }
    auto* copy = new Part(original);
    copy->users = 1;
    return *copy;
}

[[noreturn]] void run_child(void* argument) {
    Task& task = *static_cast<Task*>(argument);
    task.lifeline.begin(!(task.clone_flags & CLONE_THREAD));
    task.stacks->use_for_signals();
    if (task.clone_flags & CLONE_CLEAR_SIGHAND) task.handlers.start_afresh();
    // The first process of a PID namespace is immune to the signals that it does not catch.
    if (!(task.clone_flags & (CLONE_SIGHAND | CLONE_NEWPID))) task.handlers.catch_fatal_signals();
    task.signals.set_mask(task.signals.mask());
    run_task(task);
}

i64 start(Task& child, const Clone& request) {
    clone_args block;
    return host::clone_and_call(host::kernel.number_of(request.call), host_arguments(request, block, child.stacks),
                                run_child, &child);
}

// A tracer must hear of a vfork before it lets the child run, so the parent cannot wait in the kernel's call. The
// kernel clears a word at the moment when it would have woken the parent, unless the guest wants one of its own.
i64 start_report_and_wait(Task& parent, Task& child, Clone request) {
    constexpr timespec short_while{.tv_nsec = 10'000'000};
    std::atomic<i32> has_memory = 1;
    request.given.flags &= ~u64{CLONE_VFORK};
    if (!request.has(CLONE_CHILD_CLEARTID | CLONE_CHILD_SETTID)) {
        request.given.flags |= CLONE_CHILD_CLEARTID;
        request.given.child_tid = address_of(has_memory);
    }
    const i32 ticket = child.lifeline.ticket();
    const i64 id = start(child, request);
    if (id < 0) return id;
    child.lifeline.report_id(ticket, static_cast<i32>(id));
    parent.tracee.report_event(request.event, id);
    while (has_memory && !child.lifeline.has_ended()) system_call(SYS_futex, &has_memory, FUTEX_WAIT, 1, &short_while);
    return id;
}

i64 share_memory(const Call& call, const Clone& request) {
    Task& parent = call.task;
    Process& process = parent.process;
    const bool was_only_thread = known_to_be_only_thread.exchange(false);
    process.free_retired_stacks();
    if (!request.has(CLONE_THREAD)) {
        Lifeline::expect_other_processes();
        process.free_ended_tasks(parent);
    }
    if (!request.has(CLONE_VFORK)) process.share_memory();
    auto* child = new Task(process, share_or_copy(process, parent.group, request.has(CLONE_THREAD)),
                           share_or_copy(process, parent.handlers, request.has(CLONE_SIGHAND)));
    // The child may be gone by the time the call returns, but lifelines stay.
    Lifeline& lifeline = child->lifeline;
    const i32 ticket = lifeline.ticket();
    i64 result = -ENOMEM;
    Observer* const observer = process.settings.observer;
    if (child->is_whole() && (!observer || observer->prepare_task(*child))) {
        child->abi.copy_state(child->state(), parent.state());
        child->abi.finish_call(child->state(), 0);
        set_child_registers(*child, request);
        child->signals.copy_mask(parent.signals);
        child->sandbox.filters = parent.sandbox.filters;
        child->tracee.inherit(parent.tracee, request.has(CLONE_PTRACE) && parent.tracee.is_traced());
        if (!request.has(CLONE_THREAD)) child->group.borrows_memory = true;
        child->clone_flags = request.given.flags;
        child->parent_waits = request.has(CLONE_VFORK);
        if (child->parent_waits) child->signal_stack = parent.signal_stack;

        const bool reports_before_waiting = request.has(CLONE_VFORK) && request.event != 0;
        result = reports_before_waiting ? start_report_and_wait(parent, *child, request) : start(*child, request);
    }
    if (result > 0) lifeline.report_id(ticket, static_cast<i32>(result));
    if (result > 0 && request.has(CLONE_VFORK)) {
        lifeline.cut();
        process.recover_locks();
    }
    if (result < 0 || request.has(CLONE_VFORK)) delete child;
    // After vfork the memory is the parent's alone again, unless the child has made tasks of its own.
    if (was_only_thread && (result < 0 || request.has(CLONE_VFORK)) && process.tasks.size() == 1)
        known_to_be_only_thread = true;
    return result;
}

// The host's tracer asks for no events, so the tracee has its child attached where the guest's tracer wants that.
Clone as_traced(const Tracee& tracee, Clone request) {
    const u64 exit_signal = request.call == CallId::clone3 ? request.given.exit_signal : request.given.flags & CSIGNAL;
    int event = exit_signal == SIGCHLD ? PTRACE_EVENT_FORK : PTRACE_EVENT_CLONE;
    if (request.has(CLONE_VFORK)) event = PTRACE_EVENT_VFORK;
    if (request.has(CLONE_UNTRACED) || !tracee.wants_event(event)) return request;
    request.given.flags |= CLONE_PTRACE;
    request.event = event;
    return request;
}

void report_child(Tracee& tracee, const Clone& request, i64 child) {
    const bool is_reported = request.has(CLONE_VFORK) && request.has(CLONE_VM);
    if (request.event != 0 && !is_reported) tracee.report_event(request.event, child);
    if (request.has(CLONE_VFORK)) tracee.report_event(PTRACE_EVENT_VFORK_DONE, child);
}

// The child must not take a signal before it has its own signal stack, nor inherit one that was noted for the parent.
i64 create_task(const Call& call, const Clone& given) {
    const Clone request = as_traced(call.task.tracee, given);
    HostSignals& signals = call.task.signals;
    if (!signals.try_set_host_mask(all_signals)) return call_postponed;
    KernelAccess access(call.task.process.memory);
    for (const u64 word : {request.given.parent_tid, request.given.child_tid, request.given.pidfd}) {
        if (word == 0) continue;
        call.task.process.memory.prepare_write(word, sizeof(int));
        access.for_word(word);
    }
    const i64 result = request.has(CLONE_VM) ? share_memory(call, request) : fork_process(call, request);
    signals.set_mask(signals.mask());
    if (result > 0) report_child(call.task.tracee, request, result);
    return result;
}

// The kernel accepts a longer structure than it knows if the rest is zero.
i64 read_clone_args(u64 address, u64 size, clone_args& into) {
    std::array<u8, memory::guest_page_size> bytes{};
    if (size > bytes.size()) return -E2BIG;
    if (size < CLONE_ARGS_SIZE_VER0) return -EINVAL;
    if (const i64 error = copy_from_guest(bytes.data(), address, size)) return error;
    if (std::any_of(bytes.begin() + sizeof into, bytes.end(), [](u8 byte) { return byte != 0; })) return -E2BIG;
    into = read_unaligned<clone_args>(bytes.data());
    return (into.stack == 0) == (into.stack_size == 0) ? 0 : -EINVAL;
}

i64 end_task(const Call& call) {
    if (!call.task.signals.try_set_host_mask(~fault_signals)) return call_postponed;
    if (call.task.process.settings.trace_calls) trace_departure(call.task, call.task.abi.read_call(call.task.state()));
    leave_task(call.task, call.id, call.integer(0));
}

}  // namespace

i64 sys_clone(const Call& call) {
    const bool tls_first = call.caller.clone_takes_tls_first;
    return create_task(call, {CallId::clone,
                              {.flags = static_cast<u32>(call[0]),
                               .child_tid = call[tls_first ? 4 : 3],
                               .parent_tid = call[2],
                               .stack = call[1],
                               .tls = call[tls_first ? 3 : 4]}});
}

i64 sys_clone3(const Call& call) {
    Clone request{CallId::clone3, {}};
    if (const i64 error = read_clone_args(call[0], call[1], request.given)) return error;
    const u64 signal = request.given.exit_signal;
    request.given.exit_signal = convert_constants(ArgumentKind::Signal, signal, call.caller, host::kernel);
    return create_task(call, request);
}

i64 sys_exit(const Call& call) { return end_task(call); }
i64 sys_exit_group(const Call& call) { return end_task(call); }

}  // namespace transom::os
