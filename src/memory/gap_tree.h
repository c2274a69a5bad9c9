// Free address ranges, in which the highest one of a given size is found in logarithmic time. It is a treap, ordered
// by address, in which each node knows the largest gap in its subtree.
#pragma once

#include <memory>
#include <optional>

#include "support/types.h"

namespace transom::memory {

class GapTree {
public:
    // Either may cover addresses that are in that state already.
    void release(u64 start, u64 end);
    void occupy(u64 start, u64 end);

    // The end of the highest free range of this size between `low` and `high`.
    std::optional<u64> highest_fit(u64 low, u64 high, u64 size) const { return fit(root_, low, high, size); }

private:
    struct Node;
    using Tree = std::unique_ptr<Node>;
    struct Node {
        u64 start;
        u64 end;
        u64 largest = end - start;
        Tree lower;
        Tree higher;
    };
    struct Range {
        u64 start;
        u64 end;
    };

    static Tree leaf(u64 start, u64 end);
    static Tree refreshed(Tree tree);
    static Tree join(Tree lower, Tree higher);
    // Cuts off the gaps from the first one that `is_higher` holds for.
    template <typename Predicate>
    static Tree cut_off(Tree& tree, Predicate is_higher);
    static std::optional<u64> fit(const Tree& tree, u64 low, u64 high, u64 size);
    // Removes the gaps that overlap or touch the range, widens it to hold them, and cuts off the gaps above.
    Tree open_at(Range& range);

    Tree root_;
};

}  // namespace transom::memory
