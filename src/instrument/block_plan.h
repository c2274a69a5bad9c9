// What a tool has asked for in one block. It is asked once; every translation of the block follows the plan.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "engine/hooks/instrumenter.h"
#include "transom/tool.h"

namespace transom::instrument {

// The details of StopReason::Tool.
enum class ToolStop : u8 { EarlyExit, BufferIsFull, WrappedReturn, Redirect };

// In InlineState::callee, the number of the tool lies above the function's address.
constexpr unsigned callee_bits = 56;

struct CleanCall {
    ir::Helper helper;
    u64 guarded_callee = 0;  // If the helper is only the guard.
};

struct Action {
    enum class Kind : u8 { Mark, CallBefore, Append, CallAfter };

    Kind kind;
    u8 instruction;
    u8 tool = 0;
    const CleanCall* call = nullptr;
    bool* flag = nullptr;
    std::vector<tool::Value> values;  // Then, if it has a relation, the two that its condition compares.
    std::optional<tool::Condition::Relation> relation;

    bool comes_before() const { return kind <= Kind::CallBefore; }
};

// Of a run of instructions.
struct Addition {
    tool::Counter counter;
    u8 first;
    u8 count;
    u64 amount;  // For each.

    // Of so many instructions of the block.
    u64 sum_of_first(size_t instructions) const {
        return amount * (std::clamp<size_t>(instructions, first, first + count) - first);
    }
    auto operator<=>(const Addition&) const = default;
};

// What a block that is left in the middle still owes to counters in memory. Translated code points to it.
struct PendingCounts {
    u64 address;
    std::vector<u8> ends;
    std::vector<Addition> additions;

    auto operator<=>(const PendingCounts&) const = default;
};

struct BlockPlan {
    u64 address = 0;
    const tool::Module* module = nullptr;
    guest::Mode mode = 0;
    engine::Instrumenter::Extent extent{};
    u8 counter_part = 0;
    bool ends_in_return = false;
    bool ends_in_repetition = false;
    std::vector<u8> bytes;
    std::vector<u8> ends;  // Of each instruction, from the block's start.
    std::vector<Addition> additions;
    std::vector<Addition> tallied;           // Those that go to the tally instead.
    const PendingCounts* pending = nullptr;  // Null if no stop can come between an instruction and its additions.
    std::vector<Action> actions;             // By instruction.
    std::unique_ptr<BlockPlan> alternative;  // For the code that was at the same address before.
};

}  // namespace transom::instrument
