#include "common/source.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

namespace languages {
namespace {

constexpr std::size_t context = 80;  // The most bytes shown to either side of a position.

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }
bool is_control(char byte) { return (byte >= 0 && byte < ' ' && byte != '\t') || byte == 0x7f; }

std::string read_file(const std::string& path) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string text;
    for (std::array<char, 8192> piece; file && !std::feof(file.get()) && !std::ferror(file.get());) {
        text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
        if (text.size() > largest_source) throw std::runtime_error(path + " is larger than 256 MiB");
    }
    if (!file || std::ferror(file.get()))
        throw std::system_error(errno, std::generic_category(), "cannot read " + path);
    return text;
}

}  // namespace

Source::Source(std::string path) : path_(std::move(path)), text_(read_file(path_)) {
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
        throw std::runtime_error(path_ + " is UTF-16; save it as UTF-8");
    }
    std::size_t kept = 0;
    for (std::size_t i = text_.starts_with("\xef\xbb\xbf") ? 3 : 0; i < text_.size(); ++i) {
        if (text_[i] != '\r' || text_[i + 1] != '\n') text_[kept++] = text_[i];
    }
    text_.resize(kept);
}

void Source::report(std::optional<Position> position, const char* message) const {
    if (!position) {
        std::fprintf(stderr, "%s: %s\n", path_.c_str(), message);
        return;
    }
    // The end of the file is the end of its last line, whether or not that has a newline.
    const std::string_view all = text().substr(0, text_.size() - (text_.ends_with('\n') ? 1 : 0));
    const std::string_view before = all.substr(0, *position);
    std::string_view left = before.substr(before.rfind('\n') + 1);
    std::fprintf(stderr, "%s:%td:%td: %s\n", path_.c_str(), std::ranges::count(before, '\n') + 1,
                 std::ranges::count_if(left, starts_character) + 1, message);

    std::string_view right = all.substr(before.size());
    right = right.substr(0, right.find('\n'));
    while (left.size() > context || (!left.empty() && !starts_character(left[0]))) left.remove_prefix(1);
    std::size_t shown = std::min(right.size(), context);
    while (shown > 0 && shown < right.size() && !starts_character(right[shown])) --shown;

    std::array<char, 3 * context + 3> lines{};
    char* end = lines.data();
    for (const std::string_view side : {left, right.substr(0, shown)})
        end = std::ranges::replace_copy_if(side, end, is_control, '?').out;
    *end++ = '\n';
    for (const char byte : left) {
        if (starts_character(byte)) *end++ = byte == '\t' ? '\t' : ' ';
    }
    std::fprintf(stderr, "%s^\n", lines.data());
}

}  // namespace languages
