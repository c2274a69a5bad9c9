// Counts instructions by call stack, and if asked by address.
#include <algorithm>
#include <map>

#include "tools/built_in.h"
#include "tools/profile_formats.h"

namespace transom::tools {
namespace {

using namespace tool;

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

// How often each block has run, for transom-lines.
class BlockCounts {
public:
    void add(Block& block) {
        if (!block.module) return;
        std::vector<uint64_t> addresses;
        for (const Instruction& instruction : block.instructions) addresses.push_back(instruction.address);
        const auto [entry, is_new] = counters_[block.module].try_emplace(std::move(addresses));
        if (is_new) entry->second = new_counter();
        block.instructions[0].count(entry->second);
    }

    void write_out() const {
        std::string text = "# callgrind format\nversion: 1\ncreator: transom\npositions: instr\nevents: Ir\n";
        for (const auto& [module, blocks] : counters_) {
            std::map<uint64_t, uint64_t> costs;
            for (const auto& [addresses, counter] : blocks) {
                const uint64_t runs = total(counter);
                for (const uint64_t address : addresses) costs[address - module->bias] += runs;
            }
            text += "\nob=" + module->path + "\nfn=???\n";
            for (const auto& [address, cost] : costs) {
                if (cost != 0) text += hex(address) + " " + std::to_string(cost) + "\n";
            }
        }
        write(text, ".addresses");
    }

private:
    std::map<const Module*, std::map<std::vector<uint64_t>, Counter>> counters_;
};

class Profile final : public Tool {
public:
    explicit Profile(const Options& options) {
        instructions = new_counter();
        if (std::ranges::count(options, "lines")) blocks_.emplace();
    }

    std::string default_output() const override { return "transom.callgrind"; }

    void on_block(Block& block) override {
        const std::optional<Symbol> symbol = block.module ? block.module->symbol_at(block.address) : std::nullopt;
        if (symbol && symbol->address == block.address) block.instructions[0].before<note_entry>(block.address);
        for (Instruction& instruction : block.instructions) instruction.count(instructions);
        if (blocks_) blocks_->add(block);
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
        all_->add_up_costs();
        write_callgrind(*all_);
        write_folded_stacks(*all_);
        write_flame_graph(*all_);
        if (blocks_) blocks_->write_out();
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
    std::optional<BlockCounts> blocks_;
    bool has_ended_ = false;  // If on_fork follows, an exec has failed and the other threads go on.
};

}  // namespace

std::unique_ptr<Tool> make_profile(const Options& options) { return std::make_unique<Profile>(options); }

}  // namespace transom::tools
