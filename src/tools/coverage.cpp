// Lists the blocks that have run, in version 2 of the drcov format. A child's list includes what ran before the fork.
#include <deque>

#include "tools/built_in.h"

namespace transom::tools {
namespace {

using namespace tool;

class Coverage final : public Tool {
public:
    std::string default_output() const override { return "transom.drcov"; }
    void on_module(const Module& module) override { modules_.push_back(&module); }

    void on_block(Block& block) override {
        if (!block.module || block.module->number > UINT16_MAX) return;
        const Entry entry{static_cast<uint32_t>(block.address - block.module->start), static_cast<uint16_t>(block.size),
                          static_cast<uint16_t>(block.module->number)};
        block.instructions[0].mark(blocks_.emplace_back(entry, false).second);
    }

    void on_exit() override {
        std::string text = "DRCOV VERSION: 2\nDRCOV FLAVOR: transom\nModule Table: version 2, count " +
                           std::to_string(modules_.size()) +
                           "\nColumns: id, base, end, entry, checksum, timestamp, path\n";
        for (const Module* module : modules_) {
            text += std::to_string(module->number) + ", " + hex(module->start) + ", " + hex(module->end) +
                    ", 0x0, 0x0, 0x0, " + module->path + "\n";
        }
        std::string table;
        for (const auto& [entry, has_run] : blocks_) {
            if (has_run) table.append(reinterpret_cast<const char*>(&entry), sizeof entry);
        }
        write(text + "BB Table: " + std::to_string(table.size() / sizeof(Entry)) + " bbs\n" + table);
    }

private:
    struct Entry {
        uint32_t offset;
        uint16_t size;
        uint16_t module;
    };

    std::vector<const Module*> modules_;
    std::deque<std::pair<Entry, bool>> blocks_;
};

}  // namespace

std::unique_ptr<Tool> make_coverage(const Options& /*options*/) { return std::make_unique<Coverage>(); }

}  // namespace transom::tools
