#include "instrument/describer.h"

#include <algorithm>

namespace transom::instrument {

using Extent = engine::Instrumenter::Extent;
using guest::Flow;

namespace {

tool::Instruction::Kind kind_of(const Flow& flow) {
    using enum tool::Instruction::Kind;
    switch (flow.kind) {
        case Flow::Kind::Next: return Plain;
        case Flow::Kind::Branch: return Branch;
        case Flow::Kind::Jump: return Jump;
        case Flow::Kind::Call: return Call;
        case Flow::Kind::Return: return Return;
        default:
            if (flow.reason == ir::StopReason::SystemCall) return SystemCall;
            return leaves_engine(flow.reason) ? Trap : Plain;
    }
}

bool may_redispatch(const ir::Inst& inst) {
    return inst.op == ir::Op::stop_if && inst.immediate == static_cast<i64>(ir::StopReason::Redispatch);
}

}  // namespace

std::span<tool::Instruction> Describer::describe_block(BlockPlan& plan, std::span<const u8> bytes) {
    const ir::Function& function = finder_.function();
    finder_.start(plan.address);
    instructions_.clear();
    std::array<u16, engine::Instrumenter::max_block_length + 1> first_access{};
    size_t size = 0;
    for (bool goes_on = true; goes_on && size < bytes.size();) {
        const u64 pc = plan.address + size;
        const size_t first = function.insts.size();
        const Flow flow = finder_.lift(pc, bytes.subspan(size), plan.mode);
        if (flow.kind == Flow::Kind::Truncated) break;
        tool::Instruction& instruction = instructions_.emplace_back();
        instruction.address = pc;
        instruction.kind = kind_of(flow);
        const bool jumps = flow.kind == Flow::Kind::Jump || flow.kind == Flow::Kind::Call;
        if (flow.kind == Flow::Kind::Branch) instruction.direct_target = flow.target;
        if (jumps && function.is_code_address(flow.value)) instruction.direct_target = function[flow.value].immediate;
        first_access[instructions_.size()] = finder_.accesses().size();
        size += std::max<size_t>(flow.length, 1);
        plan.ends_in_return = flow.kind == Flow::Kind::Return;
        // Nothing else that branches to itself touches memory.
        plan.ends_in_repetition = flow.kind == Flow::Kind::Branch && flow.target == pc &&
                                  finder_.accesses().size() > first_access[instructions_.size() - 1];
        const auto lifted = std::span(function.insts).subspan(first);
        const bool has_stored = plan.extent == Extent::UpToStore &&
                                std::ranges::any_of(finder_.accesses(), &ir::Builder::ShownAccess::writes);
        goes_on = flow.kind == Flow::Kind::Next && std::ranges::none_of(lifted, may_redispatch) && !has_stored &&
                  plan.extent != Extent::Retry;
    }

    plan.bytes.assign(bytes.begin(), bytes.begin() + static_cast<i64>(size));
    plan.ends.resize(instructions_.size());
    described_accesses_.clear();
    for (const auto& access : finder_.accesses())
        described_accesses_.push_back({access.size, access.reads, access.writes});
    for (size_t i = 0; i < instructions_.size(); ++i) {
        const size_t offset = instructions_[i].address - plan.address;
        plan.ends[i] = i + 1 < instructions_.size() ? instructions_[i + 1].address - plan.address : size;
        instructions_[i].bytes = std::span(plan.bytes).subspan(offset, plan.ends[i] - offset);
        instructions_[i].accesses =
            std::span(described_accesses_).subspan(first_access[i], first_access[i + 1] - first_access[i]);
    }
    return instructions_;
}

tool::RegisterUse Describer::describe_registers(const tool::Instruction& instruction, guest::Mode mode) {
    finder_.start(instruction.address);
    finder_.take_touched();
    finder_.lift(instruction.address, instruction.bytes, mode);
    const ir::Builder::Touched touched = finder_.take_touched();
    const ir::SlotSet flags = finder_.function().layout->ephemeral;
    tool::RegisterUse use{.reads_flags = !(touched.read & flags).empty(),
                          .writes_flags = !(touched.written & flags).empty()};
    for (const ir::Slot slot : touched.read - flags) use.read.push_back(tool::Register{slot});
    for (const ir::Slot slot : touched.written - flags) use.written.push_back(tool::Register{slot});
    return use;
}

}  // namespace transom::instrument
