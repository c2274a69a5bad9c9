// A futex lock of one word, for std::lock_guard. It records no owner, so the child of a fork may unlock it.
#pragma once

#include <atomic>

#include "support/only_thread.h"
#include "support/types.h"

namespace transom {

class Mutex {
public:
    void lock() {
        if (is_only_thread() && state_.load(std::memory_order_relaxed) == Free) return publish<u32>(state_, Held);
        u32 expected = Free;
        if (!state_.compare_exchange_strong(expected, Held, std::memory_order_acquire)) wait();
    }

    void unlock() {
        if (is_only_thread()) return publish<u32>(state_, Free);
        if (state_.exchange(Free, std::memory_order_release) == Contended) wake();
    }

private:
    enum : u32 { Free, Held, Contended };

    void wait();
    void wake();

    std::atomic<u32> state_ = Free;
};

}  // namespace transom
