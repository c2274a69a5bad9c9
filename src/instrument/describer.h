// Finds out what guest instructions do, by lifting them into a function that is thrown away.
#pragma once

#include "instrument/block_plan.h"

namespace transom::instrument {

class Describer {
public:
    explicit Describer(const guest::Guest& guest) : guest_(guest) {}

    // Fills in the plan's instructions, of which there are none if the first is cut short. The result points into the
    // plan, and lasts until the next call.
    std::span<tool::Instruction> describe_block(BlockPlan& plan, std::span<const u8> bytes);
    // Builds the addresses that the instruction is about to access.
    std::vector<ir::Value> build_addresses(ir::Builder& into, u64 pc, std::span<const u8> bytes, guest::Mode mode);

private:
    void start(u64 pc);
    // Adds to `accesses_`.
    guest::Flow lift(u64 pc, std::span<const u8> bytes, guest::Mode mode);
    ir::Value copy(ir::Builder& into, ir::Value value) const;

    const guest::Guest& guest_;
    ir::Function function_;
    ir::Builder builder_{function_};
    std::vector<ir::Builder::ShownAccess> accesses_;
    bool may_redispatch_ = false;
    std::vector<tool::Instruction> instructions_;
    std::vector<tool::Access> described_accesses_;
};

}  // namespace transom::instrument
