// One guest thread, which is one host thread made by a raw clone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "linux/abi/guest_abi.h"
#include "linux/files/proc_self.h"
#include "linux/task/host_signals.h"
#include "linux/task/host_stacks.h"
#include "linux/task/memory_limits.h"
#include "linux/task/narrow_robust_list.h"
#include "linux/task/rings.h"
#include "linux/task/sandbox/sandbox.h"
#include "linux/task/signal_handlers.h"
#include "linux/task/tracing/tracee.h"
#include "linux/task/tracing/tracer.h"
#include "support/system/lifeline.h"

namespace transom::os {

class Process;

// What CLONE_THREAD shares. The process's task lock guards it.
struct ThreadGroup {
    MemoryLimits limits;
    HeldSignals held_signals{};
    GroupFilters filters{};
    bool borrows_memory = false;  // The memory was made for another group, as after vfork.
    u32 users = 1;
};

class Task {
public:
    // The group and the handlers must already count this task. Their last user deletes them.
    // The first task stays on the stack that the translator started on.
    Task(Process& owner, ThreadGroup& thread_group, SignalHandlers& signal_handlers, bool is_first = false);
    Task(const Task&) = delete;
    ~Task();

    // False if there was no memory for it.
    bool is_whole() const { return stacks != nullptr && cpu; }
    void* state() { return cpu.state(); }
    // Whoever makes this true must also ask for the task's attention.
    bool is_supervised() { return sandbox.is_active() || tracee.is_traced() || tracee.debug_registers().is_armed(); }

    // Deletes this object, and ends the host's thread with `exit` or `exit_group`.
    [[noreturn]] void retire_and_exit(u64 call_number, int status);

    Process& process;
    ThreadGroup& group;
    const Abi& abi;
    HostStacks* stacks;
    Lifeline& lifeline;
    engine::Cpu cpu;

    SignalHandlers& handlers;
    HostSignals signals{group.held_signals};
    SignalStack signal_stack;
    std::optional<SignalSet> mask_after_handler;  // Set while a call's temporary mask is still in force.
    Trap latest_trap;
    NarrowRobustList robust_list;
    RegisteredRings registered_rings{};
    ViewOrigin latest_view;
    u32 rseq_size = 0;                         // Of the area that the Cpu knows.
    volatile bool is_queueing_signal = false;  // A fault's siginfo then comes from the guest, not from the CPU.

    Sandbox sandbox;
    Tracee tracee{*this};
    Tracer tracer{*this};

    // The id is 0 until the task runs.
    int id = 0;
    std::atomic<bool> is_in_guest = false;  // The task list's.

    u64 clone_flags = 0;        // For the start of a task that shares memory.
    bool parent_waits = false;  // As after vfork. The parent then deletes this object.

    // The arguments of an exec. They live here so that a waiting parent gets their memory back.
    std::vector<std::string> exec_words;
    std::vector<u64> exec_pointers;
    std::array<std::vector<u64>, 2> exec_lists;  // A 32-bit caller's arguments and environment, widened.
    std::atomic<bool> is_planning_exec = false;  // If it is killed meanwhile, those may be half changed.

private:
    bool is_retiring_ = false;  // It is deleting itself, and its stacks keep its lifeline.
};

}  // namespace transom::os
