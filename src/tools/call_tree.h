// A thread's calls, and the instructions that it has run in each. It stays usable if the thread is killed at any point.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/durable_map.h"

namespace transom::tools {

// Deeper calls are counted as part of their caller, or each line of the folded stacks would grow with the recursion.
constexpr unsigned max_depth = 256;

// A function, as reached by one chain of calls.
class Node {
public:
    Node() = default;
    Node(Node& caller, uint64_t address) : parent(&caller), function(address), depth(caller.depth + 1) {}

    Node& callee(uint64_t address) {
        if (depth == max_depth) return *this;
        return callees_.find_or_add(address, [&] { return Node(*this, address); }).second;
    }

    // By address.
    std::vector<Node*> callees() const {
        std::vector<Node*> nodes;
        for (auto* entry : callees_.entries()) nodes.push_back(&entry->second);
        return nodes;
    }

    void merge(const Node& other) {
        calls += other.calls;
        own_cost += other.own_cost;
        for (const Node* each : other.callees()) callee(each->function).merge(*each);
    }

    uint64_t add_up_costs() {
        whole_cost = own_cost;
        for (Node* each : callees()) whole_cost += each->add_up_costs();
        return whole_cost;
    }

    void forget_costs() {
        calls = own_cost = 0;
        for (Node* each : callees()) each->forget_costs();
    }

    Node* const parent = nullptr;
    const uint64_t function = 0;
    const unsigned depth = 0;
    uint64_t calls = 0;
    uint64_t own_cost = 0;
    uint64_t whole_cost = 0;  // With its callees'; see add_up_costs.

private:
    DurableMap<uint64_t, Node> callees_;
};

class CallTree {
public:
    CallTree() { frames_.push_back({&root_, 0}); }

    const Node& root() const { return root_; }

    void settle(uint64_t now) { frames_.back().node->own_cost += now - std::exchange(settled_, now); }

    void call(uint64_t function, uint64_t return_address) {
        frames_.push_back({&frames_.back().node->callee(function), return_address});
        ++frames_.back().node->calls;
    }

    // Any frames on top of the one that returns were left by longjmp or an exception.
    void return_to(uint64_t address) {
        for (const Frame* frame = &frames_.back(); frame != frames_.begin(); --frame) {
            if (frame->return_address == address) return frames_.erase_from(frame);
        }
    }

    bool is_in(uint64_t function) const { return frames_.back().node->function == function; }

    // A function that is jumped to, as by a tail call or from a PLT stub, takes the place of the one that jumped.
    void jump_to(uint64_t function) {
        Node*& node = frames_.back().node;
        if (node->depth == max_depth || !node->parent) return;
        node = &node->parent->callee(function);
        ++node->calls;
    }

    void forget_costs() {
        settled_ = 0;
        root_.forget_costs();
    }

private:
    struct Frame {
        Node* node;
        uint64_t return_address;
    };

    Node root_;
    DurableArray<Frame> frames_;
    uint64_t settled_ = 0;
};

}  // namespace transom::tools
