// Lifts a hot plan, likeliest path first. A block runs on through branches, jumps and inlined calls until it meets
// another path. Where paths bring their slots in different forms, the code after the meeting has a few versions.
//
// An inlined call pushes no frame on the return stack. Wherever control leaves the region from inside the callee, it
// does so by a call, which pushes the frame after all.
#pragma once

#include "engine/hot/entry_forms.h"
#include "engine/hot/hot_plan.h"

namespace transom::engine {

class HotLifter : RegionLifter {
public:
    // Where no signal handler can see them, flags that will be overwritten unread are not kept.
    HotLifter(ir::Builder& builder, CodeReader& reader, HotPlan& plan, Survey& survey, bool has_return_stack,
              bool drops_dead_flags)
        : RegionLifter(builder, reader, has_return_stack),
          plan_(plan),
          survey_(survey),
          flags_(builder.function().layout->ephemeral),
          drops_dead_flags_(drops_dead_flags && !flags_.empty()) {}

    // False if the first instruction cannot be executed.
    bool lift_plan(guest::Context context);

private:
    using Fate = Survey::Fate;
    using Node = HotPlan::Node;
    using Point = HotPlan::Point;

    // Edges name one of these until all blocks have their numbers.
    struct Target {
        Point point;
        Node* node = nullptr;  // Null for the call by which an inlined function is left.
        EntryForms forms;
        bool is_fallback = false;  // Runs one instruction whose guard has failed, and leaves.
        std::optional<u32> other_version;
        bool calls_state_pc = false;  // For a call that has strayed from its prediction. The point is its continuation.
        ir::BlockId block = ir::no_block;
    };

    std::optional<u32> next_target() const;
    bool starts_new_block(const Node* node, const Node& previous) const;
    void lift_block(const Target& target);
    void guard_boxes(Node& node);
    void guard_target(ir::Value target, u64 expected);
    void guard_call(ir::Value target, u64 expected, Point continuation);
    void offer_poll(u64 pc);
    // Each gives the point at which the block goes on, unless it has ended.
    std::optional<Point> lift_instruction(Node& node);
    Point lift_branch(const Node& node, const Step& step);
    bool unrolls(const Node& node) const;
    bool inverts(const Node& node, Point taken, Point fallen);
    Point lift_select(const Node& node, const Step& step);
    void lift_arm(Point start, Point end);

    void branch_to(Point point, ir::Value condition, float probability);
    void jump_to(Point point);
    void call_and_return_to(ir::Value target, Point continuation);
    EntryForms offer_for(Point point);
    std::optional<u32> version_for(const Node& node, EntryForms& offer) const;
    ir::Edge edge_to(Point point, EntryForms offer);
    ir::Edge edge_out(Point point);
    ir::Edge edge_to_new(const Target& target);
    EntryForms strip_for(const ir::Edge& edge);

    Fate fate_of_flags(Point point);
    Fate follow_flags(Point point, unsigned& steps_left);
    bool holds_flags() const;
    void drop_flags_if_dead(Point point);

    HotPlan& plan_;
    Survey& survey_;
    const ir::SlotSet flags_;
    const bool drops_dead_flags_;
    std::vector<Target> targets_;
    std::optional<Point> loop_to_unroll_;  // Where this block starts, while it may still go round once more.
    bool has_offered_poll_ = false;
    std::vector<Point> forks_met_;  // By follow_flags().
};

}  // namespace transom::engine
