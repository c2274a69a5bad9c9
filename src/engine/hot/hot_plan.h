// Decides what a hot region covers, by following the paths that cold code has counted.
#pragma once

#include "engine/cache/code_cache.h"
#include "engine/hot/survey.h"
#include "engine/options.h"

namespace transom::engine {

class HotPlan {
public:
    // Where control goes: to an address in a context, inside the inlined call that returns to `return_address`, if any.
    struct Point {
        u64 pc = 0;
        guest::Context context = 0;
        u64 return_address = 0;
        bool operator==(const Point&) const = default;
    };
    // One guest instruction, either in the region's own function or in a callee that is inlined at one place.
    struct Node : Survey::Summary {
        u64 return_address = 0;
        u32 count = 0;  // Roughly how often it has run.
        u32 predecessors = 1;
        float taken = 0;         // For a branch, the probability.
        bool inlines = false;    // For a call.
        bool may_stray = false;  // Its prediction is only the profile's.
        bool selects = false;    // For a branch: both its arms are run, and one's results chosen.
        bool is_lifted = false;  // This and the next are the lifter's.
        std::optional<u32> version;

        Point point() const { return {pc, context, return_address}; }
        Point next_point() const { return {next(), next_context, return_address}; }
        Point target_point() const { return {target, target_context, return_address}; }
    };
    // A run of cheap instructions that nothing else leads into.
    struct Arm {
        Point end;
        unsigned length = 0;
        ir::SlotSet written;
    };

    HotPlan(Survey& survey, CodeCache& cache, const Options& options);

    void make(const ir::StateLayout& layout, Key key);
    Node* find(Point point);
    std::span<const Node> nodes() const { return nodes_; }
    Arm arm_from(Point start);
    // The slots whose forms are worth handing from block to block.
    ir::SlotSet shaped_slots() const { return shaped_slots_; }

private:
    struct Path {
        u32 count;
        Point start;
        bool operator<(const Path& other) const { return count < other.count; }
    };
    struct BranchCounts {
        u32 reached = 0;
        u32 fell_through = 0;
        u32 changed_target = 0;
        i32 last_target = 0;
    };

    Key key_of(Point point) const { return {point.pc, point.context, mode_}; }
    void follow_paths();
    void absorb_profile(Point point);
    // Goes straight on until the path forks or ends; gives false if that is no code to inline.
    bool explore(Path path, std::vector<Path>& forks);
    void predict_from_profile(Node& node);
    void fork(Node& node, std::vector<Path>& forks);
    bool try_inlining(const Node& call, bool follows_predictions);
    void try_selecting(Node& branch);

    Survey& survey_;
    CodeCache& cache_;
    const bool has_return_stack_;
    const bool has_profile_;  // Without one, every path counts as hot.
    const u32 instructions_per_node_;
    Point start_;
    guest::Mode mode_ = 0;
    u32 entries_ = 0;
    std::vector<Node> nodes_;
    FlatMap<u32, Key> index_;
    FlatMap<BranchCounts, Key> branches_;
    FlatMap<bool, Key> absorbed_;
    u32 node_limit_ = 0;
    u32 inlined_returns_ = 0;
    bool follows_predictions_ = true;  // Inside an inlined callee.
    bool copies_hot_code_ = true;
    std::optional<u32> nodes_before_copying_;
    ir::SlotSet shaped_slots_;
};

}  // namespace transom::engine
