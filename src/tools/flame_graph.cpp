// Draws a call tree as an SVG picture: a box for each function, as wide as its cost, on top of its caller's.
#include "tools/profile_formats.h"
#include "transom/tool.h"

namespace transom::tools {
namespace {

using std::to_string;

constexpr unsigned width = 1200, row_height = 17, character_width = 7, margin = 3;
// Positions are in tenths of a pixel, and a box that is narrower than two is left out.
constexpr unsigned scale = 10, narrowest = 2;

std::string as_xml(std::string_view text) {
    std::string xml;
    for (const char character : text) {
        switch (character) {
            case '<': xml += "&lt;"; break;
            case '>': xml += "&gt;"; break;
            case '&': xml += "&amp;"; break;
            default: xml += character;
        }
    }
    return xml;
}

std::string tenths(uint64_t number) { return to_string(number / scale) + "." + to_string(number % scale); }

std::string shortened(const std::string& name, size_t room) {
    constexpr std::string_view dots = "..";
    if (name.size() <= room) return name;
    if (room <= dots.size()) return {};
    size_t size = room - dots.size();
    while (size > 0 && (name[size] & 0xc0) == 0x80) --size;  // Inside a UTF-8 character.
    return name.substr(0, size).append(dots);
}

class FlameGraph {
public:
    explicit FlameGraph(const Node& root) : total_(std::max<uint64_t>(root.whole_cost, 1)) { draw(root, 0); }

    std::string text() const {
        const std::string height = to_string((depth_ + 1) * row_height);
        return R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" + to_string(width) + R"(" viewBox="0 -)" + height +
               " " + to_string(width) + " " + height + R"(" font-family="monospace" font-size="11.5">)" +
               "\n<style>rect{stroke:white;stroke-width:.5} g:hover rect{stroke:black}</style>\n" + boxes_ + "</svg>\n";
    }

private:
    uint64_t share(uint64_t cost, uint64_t whole) const {
        return static_cast<uint64_t>(static_cast<double>(cost) / static_cast<double>(total_) *
                                     static_cast<double>(whole));
    }

    // `before` is the cost of all that lies to the left.
    void draw(const Node& node, uint64_t before) {
        const uint64_t left = share(before, width * scale), size = share(node.whole_cost, width * scale);
        if (size < narrowest) return;
        depth_ = std::max(depth_, node.depth);
        const std::string name = node.parent ? tool::function_name(node.function) : "all";
        const unsigned top = (node.depth + 1) * row_height;
        const size_t hue = std::hash<std::string>()(name) % 50;
        boxes_ += "<g><title>" + as_xml(name) + ": " + to_string(node.whole_cost) + " instructions, " +
                  tenths(share(node.whole_cost, 100 * scale)) + "%</title><rect x=\"" + tenths(left) + "\" y=\"-" +
                  to_string(top) + "\" width=\"" + tenths(size) + "\" height=\"" + to_string(row_height) +
                  "\" fill=\"hsl(" + to_string(hue) + ",85%,68%)\"/>";
        const size_t room = (std::max<uint64_t>(size / scale, margin) - margin) / character_width;
        if (const std::string label = shortened(name, room); !label.empty()) {
            boxes_ += "<text x=\"" + tenths(left + margin * scale) + "\" y=\"-" + to_string(top - row_height + 5) +
                      "\">" + as_xml(label) + "</text>";
        }
        boxes_ += "</g>\n";
        for (const Node* callee : node.callees()) draw(*callee, std::exchange(before, before + callee->whole_cost));
    }

    const uint64_t total_;
    unsigned depth_ = 0;
    std::string boxes_;
};

}  // namespace

void write_flame_graph(const Node& root) { tool::write(FlameGraph(root).text(), ".svg"); }

}  // namespace transom::tools
