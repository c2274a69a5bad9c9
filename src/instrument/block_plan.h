// What a tool has asked for in one block. It is asked once; every translation of the block follows the plan.
#pragma once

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
    std::vector<Addition> additions;
    std::vector<Action> actions;             // By instruction.
    const BlockPlan* alternative = nullptr;  // For other code at the same address.
};

}  // namespace transom::instrument
