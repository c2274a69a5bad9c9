#include <fmt/core.h>

#include <cinttypes>
#include <cstdio>

#include "lines/line_table.h"
#include "lines/reports.h"
#include "linux/files/proc_text.h"
#include "linux/loader/symbols.h"
#include "support/demangle.h"
#include "support/output.h"

namespace transom::lines {

void ProfileReport::add(std::string_view addresses) {
    std::map<u64, u64>* module = nullptr;
    while (!addresses.empty()) {
        const std::string line(os::take_until(addresses, '\n'));
        if (line.starts_with("ob=")) module = &costs_[line.substr(3)];
        if (!line.starts_with("0x")) continue;
        u64 address = 0, cost = 0;
        if (!module || std::sscanf(line.c_str(), "%" SCNx64 " %" SCNu64, &address, &cost) != 2) {
            throw std::runtime_error("the line '" + escaped(line) + "' is damaged");
        }
        (*module)[address] += cost;
    }
}

std::string ProfileReport::text(const std::string& root) const {
    const std::string unknown = "???";
    std::string body;
    u64 total = 0;
    for (const auto& [module, costs] : costs_) {
        const std::string path = file_of_module(module, root);
        const os::FileSymbols symbols(path);
        const LineTable table(path);
        // By file and function, and then by line.
        std::map<std::pair<std::string_view, std::string_view>, std::map<int, u64>> places;
        for (const auto& [address, cost] : costs) {
            const Elf64_Sym* const symbol = symbols.find(address);
            const LineTable::Row* const row = table.find(address);
            places[{row ? *row->file : unknown, symbol ? symbols.name_of(*symbol) : unknown}][row ? row->line : 0] +=
                cost;
            total += cost;
        }
        body += fmt::format("\nob={}\n", module);
        // The numbers keep a name that starts with a parenthesis from being read as a reference to another.
        for (const auto& [place, lines] : places) {
            body += fmt::format("fl=({0}) {1}\nfn=({0}) {2}\n", body.size(), escaped(place.first),
                                escaped(demangled(place.second)));
            for (const auto& [line, cost] : lines) body += fmt::format("{} {}\n", line, cost);
        }
    }
    return fmt::format("# callgrind format\nversion: 1\ncreator: transom\npositions: line\nevents: Ir\nsummary: {}\n{}",
                       total, body);
}

}  // namespace transom::lines
