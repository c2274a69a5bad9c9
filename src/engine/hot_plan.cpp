#include "engine/hot_plan.h"

#include <algorithm>

namespace transom::engine {

using Kind = guest::Flow::Kind;

namespace {

constexpr u32 max_nodes = 700;
constexpr u32 max_inlined_nodes = 40;
// A path that has run less often stays in cold code, until it is hot in its own right.
constexpr u32 least_count = 12;

u64 node_key(u64 pc, u64 return_address, u64 origin) {
    return static_cast<u32>(pc - origin) | (return_address ? (return_address - origin) << 33 | u64{1} << 32 : 0);
}

}  // namespace

HotPlan::Node* HotPlan::find(u64 pc, u64 return_address) {
    const u32* index = index_.find(node_key(pc, return_address, pc_));
    // The nodes of a callee that was not inlined after all are gone, though their keys stay.
    if (!index || *index >= nodes_.size()) return nullptr;
    Node& node = nodes_[*index];
    return node.pc == pc && node.return_address == return_address ? &node : nullptr;
}

HotPlan::Node* HotPlan::add(u64 pc, u64 return_address, u32 count) {
    index_[node_key(pc, return_address, pc_)] = nodes_.size();
    return &nodes_.emplace_back(Node{.pc = pc, .return_address = return_address, .count = count, .predecessors = 1});
}

void HotPlan::make(const ir::StateLayout& layout, u64 key) {
    pc_ = pc_of(key);
    mode_ = mode_of(key);
    nodes_.clear();
    nodes_.reserve(max_nodes + max_inlined_nodes);
    index_.clear();
    branches_.clear();
    absorbed_.clear();
    node_limit_ = max_nodes;
    reader_.start(pc_, mode_);

    std::vector<Path> paths{{CodeCache::hot_threshold, pc_}};
    while (!paths.empty()) {
        const auto hottest = std::max_element(paths.begin(), paths.end());
        const Path path = *hottest;
        paths.erase(hottest);
        ir_.start_function(layout, pc_);
        explore(path, 0, paths);
    }
}

void HotPlan::absorb_profile(u64 pc) {
    const Region* region = cache_.cold_region(key_of(pc, mode_));
    if (!region || std::exchange(absorbed_[pc], true)) return;
    u32 reached = CodeCache::hot_threshold - region->counters[0];
    for (const i32* counter = region->counters; const i32 branch : region->translation->parts().branches) {
        BranchCounts& counts = branches_[pc + branch];
        counts.reached += std::exchange(reached, *++counter);
        counts.fell_through += reached;
    }
}

bool HotPlan::explore(Path path, u64 return_address, std::vector<Path>& forks) {
    start_block(path.pc);
    for (u64 pc = path.pc;;) {
        if (Node* known = find(pc, return_address)) {
            ++known->predecessors;
            return true;
        }
        if (nodes_.size() >= node_limit_) return false;
        // Code that is hot already is joined, not copied.
        if (!return_address && pc != pc_ && cache_.is_hot(key_of(pc, mode_))) return true;
        const Step step = lift(pc);
        if (step.kind == Kind::Truncated) return false;
        absorb_profile(pc);
        Node& node = *add(pc, return_address, path.count);
        pc = step.next();
        switch (step.kind) {
            case Kind::Next: break;
            case Kind::Branch: fork(node, step, forks); return true;
            case Kind::Jump:
                if (step.is_direct) forks.push_back({path.count, step.target});
                if (!step.is_direct && return_address) ++inlined_returns_;
                return true;
            case Kind::Call:
                if (return_address) return false;
                node.inlines = step.is_direct && has_return_stack_ && try_inlining(step, path.count);
                if (node.inlines && inlined_returns_ > 1) forks.push_back({0, pc});
                if (has_return_stack_) forks.push_back({path.count, pc});
                return true;
            case Kind::Return: ++inlined_returns_; return true;
            default: return false;
        }
    }
}

void HotPlan::fork(Node& node, const Step& step, std::vector<Path>& forks) {
    u32 reached = node.count;
    node.taken = 0.5F;
    if (const BranchCounts* counts = branches_.find(step.pc); counts && counts->reached > 0) {
        reached = counts->reached;
        node.taken = 1 - std::min(1.0F, static_cast<float>(counts->fell_through) / static_cast<float>(reached));
    } else if (has_profile_) {
        reached = 0;
    }
    for (const auto& [pc, share] : {std::pair(step.next(), 1 - node.taken), std::pair(step.target, node.taken)}) {
        const auto count = has_profile_ ? static_cast<u32>(static_cast<float>(reached) * share) : reached - 1;
        const bool is_wanted = count >= least_count || find(pc, node.return_address);
        if (is_wanted && is_in_reach(pc)) forks.push_back({count, pc});
    }
}

// A callee is inlined if the paths that it usually takes are short and make no calls.
bool HotPlan::try_inlining(const Step& call, u32 count) {
    const u32 before = nodes_.size();
    node_limit_ = before + max_inlined_nodes;
    inlined_returns_ = 0;
    bool fits = true;
    for (std::vector<Path> paths{{count, call.target}}; fits && !paths.empty();) {
        const Path path = paths.back();
        paths.pop_back();
        fits = explore(path, call.next(), paths);
    }
    node_limit_ = max_nodes;
    if (!fits || inlined_returns_ == 0) nodes_.resize(before);
    return nodes_.size() > before;
}

}  // namespace transom::engine
