// A guest with a tool's actions in its code, and room for the tool in its state.
#pragma once

#include <map>
#include <set>

#include "instrument/block_plan.h"
#include "instrument/describer.h"
#include "support/durable.h"
#include "support/flat_map.h"

namespace transom::codegen {
class Backend;
}

namespace transom::instrument {

class Session;

// Lifting takes the tool's lock, which the rest needs to be held.
class InstrumentedGuest final : public engine::Instrumenter {
public:
    InstrumentedGuest(Session& session, const guest::Guest& guest, const codegen::Backend* backend);

    // Gives the first counter a slot and a host register. Must come before the engine starts.
    void add_tally();
    std::span<const ir::SlotInfo> guest_slots() const { return guest_.layout().slots; }

    guest::Flow lift_block(ir::Builder& builder, u64 pc, std::span<const u8> bytes, guest::Mode mode,
                           const memory::CodePage& page, Extent extent) override;

    // For the block that the tool is looking at.
    void add(const tool::Instruction& instruction, Action action);
    void add_count(const tool::Instruction& instruction, tool::Counter counter, u64 amount);
    const CleanCall& clean_call(tool::Instruction::Callee callee, bool is_conditional);
    tool::RegisterUse registers_of(const tool::Instruction& instruction);

    bool has_plans() const { return plans_made_ != 0; }
    bool may_have_planned(u64 address);
    // The engine must forget its translations too.
    void forget_plans();
    // After a task was killed with the lock held. A plan that it had not finished is made anew.
    void repair();

private:
    const BlockPlan* find_plan(const BlockPlan& wanted, std::span<const u8> bytes);
    const BlockPlan* make_plan(BlockPlan plan, std::span<const u8> bytes);
    void arrange_counts(BlockPlan& plan);
    const BlockPlan* keep_plan(BlockPlan plan);
    u8 index_of(const tool::Instruction& instruction) const;

    Session& session_;
    const codegen::Backend* backend_;
    std::optional<ir::Slot> tally_;
    std::vector<ir::SlotInfo> slots_;
    std::vector<ir::Slot> ranking_;
    engine::AccessFinder finder_{guest_};
    Describer describer_{finder_};
    FlatMap<std::unique_ptr<BlockPlan>> latest_plans_;
    ChangeMark changing_plans_;
    std::set<PendingCounts> pending_counts_;
    u32 plans_made_ = 0;
    BlockPlan* offered_plan_ = nullptr;
    std::span<tool::Instruction> offered_;
    std::map<u64, CleanCall> calls_;
};

}  // namespace transom::instrument
