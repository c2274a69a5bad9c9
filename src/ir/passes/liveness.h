// Finds out how long each value is needed, and removes the code that is not.
//
// A slot's value is observed by every operation that may stop and by every edge. Most observers almost never look: a
// fault, a poll, an unlikely branch. A pure value that only they want is deferred. It is never computed on the fast
// path; its operands are kept instead, and it is worked out if the observer does look.
#pragma once

#include "ir/function.h"

namespace transom::ir {

constexpr u32 never = ~u32{0};

struct Usage {
    u32 end = 0;                     // The last instruction that needs the value, as an operand or to observe it.
    u32 last_operand_use = 0;        // Counting the observers of deferred values that are made from it.
    u32 first_use = never;           // The first instruction that reads it.
    std::array<u32, 4> next_uses{};  // For each operand, the next instruction to read it.
    u32 destination = 0;  // The set or indirect jump that it goes to, itself or as the first step of another value.
    u32 next_exit = 0;    // The next likely exit, from this instruction on.
    u8 deferral_depth = 0;
    bool persists = false;  // Of a set, and its value: a likely exit observes it.
    bool deferred = false;
};

// Of the value that a slot has on entry to a block.
struct EntryUsage {
    u32 end = 0;
    u32 first_use = never;
};

struct Liveness {
    std::vector<Usage> values;
    // For each block, the slots that it sets before anything observes them, so that edges need not bring them.
    std::vector<SlotSet> overwritten;
    std::vector<EntryUsage> entries;  // A row of slots for each block.
    size_t slot_count = 0;

    std::span<const EntryUsage> on_entry(BlockId block) const {
        return {entries.data() + block * slot_count, slot_count};
    }
    SlotSet observed_by(const Edge& edge) const {
        return edge.block == no_block || edge.polls ? SlotSet::all() : SlotSet::all() - overwritten[edge.block];
    }
};

// Of the chains of values that are deferred.
constexpr u8 usual_deferral_depth = 4;

void analyze_liveness(Function& function, Liveness& liveness, u8 max_deferral_depth = usual_deferral_depth);

}  // namespace transom::ir
