// Which blocks control can reach, and which lie on every path to which.
#pragma once

#include "jit/body.h"

namespace transom::jit {

class Dominators {
public:
    explicit Dominators(const Body& body);

    // The reachable blocks, each after all that dominate it.
    const std::vector<BlockId>& order() const { return order_; }
    bool is_reachable(BlockId block) const { return rank_[block] != unreached; }
    // For reachable blocks. Each dominates itself.
    bool dominates(BlockId above, BlockId below) const {
        const Node& node = tree_[rank_[above]];
        return tree_[rank_[below]].first - node.first < node.size;
    }

private:
    static constexpr u32 unreached = ~u32{0};
    struct Node {
        u32 parent = unreached;
        u32 first = 0;  // A subtree's nodes are numbered from its root's on.
        u32 size = 1;
    };

    void find_order(const Body& body);
    void find_parents(const Body& body);

    std::vector<BlockId> order_;
    std::vector<u32> rank_;  // Each block's place in the order, by which the tree goes.
    std::vector<Node> tree_;
};

}  // namespace transom::jit
