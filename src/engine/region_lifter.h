// What the cold and the hot tier share in turning guest instructions into a function: direct targets, polls and
// endings.
//
// Every cycle in guest code has an indirect jump, which polls by itself, or a direct one to a lower or equal address.
// So those poll, unless their block has already.
#pragma once

#include "engine/code_reader.h"

namespace transom::engine {

class RegionLifter {
public:
    RegionLifter(ir::Builder& builder, CodeReader& reader, bool has_return_stack)
        : ir_(builder), reader_(reader), has_return_stack_(has_return_stack) {}

    struct ColdLimits {
        u32 instructions;
        bool counts;
    };
    // Lifts straight on from the function's address, past branches and calls. False if nothing there can be executed.
    bool lift_cold(ColdLimits limits, std::vector<i32>& counted_branches);

protected:
    // An instruction's flow, with what its target turned out to be.
    struct Step : guest::Flow {
        u64 pc = 0;
        bool is_direct = false;  // `target` is valid.
        bool has_effects = false;
        u64 next() const { return pc + length; }
    };

    Step lift(u64 pc);
    ir::BlockId start_block(u64 pc);
    bool is_in_reach(u64 pc) const;
    // For an unconditional transfer, once its instruction is complete.
    void poll_if_backward(u64 from, u64 to);
    // For a conditional one: gives whether the edge itself has to poll.
    bool poll_before_branch(const Step& step, u64 from, bool is_likely);
    void end_with_call(ir::Value target, u64 return_address, const ir::Edge& afterwards);
    // For a return, a stop or an indirect jump.
    void end_with(const Step& step);

    ir::Builder& ir_;
    CodeReader& reader_;
    const bool has_return_stack_;

private:
    bool has_polled_ = false;
};

}  // namespace transom::engine
