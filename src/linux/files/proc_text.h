// Reading the text that the host's kernel puts in /proc.
#pragma once

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <vector>

#include "support/types.h"

namespace transom::os {

// Removes and returns what precedes the first separator, and removes that too.
inline std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view taken = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

inline std::string_view without_leading_blanks(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

// The number that starts `text`, or 0.
inline u64 leading_number(std::string_view text, int base = 10) {
    text = without_leading_blanks(text);
    u64 value = 0;
    std::from_chars(text.begin(), text.end(), value, base);
    return value;
}

// Replaces each line for which `edit` returns some text.
template <typename Edit>
std::string with_lines_edited(std::string_view text, Edit edit) {
    std::string result;
    while (!text.empty()) {
        const std::string_view line = take_until(text, '\n');
        const std::string edited = edit(line);
        result += edited.empty() ? line : edited;
        result += '\n';
    }
    return result;
}

// One entry of `maps` or `smaps`.
struct HostMapping {
    u64 start = 0;
    u64 end = 0;
    u64 size = 0;  // What `details` counts, even if the bounds are changed.
    bool is_writable = false;
    std::string_view bounds;  // Their text, which stays as it is.
    u64 offset = 0;
    std::string_view device;
    u64 inode = 0;
    std::string_view name;
    std::string_view details;  // The lines that only smaps has.
};

inline std::vector<HostMapping> parse_host_mappings(std::string_view text) {
    std::vector<HostMapping> mappings;
    while (!text.empty()) {
        std::string_view line = take_until(text, '\n');
        HostMapping& mapping = mappings.emplace_back();
        mapping.bounds = line.substr(0, line.find(' '));
        mapping.start = leading_number(take_until(line, '-'), 16);
        mapping.end = leading_number(take_until(line, ' '), 16);
        mapping.size = mapping.end - mapping.start;
        mapping.is_writable = take_until(line, ' ').find('w') != std::string_view::npos;
        mapping.offset = leading_number(take_until(line, ' '), 16);
        mapping.device = take_until(line, ' ');
        mapping.inode = leading_number(take_until(line, ' '));
        mapping.name = without_leading_blanks(line);
        mapping.details = text;
        while (!text.empty() && text[0] >= 'A' && text[0] <= 'Z') take_until(text, '\n');
        mapping.details.remove_suffix(text.size());
    }
    return mappings;
}

}  // namespace transom::os
