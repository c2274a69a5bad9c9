#include "support/system/mutex.h"

#include <linux/futex.h>

#include <cerrno>
#include <chrono>

#include "support/system/lifeline.h"
#include "support/system/system_call.h"

namespace transom {
namespace {

using namespace std::chrono_literals;

// A waiter always has a timeout, since the task that should pass a wake-up on to it may be killed as well.
constexpr std::chrono::nanoseconds first_nap = 1ms;
constexpr std::chrono::nanoseconds longest_nap = 250ms;
// For a holder in a PID namespace that cannot be seen into. Nothing that is done under a lock takes this long.
constexpr std::chrono::nanoseconds patience = 10s;

bool is_abandoned_by(u64 holder, std::chrono::nanoseconds waited) {
    Lifeline* const lifeline = Lifeline::has_other_processes() ? Lifeline::of_stack(holder) : nullptr;
    if (!lifeline) return false;
    if (lifeline->handover.is_blocked) lifeline->handover.carry_out();
    return lifeline->has_ended() || (waited > patience && !lifeline->is_in_sight());
}

}  // namespace

void Mutex::wait(u64 holder) {
    std::chrono::nanoseconds waited{};
    for (u64 found = state_;; found = state_) {
        if (found == vacant) {
            if (state_.compare_exchange_weak(found, holder | contended, std::memory_order_acquire)) return;
            continue;
        }
        if (!(found & contended) && !state_.compare_exchange_weak(found, found | contended)) continue;
        found |= contended;

        const auto nap = Lifeline::has_other_processes() ? std::min(first_nap + waited, longest_nap) : longest_nap;
        const timespec timeout{0, nap.count()};
        // The kernel compares the low half of the word.
        const i64 result = system_call(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, static_cast<u32>(found), &timeout);
        if (result == 0 || result == -EAGAIN) {
            waited = {};
            continue;
        }
        if (result == -ETIMEDOUT) waited += nap;
        if (is_abandoned_by(found, waited) && state_.compare_exchange_strong(found, holder | contended)) {
            if (guarded_) guarded_->repair();
            return;
        }
    }
}

void Mutex::wake() { system_call(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1); }

}  // namespace transom
