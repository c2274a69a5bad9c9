// Describes a block of guest instructions in the terms of tool.h.
#pragma once

#include "engine/hooks/access_finder.h"
#include "instrument/block_plan.h"

namespace transom::instrument {

class Describer {
public:
    explicit Describer(engine::AccessFinder& finder) : finder_(finder) {}

    // Fills in the plan's instructions, of which there are none if the first is cut short. The result points into the
    // plan, and lasts until the next call.
    std::span<tool::Instruction> describe_block(BlockPlan& plan, std::span<const u8> bytes);
    tool::RegisterUse describe_registers(const tool::Instruction& instruction, guest::Mode mode);

private:
    engine::AccessFinder& finder_;
    std::vector<tool::Instruction> instructions_;
    std::vector<tool::Access> described_accesses_;
};

}  // namespace transom::instrument
