// Decides what a hot region covers, by following the paths that cold code has counted.
#pragma once

#include "engine/cache/code_cache.h"
#include "engine/hot/survey.h"
#include "engine/options.h"

namespace transom::engine {

class HotPlan {
public:
    // Where control goes: to an address, inside the inlined call that returns to `return_address`, if any.
    struct Point {
        u64 pc = 0;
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
        bool selects = false;    // For a branch: both its arms are run, and one's results chosen.
        bool is_lifted = false;  // This and the next are the lifter's.
        std::optional<u32> version;
    };
    // A run of cheap instructions that nothing else leads into.
    struct Arm {
        Point end;
        unsigned length = 0;
        ir::SlotSet written;
    };

    HotPlan(Survey& survey, CodeCache& cache, const Options& options);

    void make(const ir::StateLayout& layout, u64 key);
    Node* find(Point point);
    std::span<const Node> nodes() const { return nodes_; }
    Arm arm_from(Point start);
    // The float slots whose forms are worth handing from block to block.
    ir::SlotSet shaped_floats() const { return shaped_floats_; }

private:
    struct Path {
        u32 count;
        u64 pc;
        bool operator<(const Path& other) const { return count < other.count; }
    };
    struct BranchCounts {
        u32 reached = 0;
        u32 fell_through = 0;
    };

    void follow_paths();
    void absorb_profile(u64 pc);
    // Goes straight on until the path forks or ends; gives false if that is no code to inline.
    bool explore(Path path, u64 return_address, std::vector<Path>& forks);
    void fork(Node& node, std::vector<Path>& forks);
    bool try_inlining(const Node& call, bool follows_predictions);
    void try_selecting(Node& branch);

    Survey& survey_;
    CodeCache& cache_;
    const bool has_return_stack_;
    const bool has_profile_;  // Without one, every path counts as hot.
    const u32 instructions_per_node_;
    u64 pc_ = 0;
    guest::Mode mode_ = 0;
    u32 entries_ = 0;
    std::vector<Node> nodes_;
    FlatMap<u32> index_;
    FlatMap<BranchCounts> branches_;
    FlatMap<bool> absorbed_;
    u32 node_limit_ = 0;
    u32 inlined_returns_ = 0;
    bool follows_predictions_ = true;  // Inside an inlined callee.
    bool copies_hot_code_ = true;
    std::optional<u32> nodes_before_copying_;
    ir::SlotSet shaped_floats_;
};

}  // namespace transom::engine
