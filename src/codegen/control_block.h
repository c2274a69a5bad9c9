// The per-task data that generated code shares with the engine. It lies directly below the guest's state, so one host
// register reaches both.
#pragma once

#include <atomic>

#include "codegen/host_registers.h"
#include "ir/wide.h"

// The distance of a field of the control block from the guest's state.
#define CONTROL_OFFSET(field) \
    (static_cast<i32>(offsetof(codegen::ControlBlock, field)) - static_cast<i32>(sizeof(codegen::ControlBlock)))

namespace transom::codegen {

constexpr unsigned spill_count = 128;

// A Helper function that gives ControlBlock::evaluated its meaning, and leaves the result in the first operand.
// Tells whether the operation has trapped.
u64 evaluate_pending(void* state, u64, u64, u64, u64);
// The same for a procedure, whose control block holds nothing else.
void evaluate_for_frame(void* state);

struct alignas(16) ControlBlock {
    std::array<ir::Wide, spill_count + 1> spills;  // One more, so that they can be aligned.
    std::array<u128, 32> captured_uppers;          // Of the vector registers, on a host that has V256.
    HostRegisters captured;     // The registers at a stop that a side table describes; `pc` is its key.
    std::array<u128, 2> spare;  // For the expansions of lowering.
    ir::Operands operands;      // Of a helper.
    ir::Inst evaluated;         // The operation that the back end has no code for.
    ir::Stop stop;
    decltype(&evaluate_pending) first_helper = evaluate_pending;  // See helper_offset.
    u64 translator_stack;
    u64 return_stack;
    u64 returns;  // Counted only for statistics.
    u64 return_misses;
    u32 host_float_state;  // These two are for the back end's own use.
    u32 host_float_control;
    FloatEnvironment soft_floats;  // The current control word, and the flags that soft float has raised.
    // Last, to be in reach of the shortest displacements.
    std::atomic<u8> poll_requested;
    std::atomic<const void*> lookup_table;

    void* state() { return this + 1; }
    static ControlBlock& of(void* state) { return static_cast<ControlBlock*>(state)[-1]; }
};

// An indirect jump goes to table + entries[lookup_index(target)]. That is an indirect entry, which checks that it is
// the right one, or for an empty bucket the table's own start, which holds a jump to the engine.
struct LookupTable {
    // The hash is short, as it delays every mispredicted jump. It still spreads code that is aligned.
    static constexpr unsigned index_bits = 16;
    static constexpr u32 index(u64 pc) { return static_cast<u16>(pc ^ pc >> 16); }

    // A page apart, or writing an entry would look like self-modifying code to the host.
    std::array<u8, 4096> miss_code;
    std::array<std::atomic<i32>, 1 << index_bits> entries;
};

// Generated code names a helper by its distance from evaluate_pending, which every run of a build agrees on.
inline i64 helper_offset(decltype(ir::Helper::function) function) {
    return reinterpret_cast<i64>(function) - reinterpret_cast<i64>(&evaluate_pending);
}

}  // namespace transom::codegen
