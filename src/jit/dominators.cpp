// The iterative method of Cooper, Harvey and Kennedy.
#include "jit/dominators.h"

#include <algorithm>
#include <utility>

namespace transom::jit {

Dominators::Dominators(const Body& body) : rank_(body.blocks.size(), unreached) {
    find_order(body);
    find_parents(body);
    for (u32 rank = tree_.size(); --rank > 0;) tree_[tree_[rank].parent].size += tree_[rank].size;
    std::vector<u32> numbered(tree_.size(), 1);
    for (u32 rank = 1; rank < tree_.size(); ++rank) {
        Node& node = tree_[rank];
        node.first = tree_[node.parent].first + numbered[node.parent];
        numbered[node.parent] += node.size;
    }
}

void Dominators::find_order(const Body& body) {
    struct Visit {
        BlockId block;
        u32 successors_seen = 0;
    };
    std::vector<Visit> path;
    path.reserve(body.order.size());
    order_.reserve(body.order.size());
    path.push_back({0});
    for (rank_[0] = 0; !path.empty();) {
        Visit& visit = path.back();
        const auto successors = body.blocks[visit.block].successors();
        if (visit.successors_seen == successors.size()) {
            order_.push_back(visit.block);
            path.pop_back();
        } else if (const BlockId next = successors[visit.successors_seen++]; !is_reachable(next)) {
            rank_[next] = 0;
            path.push_back({next});
        }
    }
    std::ranges::reverse(order_);
    for (u32 rank = 0; rank < order_.size(); ++rank) rank_[order_[rank]] = rank;
}

void Dominators::find_parents(const Body& body) {
    std::vector<std::pair<u32, u32>> arrivals;
    arrivals.reserve(2 * order_.size());
    for (u32 rank = 0; rank < order_.size(); ++rank) {
        for (const BlockId to : body.blocks[order_[rank]].successors()) arrivals.emplace_back(rank_[to], rank);
    }
    std::ranges::sort(arrivals);
    tree_.resize(order_.size());
    tree_[0].parent = 0;
    // What one block's arrivals have climbed through is not climbed again, or many ways into it would be quadratic.
    std::vector<u32> climbed(order_.size());
    u32 visit = 0;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (auto arrival = arrivals.begin(); arrival != arrivals.end();) {
            const u32 rank = arrival->first;
            u32 common = arrival->second;
            for (++visit; arrival != arrivals.end() && arrival->first == rank; ++arrival) {
                if (tree_[arrival->second].parent == unreached) continue;
                for (u32 other = arrival->second; other != common && climbed[other] != visit;) {
                    u32& later = other > common ? other : common;
                    climbed[later] = visit;
                    later = tree_[later].parent;
                }
            }
            has_changed |= std::exchange(tree_[rank].parent, common) != common;
        }
    }
}

}  // namespace transom::jit
