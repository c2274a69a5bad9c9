// Counts instructions by call stack, and if asked by address.
#include <algorithm>
#include <map>

#include "support/hash.h"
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
        Key key{block.module, {}};
        for (const Instruction& instruction : block.instructions) key.second.push_back(instruction.address);
        block.instructions[0].count(counters_.find_or_add(key, new_counter).second);
    }

    void write_out() const {
        std::map<const Module*, std::map<uint64_t, uint64_t>> modules;
        for (const auto* entry : counters_.entries()) {
            const auto& [module, addresses] = entry->first;
            const uint64_t runs = total(entry->second);
            for (const uint64_t address : addresses) modules[module][address - module->bias] += runs;
        }
        std::string text = "# callgrind format\nversion: 1\ncreator: transom\npositions: instr\nevents: Ir\n";
        for (const auto& [module, costs] : modules) {
            text += "\nob=" + module->path + "\nfn=???\n";
            for (const auto& [address, cost] : costs) {
                if (cost != 0) text += hex(address) + " " + std::to_string(cost) + "\n";
            }
        }
        write(text, ".addresses");
    }

private:
    using Key = std::pair<const Module*, std::vector<uint64_t>>;  // With each instruction's address.
    struct Hash {
        uint64_t operator()(const Key& key) const { return hash_numbers({key.first->number, key.second.front()}); }
    };

    DurableMap<Key, Counter, Hash> counters_;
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
        auto* const tree = new CallTree;
        tree->call(context.pc(), 0);
        keep_stores_in_order();
        context.data = tree;
    }

    void on_thread_exit(Context& context) override {
        const std::unique_ptr<CallTree> tree(static_cast<CallTree*>(std::exchange(context.data, nullptr)));
        keep_stores_in_order();
        gather(context, tree.get());
    }

    void on_signal(Context& context, int /*signal*/) override {
        settled_tree(context).call(context.pc(), context.return_address());
    }

    void on_fork(Context& /*context*/) override {
        all_ = std::make_unique<Node>();
        for (Thread* thread : Thread::all()) {
            if (thread->data) tree_of(*thread).forget_costs();
        }
    }

    void on_exit() override {
        for (const Thread* thread : Thread::all()) gather(*thread, static_cast<CallTree*>(thread->data));
        all_->add_up_costs();
        write_callgrind(*all_);
        write_folded_stacks(*all_);
        write_flame_graph(*all_);
        if (blocks_) blocks_->write_out();
    }

private:
    // A task that was killed as it started or ended has no tree.
    void gather(const Thread& thread, CallTree* tree) {
        if (!tree) return;
        tree->settle(thread.count(instructions));
        all_->merge(tree->root());
    }

    std::unique_ptr<Node> all_ = std::make_unique<Node>();
    std::optional<BlockCounts> blocks_;
};

}  // namespace

std::unique_ptr<Tool> make_profile(const Options& options) { return std::make_unique<Profile>(options); }

}  // namespace transom::tools
