// Disjoint address ranges with a word of value each, in a red-black tree. Nodes take 32 bytes: they live in one pool,
// link by index, keep their colour in a link and have no parent link, so updates carry their path along instead.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "support/durable.h"
#include "support/types.h"

namespace transom::memory {

class RangeMap {
public:
    using Value = u64;
    static constexpr Value absent = 0;
    static constexpr u64 no_end = ~u64{0};

    struct Range {
        u64 start = 0;
        u64 end = 0;
        Value value = absent;
        bool operator==(const Range&) const = default;
    };

    // Equal neighbours merge.
    void set(u64 start, u64 end, Value value);
    void unset(u64 start, u64 end) { set(start, end, absent); }

    Value get(u64 address) const { return find(address).value; }
    // The whole range or gap that holds `address`. Even lookups write the cache, so threads need a lock.
    Range find(u64 address) const {
        if (address - last_hit_.start >= last_hit_.end - last_hit_.start) last_hit_ = search(address);
        return last_hit_;
    }
    // The lowest address from `low` on with `size` free bytes that end at or below `high`.
    std::optional<u64> first_gap(u64 low, u64 high, u64 size) const;

    // Call if a task was killed in set(): finishes that call. The nodes that have a value hold all other ranges at any
    // moment, so the tree is built anew from them.
    void repair();

    // Another process can list the ranges, if it has this address and a way to read this one's memory.
    using Reader = std::function<bool(u64 address, void* into, size_t size)>;
    u64 address_for_others() const { return reinterpret_cast<u64>(&nodes_); }
    static std::optional<std::vector<Range>> ranges_of_other(u64 address, const Reader& read);

    size_t size() const { return size_; }
    size_t bytes_used() const { return nodes_.capacity() * sizeof(Node); }
    // Whether the tree keeps the red-black rules.
    bool is_balanced() const { return !is_red(root()) && black_height(root()) >= 0; }

private:
    using Index = u32;
    enum Side : unsigned { Left, Right };

    struct Node {
        Range range;
        std::array<u32, 2> links{};  // Twice the child's index. The left link's lowest bit is set if this node is red.
    };
    static_assert(sizeof(Node) == 32);

    // Node 0 is black, stands for every missing child, and holds the root as its left child.
    static constexpr Index none = 0;

    // The steps from node 0 down to some place in the tree.
    struct Path {
        struct Step {
            Index node;
            Side side;
        };
        std::array<Step, 66> steps;
        unsigned length = 0;

        void push(Index node, Side side) { steps[length++] = {node, side}; }
        // 1 is the step from the place's parent, 2 the step from its grandparent.
        Step& above(unsigned generations) { return steps[length - generations]; }
    };

    static Side opposite(Side side) { return side == Left ? Right : Left; }
    Index root() const { return child(none, Left); }
    Index child(Index node, Side side) const { return nodes_[node].links[side] >> 1; }
    bool is_red(Index node) const { return (nodes_[node].links[Left] & 1) != 0; }
    void attach(Path::Step place, Index node);
    void paint(Index node, bool red);
    Index rotate(Path::Step place, Side down);

    Range search(u64 address) const;
    Index walk_to(u64 start, Path& path) const;
    Index first_reaching(u64 address) const;
    void overwrite(Index node, const Range& range);
    void insert(const Range& range);
    void link(Index node);
    void free(Index node);
    void erase(u64 start);
    void restore_black_height(Path& path);
    int black_height(Index node) const;

    DurableArray<Node> nodes_{1};
    Index free_list_ = none;
    u32 size_ = 0;
    Range being_set_;  // Empty between calls.
    mutable Range last_hit_;
};

}  // namespace transom::memory
