// What a tool has for each guest thread. It lies after the guest's state, where inserted code can reach it.
#pragma once

#include <optional>

#include "support/durable.h"
#include "support/system/pages.h"
#include "transom/tool.h"

namespace transom::os {
class Task;
}

namespace transom::instrument {

constexpr u32 near_counter_count = 8;
// Blocks add to different parts of a near counter, so that each need not wait for the store of the one before.
constexpr u32 counter_parts = 8;
constexpr u32 max_counters = 1 << 22;
constexpr u32 max_appends_in_block = 4096;

// The fields that inserted code uses.
struct InlineState {
    u64 tally;                            // A slot, so running code may have it in a register.
    u64 shown_tally;                      // As of the last stop or clean call.
    const struct PendingCounts* pending;  // Null between blocks.
    u64* far_counters;
    u64* buffer_next;
    u64* buffer_limit;
    u64 lowest_wrapped_frame;  // A return stops if the stack pointer is between here and so much higher.
    u64 wrapped_span;
    u64 is_looping;  // A wrapped function has jumped back to its own start.
    u64 callee;      // For a clean call that goes through a guard.
    u64 is_redirected;
    std::array<std::array<u64, counter_parts>, near_counter_count> near_counters;
};

struct WrappedCall {
    const struct Wrapper* wrapper;
    u64 stack_pointer;
    u64 return_address;
    u64 highest_stack_pointer;  // Of this call and the earlier ones.
};

struct ThreadState : tool::Context {
    static constexpr u32 inline_offset = tool::Instruction::context_offset + sizeof(tool::Context);

    static ThreadState& of(void* guest_state) {
        return *reinterpret_cast<ThreadState*>(static_cast<u8*>(guest_state) + tool::Instruction::context_offset);
    }
    u8* guest_state() { return reinterpret_cast<u8*>(this) - tool::Instruction::context_offset; }
    std::span<u64> parts_of(tool::Counter which);
    u64 counter(tool::Counter which);
    // Brings the counters up to date at a stop.
    void settle_counts();

    InlineState fields{};
    os::Task* task = nullptr;  // Null until it has started.
    bool has_begun_to_end = false;
    u64 redirected_pc = 0;
    Pages counter_memory;
    Pages buffer;
    std::optional<DurableArray<WrappedCall>> wrapped_calls;  // From its start to its end.
};

#define INLINE_OFFSET(field) (ThreadState::inline_offset + offsetof(InlineState, field))

// All threads of the process. This needs the tool's lock.
class Threads {
public:
    // False if there is no memory for its counters and its buffer. This needs no lock.
    static bool prepare(os::Task& task);
    ThreadState& add(os::Task& task);
    // Moves its counts to the totals. This must not come twice.
    void finish(ThreadState& thread);
    // Frees its memory. This may come twice, and for a thread that was never added.
    void remove(ThreadState& thread);
    const Roster<ThreadState*>& all() const { return threads_; }
    // Clears all counters, and with `only` forgets the other threads.
    void start_afresh(ThreadState* only);

    tool::Counter new_counter();
    bool has_counters() const { return !ended_totals_.empty(); }
    u64 total(tool::Counter counter) const;

private:
    Roster<ThreadState*> threads_;
    DurableArray<u64> ended_totals_;  // By counter.
};

}  // namespace transom::instrument
