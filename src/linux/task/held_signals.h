// Room for one of each fault signal that was sent, as by kill, and is pending. The host cannot keep them: it must
// never block these while guest code runs. The same goes for a tracer's SIGCHLD. Safe in a signal handler and between
// threads.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <optional>

#include "linux/abi/signal_types.h"

namespace transom::os {

class HeldSignals {
public:
    HeldSignals() = default;
    // A new process starts with nothing pending.
    HeldSignals(const HeldSignals& /*parents*/) {}

    SignalSet set() const { return full_; }

    // Like the kernel, drops a signal that is pending already.
    void put(const siginfo_t& info) {
        const SignalSet bit = signal_bit(info.si_signo);
        if (reserved_.fetch_or(bit) & bit) return;
        infos_[place_of(info.si_signo)] = info;
        full_ |= bit;
    }

    std::optional<siginfo_t> peek(int signal) const {
        return full_ & signal_bit(signal) ? std::optional(infos_[place_of(signal)]) : std::nullopt;
    }

    std::optional<siginfo_t> take(int signal) {
        const SignalSet bit = signal_bit(signal);
        if (!(full_.fetch_and(~bit) & bit)) return std::nullopt;
        const siginfo_t info = infos_[place_of(signal)];
        reserved_ &= ~bit;
        return info;
    }

private:
    static size_t place_of(int signal) { return std::popcount(holdable_signals & (signal_bit(signal) - 1)); }

    std::atomic<SignalSet> reserved_ = 0;  // Also while one is being put or taken.
    std::atomic<SignalSet> full_ = 0;
    std::array<siginfo_t, holdable_signal_numbers.size()> infos_;
};

}  // namespace transom::os
