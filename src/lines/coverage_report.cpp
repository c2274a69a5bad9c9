#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "lines/line_table.h"
#include "lines/reports.h"
#include "linux/files/proc_text.h"
#include "linux/loader/symbols.h"
#include "memory/code_source.h"
#include "support/bits.h"
#include "support/output.h"

namespace transom::lines {
namespace {

struct SourceFile {
    struct Function {
        int line = 0;
        bool has_run = false;
    };
    std::map<std::string, Function> functions;
    std::map<int, bool> lines;
};

// The addresses that have run, as its file gives them.
class Reached {
public:
    Reached(std::vector<CoverageReport::Block> blocks, const os::FileSymbols& file) {
        const auto first = std::ranges::find(file.segments(), PT_LOAD, &Elf64_Phdr::p_type);
        const u64 start = first == file.segments().end() ? 0 : align_down(first->p_vaddr, memory::guest_page_size);
        std::ranges::sort(blocks, {}, &CoverageReport::Block::offset);
        for (u64 end = 0; const CoverageReport::Block& block : blocks) {
            end = std::max(end, start + block.offset + block.size);
            furthest_[start + block.offset] = end;
        }
    }

    bool meets(u64 start, u64 end) const {
        const auto after = furthest_.lower_bound(std::max(end, start + 1));
        return after != furthest_.begin() && std::prev(after)->second > start;
    }

private:
    std::map<u64, u64> furthest_;  // How far the blocks reach that start up to there.
};

void add_module(const std::string& path, const std::vector<CoverageReport::Block>& blocks,
                std::map<std::string, SourceFile>& sources) {
    const os::FileSymbols symbols(path);
    const LineTable table(path);
    const Reached reached(blocks, symbols);
    for (const LineTable::Row& row : table.rows()) {
        SourceFile& source = sources[*row.file];
        source.lines[row.line] |= reached.meets(row.start, row.end);
        const Elf64_Sym* const symbol = symbols.find(row.start);
        const bool is_first_here = &row == table.rows().data() || (&row)[-1].start != row.start;
        if (!symbol || symbol->st_value != row.start || !is_first_here) continue;
        SourceFile::Function& function = source.functions[escaped(symbols.name_of(*symbol))];
        function = {row.line, function.has_run || reached.meets(row.start, row.start)};
    }
}

}  // namespace

void CoverageReport::add(std::string_view drcov) {
    constexpr int columns_before_path = 6;
    constexpr std::string_view table_heading = "BB Table: ";
    std::vector<std::string> modules;
    while (!drcov.empty() && !os::take_until(drcov, '\n').starts_with("Columns: ")) continue;
    std::string_view line;
    while (!(line = os::take_until(drcov, '\n')).starts_with(table_heading)) {
        for (int column = 0; column < columns_before_path; ++column) {
            if (line.find(", ") == line.npos) throw std::runtime_error("its table of modules is damaged");
            line.remove_prefix(line.find(", ") + 2);
        }
        blocks_[modules.emplace_back(line)];
    }
    if (line != fmt::format("{}{} bbs", table_heading, drcov.size() / sizeof(Block))) {
        throw std::runtime_error("its table of blocks is cut short or damaged");
    }
    for (; drcov.size() >= sizeof(Block); drcov.remove_prefix(sizeof(Block))) {
        const auto block = read_unaligned<Block>(drcov.data());
        if (block.module >= modules.size()) throw std::runtime_error("one of its blocks is in no module");
        blocks_[modules[block.module]].push_back(block);
    }
}

std::string CoverageReport::text(const std::string& root) const {
    std::map<std::string, SourceFile> sources;
    for (const auto& [module, blocks] : blocks_) add_module(file_of_module(module, root), blocks, sources);
    std::string text;
    for (const auto& [name, source] : sources) {
        // genhtml refuses a file that it cannot show, such as one of the C library's.
        std::error_code error;
        const std::string path = std::filesystem::is_regular_file(root + name, error) ? root + name : name;
        if (!std::filesystem::is_regular_file(path, error) || path.find('\n') != path.npos) continue;
        text += fmt::format("TN:\nSF:{}\n", path);
        for (const auto& [symbol, function] : source.functions) {
            text += fmt::format("FN:{},{}\nFNDA:{:d},{}\n", function.line, symbol, function.has_run, symbol);
        }
        for (const auto& [line, has_run] : source.lines) text += fmt::format("DA:{},{:d}\n", line, has_run);
        const auto hits = std::ranges::count(source.lines, true, [](const auto& line) { return line.second; });
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", source.lines.size(), hits);
    }
    if (text.empty()) throw std::runtime_error("no module has line numbers and source files here; build with -g");
    return text;
}

}  // namespace transom::lines
