// Tells whether a task still exists.
//
// Processes that share their memory, as after vfork, share the translator too, and any of them can be killed at any
// instruction. So whoever waits for a task asks its lifeline now and then. Lifelines are found without a lock, by an
// address on the task's stack, and are reused but never freed.
#pragma once

#include <array>
#include <atomic>

#include "support/types.h"

namespace transom {

class Lifeline {
public:
    // For a task that is about to start on this stack.
    static Lifeline& create(u64 stack_bottom, u64 stack_top);
    void release();
    // Null if the stack is no task's.
    static Lifeline* of_stack(u64 address);

    // Call before starting a process that shares this memory. Until then, no task can end without all the others.
    static void expect_other_processes() { has_other_processes_ = true; }
    static bool has_other_processes() { return has_other_processes_; }

    // The task calls this first. A new process may be in another PID namespace than its creator.
    void begin(bool is_new_process);
    // The creator calls this, with the ticket that it took before, in case the task is killed before it can begin.
    void report_id(i32 ticket, i32 id);
    i32 ticket() const { return names_[Creators].load().id; }
    // The task is known to have left this memory.
    void cut() { is_cut_ = true; }
    // Call in the child of a fork.
    void survive_fork();

    // These make system calls. A task that is out of sight, in another PID namespace, counts as running.
    bool is_in_sight() const { return visible_id() != 0; }
    bool has_ended() const;
    bool is_stopped(bool or_asleep = false) const;

    // A task that will block in the kernel with locks that it no longer needs lets a waiter release them instead. That
    // may happen once the kernel has written to `is_blocked`.
    struct Handover {
        std::atomic<void (*)(void*)> release;
        void* subject;
        std::atomic<i32> is_blocked;

        // Does nothing the second time.
        void carry_out() {
            if (auto* const function = release.exchange(nullptr)) function(subject);
        }
    };
    Handover handover{};

private:
    struct alignas(u64) Name {
        i32 id;  // Negative until it is known.
        u32 pid_namespace;
    };
    enum View { Own, Creators };

    static u32 own_namespace();
    i32 visible_id() const;

    static inline constinit std::atomic<bool> has_other_processes_ = false;

    Lifeline* next_ = nullptr;
    std::atomic<bool> is_used_ = true;
    std::atomic<bool> is_cut_ = false;
    std::atomic<u64> stack_bottom_ = 0;
    std::atomic<u64> stack_top_ = 0;
    std::array<std::atomic<Name>, 2> names_{};
};

}  // namespace transom
