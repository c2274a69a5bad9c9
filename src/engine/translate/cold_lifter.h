// Lifts straight on from one address, past branches and calls, and counts which way they go.
//
// Every cycle in guest code has an indirect jump, which polls by itself, or a direct one to a lower or equal address.
// So those poll, unless their block has already. Calls in code that counts need not: a cycle with no other way back is
// a recursion, which soon stops for being hot.
#pragma once

#include "engine/translate/region_lifter.h"

namespace transom::engine {

class ColdLifter : RegionLifter {
public:
    struct Limits {
        u32 instructions;
        bool counts;
    };

    ColdLifter(ir::Builder& builder, CodeReader& reader, bool has_return_stack)
        : RegionLifter(builder, reader, has_return_stack) {}

    // False if nothing at the function's address can be executed.
    bool lift_region(guest::Context context, Limits limits, std::vector<CountedBranch>& counted_branches);

private:
    void poll_if_backward(u64 from, u64 to);
    // Gives whether the edge itself has to poll. The instruction's operations begin at `first`.
    bool poll_before_branch(const Step& step, size_t first);

    bool has_polled_ = false;
};

}  // namespace transom::engine
