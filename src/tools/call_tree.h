// A thread's calls, and the instructions that it has run in each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

namespace transom::tools {

// Deeper calls are counted as part of their caller, or each line of the folded stacks would grow with the recursion.
constexpr unsigned max_depth = 256;

// A function, as reached by one chain of calls.
struct Node {
    Node* parent = nullptr;
    uint64_t function = 0;
    unsigned depth = 0;
    uint64_t calls = 0;
    uint64_t own_cost = 0;
    uint64_t whole_cost = 0;  // With its callees'; see add_up_costs.
    std::map<uint64_t, Node*> callees;
};

class CallTree {
public:
    CallTree() { frames_.push_back({&nodes_.emplace_back(), 0}); }

    // Parents come before their children.
    std::deque<Node>& nodes() { return nodes_; }

    Node* callee_of(Node* caller, uint64_t function) {
        if (caller->depth == max_depth) return caller;
        Node*& callee = caller->callees[function];
        if (!callee) callee = &nodes_.emplace_back(Node{caller, function, caller->depth + 1});
        return callee;
    }

    void settle(uint64_t now) { frames_.back().node->own_cost += now - std::exchange(settled_, now); }

    void call(uint64_t function, uint64_t return_address) {
        frames_.push_back({callee_of(frames_.back().node, function), return_address});
        ++frames_.back().node->calls;
    }

    // Any frames on top of the one that returns were left by longjmp or an exception.
    void return_to(uint64_t address) {
        const auto frame = std::ranges::find(frames_.rbegin(), frames_.rend() - 1, address, &Frame::return_address);
        if (frame != frames_.rend() - 1) frames_.erase(frame.base() - 1, frames_.end());
    }

    bool is_in(uint64_t function) const { return frames_.back().node->function == function; }

    // A function that is jumped to, as by a tail call or from a PLT stub, takes the place of the one that jumped.
    void jump_to(uint64_t function) {
        Node*& node = frames_.back().node;
        if (node->depth == max_depth || !node->parent) return;
        node = callee_of(node->parent, function);
        ++node->calls;
    }

    void add_up_costs() {
        for (auto node = nodes_.rbegin(); node->parent; ++node) {
            node->whole_cost += node->own_cost;
            node->parent->whole_cost += node->whole_cost;
        }
    }

    void forget_costs() {
        settled_ = 0;
        for (Node& node : nodes_) node.calls = node.own_cost = 0;
    }

private:
    struct Frame {
        Node* node;
        uint64_t return_address;
    };

    std::deque<Node> nodes_;
    std::vector<Frame> frames_;
    uint64_t settled_ = 0;
};

}  // namespace transom::tools
