#include "instrument/threads.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "instrument/block_plan.h"
#include "linux/task/task.h"
#include "support/system/system_call.h"

namespace transom::instrument {
namespace {

constexpr u64 buffer_words = 1 << 16;

}  // namespace

std::span<u64> ThreadState::parts_of(tool::Counter which) {
    const auto index = static_cast<u32>(which);
    return index < near_counter_count ? std::span<u64>(fields.near_counters[index])
                                      : std::span(fields.far_counters + index, 1);
}

u64 ThreadState::counter(tool::Counter which) {
    const std::span<u64> parts = parts_of(which);
    return std::reduce(parts.begin(), parts.end(), which == tool::Counter{} ? fields.shown_tally : 0);
}

void ThreadState::settle_counts() {
    fields.shown_tally = fields.tally;
    const PendingCounts* const block = std::exchange(fields.pending, nullptr);
    if (!block) return;
    const size_t completed = std::ranges::upper_bound(block->ends, pc() - block->address) - block->ends.begin();
    for (const Addition& addition : block->additions) parts_of(addition.counter)[0] += addition.sum_of_first(completed);
}

bool Threads::prepare(os::Task& task) {
    ThreadState& thread = *new (&ThreadState::of(task.state())) ThreadState;
    thread.counter_memory = Pages(max_counters * sizeof(u64));
    thread.buffer = Pages(buffer_words * sizeof(u64));
    if (!thread.counter_memory || !thread.buffer) return false;
    thread.fields.far_counters = reinterpret_cast<u64*>(thread.counter_memory.data());
    thread.fields.buffer_next = reinterpret_cast<u64*>(thread.buffer.data());
    thread.fields.buffer_limit = thread.fields.buffer_next + buffer_words - max_appends_in_block;
    return true;
}

ThreadState& Threads::add(os::Task& task) {
    ThreadState& thread = ThreadState::of(task.state());
    thread.id = static_cast<int>(system_call(SYS_gettid));
    thread.wrapped_calls.emplace();
    keep_stores_in_order();
    thread.task = &task;
    keep_stores_in_order();
    threads_.add(&thread);
    return thread;
}

void Threads::finish(ThreadState& thread) {
    threads_.remove(&thread);
    keep_stores_in_order();
    for (u32 i = 0; i < ended_totals_.size(); ++i) ended_totals_[i] += thread.counter(tool::Counter{i});
    thread.wrapped_calls.reset();
}

void Threads::remove(ThreadState& thread) {
    threads_.remove(&thread);
    thread.counter_memory = {};
    thread.buffer = {};
}

void Threads::start_afresh(ThreadState* only) {
    if (only) {
        threads_.clear();
        threads_.add(only);
        only->id = static_cast<int>(system_call(SYS_gettid));
    }
    std::ranges::fill(ended_totals_, 0);
    threads_.for_each([](ThreadState* thread) {
        thread->fields.tally = thread->fields.shown_tally = 0;
        thread->fields.near_counters = {};
        thread->fields.buffer_next = reinterpret_cast<u64*>(thread->buffer.data());
        thread->counter_memory.discard(0, thread->counter_memory.size());
    });
}

tool::Counter Threads::new_counter() {
    if (ended_totals_.size() == max_counters) tool::fail("the tool has made too many counters");
    ended_totals_.push_back(0);
    return tool::Counter(ended_totals_.size() - 1);
}

u64 Threads::total(tool::Counter counter) const {
    u64 sum = ended_totals_[static_cast<u32>(counter)];
    threads_.for_each([&](ThreadState* thread) { sum += thread->counter(counter); });
    return sum;
}

}  // namespace transom::instrument
