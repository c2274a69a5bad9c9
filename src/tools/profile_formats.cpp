#include "tools/profile_formats.h"

#include <map>

#include "transom/tool.h"

namespace transom::tools {
namespace {

using namespace tool;

std::string callgrind_text(const Node& root) {
    struct Calls {
        uint64_t count = 0;
        uint64_t cost = 0;
    };
    struct Function {
        uint64_t own_cost = 0;
        std::map<uint64_t, Calls> callees;
    };
    std::map<uint64_t, Function> functions;
    for (std::vector<Node*> left = root.callees(); !left.empty();) {
        const Node* const node = left.back();
        left.pop_back();
        if (node->whole_cost == 0) continue;
        std::ranges::copy(node->callees(), std::back_inserter(left));
        functions[node->function].own_cost += node->own_cost;
        if (!node->parent->parent) continue;
        Calls& calls = functions[node->parent->function].callees[node->function];
        calls.count += node->calls;
        calls.cost += node->whole_cost;
    }

    const auto name = [](std::string_view prefix, uint64_t function) {
        const Module* const module = module_at(function);
        // A name that starts with a parenthesis would be read as a reference to another.
        std::string text = function_name(function);
        if (text.starts_with('(')) text.insert(0, "_");
        const std::string start(prefix);
        return start + "ob=" + (module ? module->path : "???") + "\n" + start + "fn=" + text + "\n";
    };
    std::string text = "# callgrind format\nversion: 1\ncreator: transom\npositions: line\nevents: Ir\nsummary: " +
                       std::to_string(root.whole_cost) + "\n\nfl=???\n";
    for (const auto& [address, function] : functions) {
        text += name("", address) + "0 " + std::to_string(function.own_cost) + "\n";
        for (const auto& [callee, calls] : function.callees) {
            // A call that began before a fork still has a cost in the child.
            text += name("c", callee) + "calls=" + std::to_string(std::max<uint64_t>(calls.count, 1)) + " 0\n0 " +
                    std::to_string(calls.cost) + "\n";
        }
        text += "\n";
    }
    return text;
}

void write_folded(const Node& node, std::string stack, std::string& text) {
    constexpr size_t batch_size = 1 << 20;
    if (node.parent) {
        std::string name = function_name(node.function);
        std::ranges::replace(name, ';', ':');
        stack.append(stack.empty() ? "" : ";").append(name);
    }
    if (node.own_cost) text.append(stack).append(" ").append(std::to_string(node.own_cost)).append("\n");
    if (text.size() > batch_size) {
        write(text, ".folded");
        text.clear();
    }
    for (const Node* callee : node.callees()) write_folded(*callee, stack, text);
}

}  // namespace

void write_callgrind(const Node& root) { write(callgrind_text(root)); }

void write_folded_stacks(const Node& root) {
    std::string text;
    write_folded(root, "", text);
    write(text, ".folded");
}

}  // namespace transom::tools
