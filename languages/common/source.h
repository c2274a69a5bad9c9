// A program's text, and the messages that point into it.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace languages {

// An offset into the text.
using Position = std::uint32_t;

constexpr std::size_t largest_source = std::size_t{256} << 20;
constexpr unsigned deepest_nesting = 1000;

struct SourceError : std::runtime_error {
    SourceError(Position where, const std::string& message) : std::runtime_error(message), position(where) {}
    Position position;
};

class Source {
public:
    // Drops a byte order mark, and the CR of each CR LF.
    explicit Source(std::string path);

    std::string_view text() const { return text_; }
    // Writes `file:line:column: message` and that line to standard error. It allocates nothing, for signal handlers.
    void report(std::optional<Position> position, const char* message) const;

private:
    std::string path_;
    std::string text_;
};

// Counts one level for as long as it lives.
class Nesting {
public:
    Nesting(unsigned& depth, Position position) : depth_(depth) {
        if (depth == deepest_nesting) {
            throw SourceError(position, "this is nested more than " + std::to_string(deepest_nesting) + " deep");
        }
        ++depth;
    }
    Nesting(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    unsigned& depth_;
};

}  // namespace languages
