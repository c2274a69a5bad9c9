#include "common/characters.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <optional>

namespace languages {
namespace {

struct Range {
    char32_t first;
    char32_t last;
    const char* name;
};

// Those that cannot be seen, or that would disturb the terminal. Most come with text that is pasted from a page.
constexpr std::array unprintable{
    Range{0x00, 0x1f, "a control character"},        Range{0x7f, 0x9f, "a control character"},
    Range{0xa0, 0xa0, "a no-break space"},           Range{0xad, 0xad, "a soft hyphen"},
    Range{0x2000, 0x200a, "a typographic space"},    Range{0x200b, 0x200d, "a zero-width character"},
    Range{0x200e, 0x200f, "a direction mark"},       Range{0x2028, 0x2029, "a line separator"},
    Range{0x202a, 0x202e, "a direction mark"},       Range{0x202f, 0x202f, "a narrow no-break space"},
    Range{0x2060, 0x206f, "a zero-width character"}, Range{0x3000, 0x3000, "an ideographic space"},
    Range{0xfeff, 0xfeff, "a byte order mark"},
};

struct Character {
    char32_t code;
    std::string_view bytes;
};

std::optional<Character> decode(std::string_view text) {
    constexpr std::array<char32_t, 5> least_of_length{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = std::countl_one(lead);
    if (length == 0) return Character{lead, text.substr(0, 1)};
    if (length == 1 || length > 4 || length > text.size()) return std::nullopt;
    char32_t code = lead & (0x7f >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return std::nullopt;
        code = code << 6 | (byte & 0x3f);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < least_of_length[length] || code > 0x10ffff || is_surrogate) return std::nullopt;
    return Character{code, text.substr(0, length)};
}

}  // namespace

std::string name_of_first_character(std::string_view text) {
    const std::optional<Character> character = decode(text);
    if (!character) return "the byte " + std::to_string(static_cast<unsigned char>(text[0]));
    std::array<char, 16> number{};
    std::snprintf(number.data(), number.size(), " (U+%04X)", static_cast<unsigned>(character->code));
    const auto* const range = std::ranges::find_if(
        unprintable, [&](const Range& each) { return character->code >= each.first && character->code <= each.last; });
    if (range != unprintable.end()) return range->name + std::string(number.data());
    const std::string quoted = std::string("'").append(character->bytes).append("'");
    return character->bytes.size() == 1 ? quoted : quoted + number.data();
}

}  // namespace languages
