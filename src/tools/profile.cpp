// Counts instructions by call stack. Writes a call graph in callgrind's format, and beside it folded stacks.
#include <algorithm>
#include <deque>
#include <map>

#include "tools/built_in.h"

namespace transom::tools {
namespace {

using namespace tool;

// Deeper calls are counted as part of their caller, or each line of the folded stacks would grow with the recursion.
constexpr unsigned max_depth = 256;

// A function, as reached by one chain of calls.
struct Node {
    Node* parent = nullptr;
    uint64_t function = 0;
    unsigned depth = 0;
    uint64_t calls = 0;
    uint64_t own_cost = 0;
    uint64_t whole_cost = 0;  // With its callees'; set for the report.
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

Counter instructions;

CallTree& tree_of(Thread& thread) { return *static_cast<CallTree*>(thread.data); }

CallTree& settled_tree(Thread& thread) {
    tree_of(thread).settle(thread.count(instructions));
    return tree_of(thread);
}

void note_call(Thread& thread, uint64_t function, uint64_t return_address) {
    settled_tree(thread).call(function, return_address);
}

void note_return(Thread& thread, uint64_t address) { settled_tree(thread).return_to(address); }

void note_entry(Thread& thread, uint64_t function) {
    if (!tree_of(thread).is_in(function)) settled_tree(thread).jump_to(function);
}

std::string callgrind_text(std::deque<Node>& nodes) {
    struct Calls {
        uint64_t count = 0;
        uint64_t cost = 0;
    };
    struct Function {
        uint64_t own_cost = 0;
        std::map<uint64_t, Calls> callees;
    };
    std::map<uint64_t, Function> functions;
    for (auto node = nodes.rbegin(); node->parent; ++node) {
        node->whole_cost += node->own_cost;
        node->parent->whole_cost += node->whole_cost;
        if (node->whole_cost == 0) continue;
        functions[node->function].own_cost += node->own_cost;
        if (!node->parent->parent) continue;
        Calls& calls = functions[node->parent->function].callees[node->function];
        calls.count += node->calls;
        calls.cost += node->whole_cost;
    }

    const auto name = [](std::string_view prefix, uint64_t function) {
        const Module* const module = module_at(function);
        // A name that starts with a parenthesis would be read as a reference to another.
        std::string text = function_name(function);
        if (text.starts_with('(')) text.insert(0, "_");
        const std::string start(prefix);
        return start + "ob=" + (module ? module->path : "???") + "\n" + start + "fn=" + text + "\n";
    };
    std::string text = "# callgrind format\nversion: 1\ncreator: transom\npositions: line\nevents: Ir\nsummary: " +
                       std::to_string(nodes.front().whole_cost) + "\n\nfl=???\n";
    for (const auto& [address, function] : functions) {
        text += name("", address) + "0 " + std::to_string(function.own_cost) + "\n";
        for (const auto& [callee, calls] : function.callees) {
            // A call that began before a fork still has a cost in the child.
            text += name("c", callee) + "calls=" + std::to_string(std::max<uint64_t>(calls.count, 1)) + " 0\n0 " +
                    std::to_string(calls.cost) + "\n";
        }
        text += "\n";
    }
    return text;
}

void write_folded(const Node& node, std::string stack, std::string& text) {
    constexpr size_t batch_size = 1 << 20;
    if (node.parent) {
        std::string name = function_name(node.function);
        std::ranges::replace(name, ';', ':');
        stack.append(stack.empty() ? "" : ";").append(name);
    }
    if (node.own_cost) text.append(stack).append(" ").append(std::to_string(node.own_cost)).append("\n");
    if (text.size() > batch_size) write(std::exchange(text, {}), ".folded");
    for (const auto& [function, callee] : node.callees) write_folded(*callee, stack, text);
}

class Profile final : public Tool {
public:
    Profile() { instructions = new_counter(); }

    std::string default_output() const override { return "transom.callgrind"; }

    void on_block(Block& block) override {
        const std::optional<Symbol> symbol = block.module ? block.module->symbol_at(block.address) : std::nullopt;
        if (symbol && symbol->address == block.address) block.instructions[0].before<note_entry>(block.address);
        for (Instruction& instruction : block.instructions) instruction.count(instructions);
        Instruction& last = block.instructions.back();
        if (last.kind == Instruction::Kind::Call) last.after<note_call>(target(), block.address + block.size);
        if (last.kind == Instruction::Kind::Return) last.after<note_return>(target());
    }

    void on_thread_start(Context& context) override {
        context.data = &running_.try_emplace(&context).first->second;
        tree_of(context).call(context.pc(), 0);
    }

    void on_thread_exit(Context& context) override {
        gather(context);
        running_.erase(&context);
    }

    void on_signal(Context& context, int /*signal*/) override {
        settled_tree(context).call(context.pc(), context.return_address());
    }

    void on_fork(Context& context) override {
        all_ = std::make_unique<CallTree>();
        std::erase_if(running_, [&](const auto& entry) { return !has_ended_ && entry.first != &context; });
        for (auto& [thread, tree] : running_) tree.forget_costs();
        has_ended_ = false;
    }

    void on_exit() override {
        has_ended_ = true;
        for (auto& [thread, tree] : running_) gather(*thread);
        write(callgrind_text(all_->nodes()));
        std::string text;
        write_folded(all_->nodes().front(), "", text);
        write(text, ".folded");
    }

private:
    void gather(Thread& thread) { merge(settled_tree(thread).nodes().front(), all_->nodes().front()); }

    void merge(const Node& from, Node& into) {
        into.calls += from.calls;
        into.own_cost += from.own_cost;
        for (const auto& [function, callee] : from.callees) merge(*callee, *all_->callee_of(&into, function));
    }

    std::map<Thread*, CallTree> running_;
    std::unique_ptr<CallTree> all_ = std::make_unique<CallTree>();
    bool has_ended_ = false;  // If on_fork follows, an exec has failed and the other threads go on.
};

}  // namespace

std::unique_ptr<Tool> make_profile(const Options& /*options*/) { return std::make_unique<Profile>(); }

}  // namespace transom::tools
