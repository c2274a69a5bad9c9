// Counts a program's conditional branches, how many of them are taken, and the bytes that it asks malloc for.
#include <transom/tool.h>

#include <atomic>

using namespace transom::tool;

namespace {

std::atomic<uint64_t> taken_branches;

void note_branch(Thread& /*thread*/, bool is_taken) {
    if (is_taken) ++taken_branches;
}

class Branches : public Tool {
public:
    Branches() {
        wrap("malloc", [this](Context& context) { bytes_ += context.argument(0); }, nullptr);
    }

    void on_block(Block& block) override {
        Instruction& last = block.instructions.back();
        if (last.kind != Instruction::Kind::Branch) return;
        last.count(branches_);
        last.after<note_branch>(taken());
    }

    void on_fork(Context& /*context*/) override { taken_branches = bytes_ = 0; }

    void on_exit() override {
        write(std::to_string(total(branches_)) + " branches, " + std::to_string(taken_branches) + " taken, " +
              std::to_string(bytes_) + " bytes allocated\n");
    }

private:
    Counter branches_ = new_counter();
    uint64_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Tool> transom::tool::make_tool(std::string_view /*options*/) { return std::make_unique<Branches>(); }
