// What a tool has asked for in one block. It is asked once; every translation of the block follows the plan.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/instrumenter.h"
#include "transom/tool.h"

namespace transom::instrument {

// The details of StopReason::Tool.
enum class ToolStop : u8 { EarlyExit, BufferIsFull, WrappedReturn, Redirect };

struct CleanCall {
    ir::Helper helper;
    u64 guarded_callee = 0;  // If the helper is only the guard.
};

struct Action {
    enum class Kind : u8 { Mark, CallBefore, Append, CallAfter };

    Kind kind;
    u8 instruction;
    const CleanCall* call = nullptr;
    bool* flag = nullptr;
    std::vector<tool::Value> values;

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
};

struct BlockPlan {
    u32 number = 0;  // From 1.
    u64 address = 0;
    const tool::Module* module = nullptr;
    guest::Mode mode = 0;
    engine::Instrumenter::Extent extent{};
    std::vector<u8> bytes;
    std::vector<u8> ends;  // Of each instruction, from the block's start.
    bool ends_in_return = false;
    bool ends_in_repetition = false;
    bool may_exit_early = false;  // From the middle of an instruction, which is then complete.
    std::vector<Addition> additions;
    std::vector<Action> actions;             // By instruction.
    const BlockPlan* alternative = nullptr;  // For other code at the same address.

    // Whether the addition can go to the tally, if there is one.
    bool tallies(const Addition& addition) const {
        const u64 largest_amount = INT32_MAX / engine::Instrumenter::max_block_length / additions.size();
        return addition.counter == tool::Counter{} && addition.amount <= largest_amount && !may_exit_early &&
               !ends_in_repetition;
    }
};

}  // namespace transom::instrument
