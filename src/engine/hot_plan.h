// Decides what a hot region covers, by following the paths that cold code has counted.
#pragma once

#include "engine/code_cache.h"
#include "engine/region_lifter.h"

namespace transom::engine {

class HotPlan : RegionLifter {
public:
    // One guest instruction, either in the region's own function or in a callee that is inlined at one place.
    struct Node {
        u64 pc = 0;
        u64 return_address = 0;  // Of the inlined call, or 0.
        u32 count = 0;           // Roughly how often it has run.
        u32 predecessors = 0;
        float taken = 0;  // For a branch, the probability.
        bool inlines = false;
        // For the lifter.
        bool is_lifted = false;
        std::optional<u32> target;
    };

    // The builder and the reader are scratch. With no profile, every path counts as hot.
    HotPlan(ir::Builder& builder, CodeReader& reader, CodeCache& cache, bool has_return_stack, bool has_profile)
        : RegionLifter(builder, reader, has_return_stack), cache_(cache), has_profile_(has_profile) {}

    void make(const ir::StateLayout& layout, u64 key);
    Node* find(u64 pc, u64 return_address);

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

    Node* add(u64 pc, u64 return_address, u32 count);
    void absorb_profile(u64 pc);
    // Lifts straight on until the path forks or ends; gives false if that is no code to inline.
    bool explore(Path path, u64 return_address, std::vector<Path>& forks);
    void fork(Node& node, const Step& step, std::vector<Path>& forks);
    bool try_inlining(const Step& call, u32 count);

    CodeCache& cache_;
    const bool has_profile_;
    u64 pc_ = 0;
    guest::Mode mode_ = 0;
    std::vector<Node> nodes_;
    FlatMap<u32> index_;
    FlatMap<BranchCounts> branches_;
    FlatMap<bool> absorbed_;
    u32 node_limit_ = 0;
    u32 inlined_returns_ = 0;
};

}  // namespace transom::engine
