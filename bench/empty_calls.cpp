// A tool that makes an empty clean call in every block. With "count" it counts the blocks instead, and with "none" it
// only looks at them.
#include <transom/tool.h>

using namespace transom::tool;

namespace {

void do_nothing(Thread& /*thread*/) {}

class EmptyCalls : public Tool {
public:
    explicit EmptyCalls(std::string_view options) : counts_(options == "count"), calls_(options.empty()) {}

    void on_block(Block& block) override {
        if (counts_) block.instructions[0].count(blocks_);
        if (calls_) block.instructions[0].before<do_nothing>();
    }

    void on_exit() override {
        if (counts_) write("blocks: " + std::to_string(total(blocks_)) + "\n");
    }

private:
    const bool counts_;
    const bool calls_;
    Counter blocks_ = new_counter();
};

}  // namespace

std::unique_ptr<Tool> transom::tool::make_tool(std::string_view options) {
    return std::make_unique<EmptyCalls>(options);
}
