#include "memory/range_map.h"

#include <algorithm>

namespace transom::memory {

void RangeMap::set(u64 start, u64 end, Value value) {
    if (start >= end) return;
    last_hit_ = {};
    being_set_ = {start, 0, value};
    keep_stores_in_order();
    being_set_.end = end;
    keep_stores_in_order();
    Index reused = none;
    for (u64 from = start;;) {
        const Index node = first_reaching(from);
        const Range old = nodes_[node].range;
        if (node == none || old.start > end) break;
        if (old.value == value) {
            being_set_.start = start = std::min(start, old.start);
            being_set_.end = end = std::max(end, old.end);
            keep_stores_in_order();
        }
        if (old.start < start) {
            if (old.end > end) insert({end, old.end, old.value});
            keep_stores_in_order();
            nodes_[node].range.end = start;
        } else if (old.end > end) {
            nodes_[node].range.start = end;
        } else if (reused == none && value != absent) {
            reused = node;
        } else {
            erase(old.start);
        }
        if (old.end > end || old.end == no_end) break;
        from = old.end + 1;
    }
    if (reused != none) {
        overwrite(reused, {start, end, value});
    } else if (value != absent) {
        insert({start, end, value});
    }
    keep_stores_in_order();
    being_set_.end = 0;
    keep_stores_in_order();
}

// The owner does not wait for us, so a range that it is changing just now may appear twice.
std::optional<std::vector<RangeMap::Range>> RangeMap::ranges_of_other(u64 address, const Reader& read) {
    std::vector<Node> nodes;
    if (!DurableArray<Node>::copy_from_other(address, read, nodes)) return std::nullopt;
    std::ranges::sort(nodes, {}, [](const Node& node) { return node.range.start; });
    std::vector<Range> ranges;
    for (const Node& node : nodes) {
        Range range = node.range;
        if (!ranges.empty()) range.start = std::max(range.start, ranges.back().end);
        if (range.value != absent && range.start < range.end) ranges.push_back(range);
    }
    return ranges;
}

void RangeMap::repair() {
    last_hit_ = {};
    attach({none, Left}, none);
    free_list_ = none;
    size_ = 0;
    for (Index node = 1; node < nodes_.size(); ++node) {
        Range& range = nodes_[node].range;
        // Only the call that was cut short can have left two nodes with the same range, or one within another.
        const Range met = nodes_[first_reaching(range.start + 1)].range;
        const bool overlaps = range.value != absent && met.value != absent && met.start < range.end;
        if (range.value == absent || (overlaps && met.start <= range.start && met.end >= range.end)) {
            free(node);
            continue;
        }
        if (overlaps) range.end = met.start;
        link(node);
    }
    set(being_set_.start, being_set_.end, being_set_.value);
}

// A node with half of a range has no value.
void RangeMap::overwrite(Index node, const Range& range) {
    Range& own = nodes_[node].range;
    own.value = absent;
    keep_stores_in_order();
    own.start = range.start;
    own.end = range.end;
    keep_stores_in_order();
    own.value = range.value;
    keep_stores_in_order();
}

std::optional<u64> RangeMap::first_gap(u64 low, u64 high, u64 size) const {
    while (low < high && high - low >= size) {
        const Range range = find(low);
        if (range.value == absent && range.end - low >= size) return low;
        low = range.end;
    }
    return std::nullopt;
}

RangeMap::Range RangeMap::search(u64 address) const {
    // The side taken is as good as random, so it selects data instead of steering a branch.
    std::array<Index, 2> last_turn{none, none};
    for (Index node = root(); node != none;) {
        const Range& range = nodes_[node].range;
        if (address - range.start < range.end - range.start) return range;
        for (const Side side : {Left, Right}) __builtin_prefetch(&nodes_[child(node, side)]);
        const Side side = static_cast<Side>(address >= range.start);
        last_turn[side] = node;
        node = child(node, side);
    }
    return {nodes_[last_turn[Right]].range.end, last_turn[Left] == none ? no_end : nodes_[last_turn[Left]].range.start};
}

// The first range that ends at or after `address`.
RangeMap::Index RangeMap::first_reaching(u64 address) const {
    std::array<Index, 2> last_turn{none, none};
    for (Index node = root(); node != none;) {
        const Side side = static_cast<Side>(nodes_[node].range.end < address);
        last_turn[side] = node;
        node = child(node, side);
    }
    return last_turn[Left];
}

// The node whose range begins at `start`, or none; `path` leads to its place either way.
RangeMap::Index RangeMap::walk_to(u64 start, Path& path) const {
    path.push(none, Left);
    Index node = root();
    while (node != none && nodes_[node].range.start != start) {
        const Side side = static_cast<Side>(nodes_[node].range.start < start);
        path.push(node, side);
        node = child(node, side);
    }
    return node;
}

void RangeMap::attach(Path::Step place, Index node) {
    u32& link = nodes_[place.node].links[place.side];
    link = node << 1 | (link & 1);
}

void RangeMap::paint(Index node, bool red) {
    u32& link = nodes_[node].links[Left];
    link = (link & ~1U) | static_cast<u32>(red);
}

// Moves the node at `place` down to one side, and returns the child that takes its place.
RangeMap::Index RangeMap::rotate(Path::Step place, Side down) {
    const Index sinking = child(place.node, place.side);
    const Index rising = child(sinking, opposite(down));
    attach({sinking, opposite(down)}, child(rising, down));
    attach({rising, down}, sinking);
    attach(place, rising);
    return rising;
}

void RangeMap::insert(const Range& range) {
    Index node = free_list_;
    if (node != none) {
        free_list_ = child(node, Right);
    } else {
        node = nodes_.size();
        nodes_.push_back({});
    }
    overwrite(node, range);
    link(node);
}

void RangeMap::link(Index node) {
    nodes_[node].links = {};
    paint(node, true);
    size_++;

    Path path;
    walk_to(nodes_[node].range.start, path);
    attach(path.above(1), node);
    while (is_red(path.above(1).node)) {
        const auto [parent, side] = path.above(1);
        const auto [grandparent, parent_side] = path.above(2);
        const Index uncle = child(grandparent, opposite(parent_side));
        paint(grandparent, true);
        if (!is_red(uncle)) {
            if (side != parent_side) rotate(path.above(2), parent_side);
            paint(rotate(path.above(3), opposite(parent_side)), false);
            break;
        }
        paint(parent, false);
        paint(uncle, false);
        path.length -= 2;
    }
    paint(root(), false);
}

// Nodes before the erased range keep their indices.
void RangeMap::erase(u64 start) {
    Path path;
    Index node = walk_to(start, path);
    if (child(node, Left) != none && child(node, Right) != none) {
        const Index emptied = node;
        path.push(node, Right);
        for (node = child(node, Right); child(node, Left) != none; node = child(node, Left)) path.push(node, Left);
        overwrite(emptied, nodes_[node].range);
    }
    const Index heir = child(node, Left) | child(node, Right);
    attach(path.above(1), heir);
    if (heir != none) {
        paint(heir, false);
    } else if (!is_red(node)) {
        restore_black_height(path);
    }
    free(node);
    size_--;
}

void RangeMap::free(Index node) {
    nodes_[node].range.value = absent;
    keep_stores_in_order();
    attach({node, Right}, free_list_);
    free_list_ = node;
}

// The subtree at the end of `path` is one black node short.
void RangeMap::restore_black_height(Path& path) {
    for (; path.length > 1; path.length--) {
        const auto [parent, near] = path.above(1);
        const Side far = opposite(near);
        if (is_red(child(parent, far))) {
            const Index risen = rotate(path.above(2), near);
            paint(risen, false);
            paint(parent, true);
            path.above(1).node = risen;
            path.push(parent, near);
        }
        const Index sibling = child(parent, far);
        const bool parent_was_red = is_red(parent);
        paint(parent, false);
        if (is_red(child(sibling, near)) || is_red(child(sibling, far))) {
            if (!is_red(child(sibling, far))) rotate({parent, far}, far);
            const Index risen = rotate(path.above(2), near);
            paint(risen, parent_was_red);
            paint(child(risen, far), false);
            return;
        }
        paint(sibling, true);
        if (parent_was_red) return;
    }
}

// Negative if the subtree breaks a rule.
int RangeMap::black_height(Index node) const {
    if (node == none) return 0;
    const Index left = child(node, Left);
    const Index right = child(node, Right);
    const int height = black_height(left);
    if (height < 0 || height != black_height(right) || (is_red(node) && (is_red(left) || is_red(right)))) return -1;
    return is_red(node) ? height : height + 1;
}

}  // namespace transom::memory
