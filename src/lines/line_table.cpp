#include "lines/line_table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "linux/loader/debug_file.h"
#include "linux/loader/elf_file.h"

namespace transom::lines {
namespace {

// The rows of code that the linker has dropped are left at address 0 and after.
bool is_code(const os::ElfFile& file, u64 address) {
    return std::ranges::any_of(file.segments(), [&](const Elf64_Phdr& segment) {
        return segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 &&
               address - segment.p_vaddr < segment.p_memsz;
    });
}

void add_rows(Dwarf_Die& unit, const os::ElfFile& file, std::set<std::string>& files,
              std::vector<LineTable::Row>& rows) {
    Dwarf_Lines* lines = nullptr;
    size_t count = 0;
    if (dwarf_getsrclines(&unit, &lines, &count) != 0) return;
    Dwarf_Attribute attribute;
    const char* const folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    std::map<const char*, const std::string*> paths;
    for (size_t i = 0; i + 1 < count; ++i) {
        Dwarf_Line* const line = dwarf_onesrcline(lines, i);
        LineTable::Row row;
        bool is_end = false;
        dwarf_lineaddr(line, &row.start);
        dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &row.end);
        dwarf_lineno(line, &row.line);
        dwarf_lineendsequence(line, &is_end);
        const char* const name = dwarf_linesrc(line, nullptr, nullptr);
        const bool is_kept = is_code(file, row.start) && dwarf_haspc(&unit, row.start) == 1;
        if (is_end || !name || row.line == 0 || !is_kept) continue;
        const std::string*& path = paths[name];
        if (!path) path = &*files.insert((std::filesystem::path(folder ? folder : "") / name).lexically_normal()).first;
        row.file = path;
        rows.push_back(row);
    }
}

}  // namespace

LineTable::LineTable(const std::string& path) {
    const os::ElfFile program = os::ElfFile::open(path);
    const auto read_rows = [&](const std::string& holder) {
        const File file = File::open(holder);
        const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin(file.descriptor(), DWARF_C_READ),
                                                                 dwarf_end);
        if (!dwarf) return;
        Dwarf_Die unit;
        for (Dwarf_CU* next = nullptr;
             dwarf_get_units(dwarf.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
            add_rows(unit, program, files_, rows_);
        }
    };
    read_rows(path);
    if (rows_.empty()) read_rows(os::debug_file_of(path));
    std::ranges::stable_sort(rows_, {}, [](const Row& row) { return std::pair(row.start, row.end); });
}

const LineTable::Row* LineTable::find(u64 address) const {
    const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::start);
    return after != rows_.begin() && address < after[-1].end ? &after[-1] : nullptr;
}

}  // namespace transom::lines
