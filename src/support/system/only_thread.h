// A process with one thread needs no fences and no atomic exchanges, which slow every system call.
#pragma once

#include <atomic>

namespace transom {

// Whoever sets this must clear it before starting a thread.
inline std::atomic<bool> known_to_be_only_thread = false;

inline bool is_only_thread() { return known_to_be_only_thread.load(std::memory_order_relaxed); }

// A sequentially consistent store. An only thread's other observers are its signal handlers.
template <typename Value>
void publish(std::atomic<Value>& word, Value value) {
    if (!is_only_thread()) return word.store(value);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    word.store(value, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace transom
