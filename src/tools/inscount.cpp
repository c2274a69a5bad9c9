// Counts the instructions that complete: in all, and if asked by function and by mnemonic.
#include <algorithm>
#include <map>

#include "support/durable_map.h"
#include "tools/built_in.h"

namespace transom::tools {
namespace {

using namespace tool;

std::string function_of(const Block& block) {
    if (!block.module) return "(generated code)";
    const std::optional<Symbol> symbol = block.module->symbol_at(block.address);
    return (symbol ? symbol->demangled_name() : "(no symbol)") + " in " + block.module->path;
}

class Breakdown {
public:
    Counter counter_for(const std::string& name) { return counters_.find_or_add(name, new_counter).second; }

    std::string report(std::string_view heading) const {
        std::multimap<uint64_t, std::string_view, std::greater<>> rows;
        for (const auto* entry : counters_.entries()) rows.emplace(total(entry->second), entry->first);
        rows.erase(0);
        std::string text = "\nby " + std::string(heading) + ":\n";
        for (const auto& [count, name] : rows) {
            const std::string number = std::to_string(count);
            text.append(std::max<size_t>(number.size(), 14) - number.size(), ' ');
            text.append(number).append("  ").append(name).append("\n");
        }
        return text;
    }

private:
    DurableMap<std::string, Counter> counters_;
};

class InstructionCount final : public Tool {
public:
    explicit InstructionCount(const Options& options) {
        if (std::ranges::count(options, "functions")) functions_.emplace();
        if (std::ranges::count(options, "mnemonics")) mnemonics_.emplace();
    }

    void on_block(Block& block) override {
        const Counter function = functions_ ? functions_->counter_for(function_of(block)) : Counter{};
        for (Instruction& instruction : block.instructions) {
            instruction.count(all_);
            if (functions_) instruction.count(function);
            if (mnemonics_) instruction.count(mnemonics_->counter_for(instruction.operation()));
        }
    }

    void on_exit() override {
        write("instructions: " + std::to_string(total(all_)) + "\n" +
              (functions_ ? functions_->report("function") : "") + (mnemonics_ ? mnemonics_->report("mnemonic") : ""));
    }

private:
    Counter all_ = new_counter();
    std::optional<Breakdown> functions_;
    std::optional<Breakdown> mnemonics_;
};

}  // namespace

std::unique_ptr<Tool> make_inscount(const Options& options) { return std::make_unique<InstructionCount>(options); }

}  // namespace transom::tools
