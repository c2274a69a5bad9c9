#include "memory/gap_tree.h"

#include <algorithm>

#include "support/hash.h"

namespace transom::memory {

GapTree::Tree GapTree::leaf(u64 start, u64 end) { return start < end ? Tree(new Node{start, end}) : nullptr; }

GapTree::Tree GapTree::refreshed(Tree tree) {
    const auto largest_in = [](const Tree& part) { return part ? part->largest : 0; };
    tree->largest = std::max({tree->end - tree->start, largest_in(tree->lower), largest_in(tree->higher)});
    return tree;
}

GapTree::Tree GapTree::join(Tree lower, Tree higher) {
    if (!lower) return higher;
    if (!higher) return lower;
    if (hash_numbers({lower->start}) > hash_numbers({higher->start})) {
        lower->higher = join(std::move(lower->higher), std::move(higher));
        return refreshed(std::move(lower));
    }
    higher->lower = join(std::move(lower), std::move(higher->lower));
    return refreshed(std::move(higher));
}

template <typename Predicate>
GapTree::Tree GapTree::cut_off(Tree& tree, Predicate is_higher) {
    if (!tree) return nullptr;
    if (!is_higher(*tree)) {
        Tree higher = cut_off(tree->higher, is_higher);
        tree = refreshed(std::move(tree));
        return higher;
    }
    Tree higher = std::move(tree);
    tree = std::move(higher->lower);
    higher->lower = cut_off(tree, is_higher);
    return refreshed(std::move(higher));
}

GapTree::Tree GapTree::open_at(Range& range) {
    Tree higher = cut_off(root_, [&](const Node& gap) { return gap.start > range.end; });
    const Tree met = cut_off(root_, [&](const Node& gap) { return gap.end >= range.start; });
    for (const Node* gap = met.get(); gap; gap = gap->lower.get()) range.start = std::min(range.start, gap->start);
    for (const Node* gap = met.get(); gap; gap = gap->higher.get()) range.end = std::max(range.end, gap->end);
    return higher;
}

void GapTree::release(u64 start, u64 end) {
    Range whole{start, end};
    Tree higher = open_at(whole);
    root_ = join(join(std::move(root_), leaf(whole.start, whole.end)), std::move(higher));
}

void GapTree::occupy(u64 start, u64 end) {
    if (start >= end) return;
    Range whole{start, end};
    Tree higher = open_at(whole);
    root_ = join(join(std::move(root_), leaf(whole.start, start)), join(leaf(end, whole.end), std::move(higher)));
}

std::optional<u64> GapTree::fit(const Tree& tree, u64 low, u64 high, u64 size) {
    if (!tree || tree->largest < size) return std::nullopt;
    if (const auto above = tree->end < high ? fit(tree->higher, low, high, size) : std::nullopt) return above;
    const u64 end = std::min(tree->end, high);
    if (end >= std::max(tree->start, low) + size) return end;
    return tree->start > low ? fit(tree->lower, low, high, size) : std::nullopt;
}

}  // namespace transom::memory
