// Lifts a hot plan, likeliest path first. A block runs on through branches, jumps and inlined calls until it meets
// another path.
//
// An inlined call pushes no frame on the return stack. Wherever control leaves the region from inside the callee, it
// does so by a call, which pushes the frame after all.
#pragma once

#include "engine/hot_plan.h"

namespace transom::engine {

class HotLifter : RegionLifter {
public:
    HotLifter(ir::Builder& builder, CodeReader& reader, HotPlan& plan, bool has_return_stack)
        : RegionLifter(builder, reader, has_return_stack), plan_(plan) {}

    // False if the first instruction cannot be executed.
    bool lift_plan();

private:
    using Node = HotPlan::Node;

    // Where control goes: to an address, inside the inlined call that returns to `return_address`, if any.
    struct Point {
        u64 pc;
        u64 return_address;
    };
    // Edges name one of these until all blocks have their numbers.
    struct Target {
        Point point;
        Node* node;  // Null for the call by which an inlined function is left.
        ir::BlockId block = ir::no_block;
    };

    void lift_block(Target& target);
    // Each gives the point at which the block goes on, unless it has ended.
    std::optional<Point> lift_instruction(Node& node);
    std::optional<Point> lift_branch(const Node& node, const Step& step);
    std::optional<Point> lift_inlined_return(const Node& node, const Step& step);
    void leave_callee(ir::Value target, u64 return_address);
    ir::Edge edge_to(Point point, float probability, bool polls = false);
    std::optional<u32> next_target() const;

    HotPlan& plan_;
    std::vector<Target> targets_;
};

}  // namespace transom::engine
