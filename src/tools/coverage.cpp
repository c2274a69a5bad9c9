// Lists the blocks that have run, in version 2 of the drcov format. A child's list includes what ran before the fork.
#include "support/durable.h"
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
        blocks_.push_back(new Record{entry, false});
        block.instructions[0].mark(blocks_.back()->has_run);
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
        for (const Record* block : blocks_) {
            if (block->has_run) table.append(reinterpret_cast<const char*>(&block->entry), sizeof(Entry));
        }
        write(text + "BB Table: " + std::to_string(table.size() / sizeof(Entry)) + " bbs\n" + table);
    }

private:
    struct Entry {
        uint32_t offset;
        uint16_t size;
        uint16_t module;
    };
    struct Record {
        Entry entry;
        bool has_run;
    };

    DurableArray<const Module*> modules_;
    DurableArray<Record*> blocks_;  // Generated code points at them, so they last as long as the process.
};

}  // namespace

std::unique_ptr<Tool> make_coverage(const Options& /*options*/) { return std::make_unique<Coverage>(); }

}  // namespace transom::tools
