#include "tools/built_in.h"

#include <algorithm>
#include <array>

namespace transom {
namespace {

struct BuiltIn {
    std::string_view name;
    std::array<std::string_view, 4> options;  // One that takes a value ends in "=".
    std::unique_ptr<tool::Tool> (*make)(const tools::Options&);
};

constexpr std::array built_ins{
    BuiltIn{"inscount", {"functions", "mnemonics"}, tools::make_inscount},
    BuiltIn{"coverage", {}, tools::make_coverage},
    BuiltIn{"profile", {"lines"}, tools::make_profile},
    BuiltIn{"memtrace", {"function=", "module=", "skip=", "count="}, tools::make_memtrace},
    BuiltIn{"trace", {"instructions", "registers"}, tools::make_trace},
};

std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(','));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return word;
}

}  // namespace

// This file makes `transom` of the library, just as a user's makes their tool.
std::unique_ptr<tool::Tool> tool::make_tool(std::string_view options) {
    if (options.empty()) return nullptr;
    const std::string name(take_word(options));
    const auto* const chosen = std::ranges::find(built_ins, name, &BuiltIn::name);
    if (chosen == built_ins.end()) {
        std::string names;
        for (const BuiltIn& each : built_ins) names.append(names.empty() ? "" : ", ").append(each.name);
        fail("--tool: there is no tool '" + name + "'; choose one of " + names);
    }
    tools::Options words;
    while (!options.empty()) {
        const std::string_view word = words.emplace_back(take_word(options));
        const size_t equals = word.find('=');
        if (word.empty() ||
            std::ranges::count(chosen->options, word.substr(0, equals == word.npos ? equals : equals + 1)) == 0) {
            fail("--tool: " + name + " has no option '" + std::string(word) + "'");
        }
    }
    return chosen->make(words);
}

}  // namespace transom
