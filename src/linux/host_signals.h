// One task's side of the host's signals. The host handler runs on a private stack and only takes notes. It keeps one
// asynchronous signal and blocks the rest, which stay queued in the kernel, until the task has delivered that one.
// Otherwise the host's mask is the guest's, except that SIGSEGV and SIGBUS are never blocked: sent ones are held here.
#pragma once

#include <atomic>
#include <optional>

#include "linux/signal_types.h"

namespace transom::os {

void handle_host_signal(int signal, siginfo_t* info, void* context);

// Queues a signal for the calling task, with any si_code.
void queue_for_self(const siginfo_t& info);
[[noreturn]] void die_by_signal(int signal);

class HostSignals {
public:
    // Set while there is something to deliver. No system call starts then.
    const std::atomic<bool>& attention() const { return attention_; }
    bool take_attention();

    SignalSet mask() const { return mask_; }
    // Fails, changing nothing, if a signal must be delivered first.
    [[nodiscard]] bool try_set_mask(SignalSet mask);
    void set_mask(SignalSet mask);
    // Takes the guest's mask from the host's, at the start.
    void inherit_mask();
    void copy_mask(const HostSignals& parent) { mask_ = parent.mask_; }

    // Gives the host another mask until the next set_mask(). Fails if a signal must be delivered first.
    [[nodiscard]] bool try_set_host_mask(SignalSet mask);

    std::optional<siginfo_t> take_noted();
    SignalSet held() const { return held_; }
    std::optional<siginfo_t> take_held(SignalSet wanted);
    void discard_held(SignalSet unwanted) { held_ &= ~unwanted; }
    // Whether all that woke the task is a held signal which `mask` blocks.
    bool woke_in_vain(SignalSet mask) const { return attention_ && !is_noted_ && !(held_ & ~mask); }

    // The guest access behind the latest MemoryFault.
    const Fault& fault() const { return fault_; }

    // For the host handler.
    void note_fault(const siginfo_t& info, const void* context);
    void note_signal(const siginfo_t& info, void* context);

private:
    std::atomic<bool> attention_ = false;
    std::atomic<bool> is_noted_ = false;
    std::atomic<SignalSet> held_ = 0;
    SignalSet mask_ = 0;
    std::optional<SignalSet> host_mask_;  // Empty when unknown.
    Fault fault_;
    siginfo_t noted_;
    std::array<siginfo_t, 2> held_info_;
};

}  // namespace transom::os
