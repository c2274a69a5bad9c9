#include "cli/value.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "cli/failure.h"
#include "support/output.h"

namespace transom::cli {

void Value::reject(std::string_view expected) const {
    fail(ExitCode::BadUsage, fmt::format("{}: expected {}, not {}", source, expected, quoted(text)));
}

void Value::refuse(std::string_view advice) const {
    fail(ExitCode::BadUsage, fmt::format("{}: {} is not supported; {}", source, quoted(text), advice));
}

std::vector<Value> Value::list(char separator) const {
    std::vector<Value> items;
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = text.find(separator, start);
        items.push_back({source, text.substr(start, end - start)});
    }
    return items;
}

size_t Value::choice(std::initializer_list<std::string_view> names) const {
    const auto* found = std::find(names.begin(), names.end(), text);
    if (found == names.end()) reject(fmt::format("one of {}", fmt::join(names, ", ")));
    return found - names.begin();
}

u64 Value::number() const {
    const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    const std::string_view digits = text.substr(is_hexadecimal ? 2 : 0);
    u64 value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, is_hexadecimal ? 16 : 10);
    const size_t unit = text.end() - end == 1 ? std::string_view("kKmMgGtT").find(*end) : std::string_view::npos;
    const unsigned shift = unit == std::string_view::npos ? 0 : 10 + unit / 2 * 10;
    if (error != std::errc{} || (end != text.end() && shift == 0) || value > ~u64{0} >> shift) {
        reject("a size such as 4096, 512K, 8M or 1G");
    }
    return value << shift;
}

u64 Value::size_between(u64 least, u64 most, std::string_view expected) const {
    const u64 value = number();
    if (value < least || value > most) reject(expected);
    return value;
}

std::string Value::path() const {
    if (text.empty()) reject("a path");
    return std::string(text);
}

void print_and_exit(std::string_view text) {
    if (!write_all(standard_output, text)) fail(ExitCode::BadUsage, "cannot write to standard output");
    _exit(0);
}

}  // namespace transom::cli
