// One task's side of the host's signals. The host handler runs on a private stack and only takes notes. It keeps one
// asynchronous signal and blocks the rest, which stay queued in the kernel, until the task has delivered that one.
// Otherwise the host's mask is the guest's, except that the fault signals are never blocked: sent ones are held here.
#pragma once

#include <atomic>
#include <optional>

#include "linux/host/host.h"
#include "linux/task/held_signals.h"

namespace transom::os {

// The si_code of a signal that only wakes a thread; see sent_faults.h. The kernel lets anybody send a negative one.
constexpr int nudge_code = -0x7452'616e;

void handle_host_signal(int signal, siginfo_t* info, void* context);

// Queues a signal for the calling task, with any si_code.
void queue_for_self(const siginfo_t& info);
[[noreturn]] void die_by_signal(int signal, bool is_traced = false);
// The first process of a PID namespace gets only the signals that it has a handler for.
bool is_immune_to_signals();

class HostSignals {
public:
    explicit HostSignals(HeldSignals& of_process) : held_for_process_(of_process) {}

    // Set while there is something to deliver. No system call starts then.
    const std::atomic<bool>& attention() const { return attention_; }
    bool take_attention();
    // Has the task pass through the delivery of signals before its next system call. Any thread may call this.
    void ask_for_attention() { attention_ = true; }

    SignalSet mask() const { return mask_; }
    // Fails, changing nothing, if a signal must be delivered first.
    [[nodiscard]] bool try_set_mask(SignalSet mask);
    void set_mask(SignalSet mask);
    // Takes the guest's mask from the host's, at the start.
    void inherit_mask();
    void copy_mask(const HostSignals& parent) { mask_ = parent.mask_; }

    // From the next set_mask() on, the host blocks neither the fault signals nor these.
    void keep_open(SignalSet signals) { open_ = fault_signals | signals; }
    // Gives the host another mask until the next set_mask(). Fails if a signal must be delivered first.
    [[nodiscard]] bool try_set_host_mask(SignalSet mask);

    // 0 if there is none.
    int noted_signal() const { return is_noted_ ? noted_.si_signo : 0; }
    std::optional<siginfo_t> take_noted();
    // These four cover what is held for the process as well as for the thread.
    SignalSet held() const { return held_.set() | held_for_process_.set(); }
    std::optional<siginfo_t> peek_held(int signal) const;
    std::optional<siginfo_t> take_held(SignalSet wanted);
    void discard_held(SignalSet unwanted);
    // What this thread has caught for the process since it last asked.
    SignalSet take_news() { return caught_for_process_ ? caught_for_process_.exchange(0) : 0; }
    void expect_for_thread(int signal) { expected_for_thread_ |= signal_bit(signal); }
    bool take_nudge() { return is_nudged_ && is_nudged_.exchange(false); }
    // Nothing may fault between these two.
    void block_faults(SignalSet signals);
    void unblock_faults();
    // Whether all that woke the task is a held signal which `mask` blocks.
    bool woke_in_vain(SignalSet mask) const { return attention_ && !is_noted_ && !(held() & ~mask); }

    // The guest access behind the latest MemoryFault.
    const Fault& fault() const { return fault_; }

    // For the host handler.
    void note_fault(const siginfo_t& info, const void* context);
    void note_signal(const siginfo_t& info, void* context);
    // Keeps one of the holdable signals pending, or takes note of a nudge.
    void hold(const siginfo_t& info);

private:
    std::atomic<bool> attention_ = false;
    std::atomic<bool> is_noted_ = false;
    std::atomic<bool> is_nudged_ = false;
    std::atomic<SignalSet> blocked_faults_ = 0;
    std::atomic<SignalSet> expected_for_thread_ = 0;
    std::atomic<SignalSet> caught_for_process_ = 0;
    HeldSignals& held_for_process_;
    SignalSet mask_ = 0;
    SignalSet open_ = fault_signals;
    std::optional<SignalSet> host_mask_;  // Empty when unknown.
    Fault fault_;
    siginfo_t noted_;
    HeldSignals held_;
};

}  // namespace transom::os
