#pragma once

#include <vector>

#include "common/source.h"

namespace languages::rubi {

// No word is reserved, so keywords are names here.
struct Token {
    enum class Kind : std::uint8_t { Integer, Real, Character, String, Name, Symbol, Separator, End };
    Kind kind;
    Position position;
    std::string_view text;  // As written, with any quotes.
};

// The last token is the End.
std::vector<Token> tokenize(std::string_view text);

// The bytes that a String stands for.
std::string unescape(const Token& string);

// A name or symbol, for a message.
inline std::string quoted(std::string_view text) {
    constexpr std::size_t longest = 60;
    return "'" + std::string(text.substr(0, longest)) + (text.size() > longest ? "...'" : "'");
}

}  // namespace languages::rubi
