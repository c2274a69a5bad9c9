// Lifts a block with a tool's actions woven in.
//
// The first counter lives in a slot, the tally, which is exact at every stop. Like any short-lived value, its steps
// exist only in the side tables, so a run of blocks costs one addition. A block adds to each other counter once, at its
// end. Until then a field points to them; whoever sees that at a stop adds the counts of what has completed.
#pragma once

#include "engine/hooks/access_finder.h"
#include "instrument/block_plan.h"

namespace transom::instrument {

class Weaver {
public:
    struct Slots {
        std::optional<ir::Slot> tally;
        std::optional<ir::Slot> watched_stack_pointer;  // If wrapped functions must be seen to return.
    };

    Weaver(const guest::Guest& guest, engine::AccessFinder& finder, ir::Builder& builder, const BlockPlan& plan,
           Slots slots)
        : guest_(guest), finder_(finder), ir_(builder), plan_(plan), slots_(slots) {}

    guest::Flow lift(std::span<const u8> bytes);

private:
    void lift_instruction(size_t index, std::span<const u8> bytes, std::span<const Action> actions);
    void take_over_exits(size_t first);
    void advance_tally(size_t index);
    void add_counts();
    void perform(const Action& action);
    void call(const Action& action);
    ir::Value build_condition(const Action& action);
    ir::Value build(tool::Value value);
    ir::Value build_target();
    ir::Value field(size_t offset) { return ir_.load_state(ir::Type::I64, sizeof(u64), offset); }
    void set_field(size_t offset, ir::Operand value) { ir_.store_state(ir::Type::I64, sizeof(u64), offset, value); }
    void stop_if(ir::Value condition, ToolStop why);

    const guest::Guest& guest_;
    engine::AccessFinder& finder_;
    ir::Builder& ir_;
    const BlockPlan& plan_;
    const Slots slots_;

    // Of the current instruction.
    u64 pc_ = 0;
    guest::Flow flow_;
    std::vector<ir::Value> addresses_;

    ir::Value tally_base_ =
        ir::no_value;  // What clean calls see: the tally without this block, until that is complete.
    ir::Value tally_step_ = ir::no_value;
    ir::Value buffer_next_ = ir::no_value;
    std::optional<ir::Inst> redispatch_;
};

}  // namespace transom::instrument
