// A futex lock of one word, for std::lock_guard. Any task may unlock it, as the child of a fork does.
//
// The word holds an address on its holder's stack, which costs nothing to find. If the holder is killed, and another
// process shares the memory, a waiter there finds that out from the holder's lifeline and takes the lock over.
#pragma once

#include <atomic>

#include "support/system/only_thread.h"
#include "support/types.h"

namespace transom {

// What a lock guards, unless each single store to it leaves it usable.
class Repairable {
public:
    // Runs with the lock held, after its last holder died with it. It may be cut short in turn.
    virtual void repair() = 0;

protected:
    ~Repairable() = default;
};

class Mutex {
public:
    constexpr explicit Mutex(Repairable* guarded = nullptr) : guarded_(guarded) {}

    void lock() {
        const auto holder = reinterpret_cast<u64>(__builtin_frame_address(0));
        if (is_only_thread() && state_.load(std::memory_order_relaxed) == vacant) return publish(state_, holder);
        u64 expected = vacant;
        if (!state_.compare_exchange_strong(expected, holder, std::memory_order_acquire)) wait(holder);
    }

    void unlock() {
        if (is_only_thread()) return publish(state_, vacant);
        if (state_.exchange(vacant, std::memory_order_release) & contended) wake();
    }

private:
    static constexpr u64 vacant = 0;
    static constexpr u64 contended = 1;

    void wait(u64 holder);
    void wake();

    std::atomic<u64> state_ = vacant;
    Repairable* const guarded_;
};

}  // namespace transom
