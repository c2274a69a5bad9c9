#include "rubi/lexer.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "common/characters.h"

namespace languages::rubi {
namespace {

using Kind = Token::Kind;

// Longest first.
constexpr auto long_symbols =
    std::to_array<std::string_view>({"<<=", ">>=", "<=", ">=", "==", "!=", "++", "--", "&&", "||",
                                     "<<",  ">>",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="});
constexpr std::string_view short_symbols = "+-*/%<>&|^=!()[],:$";

bool ends_line(char c) { return c == '\n' || c == '\r'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

class Lexer {
public:
    explicit Lexer(std::string_view text) : text_(text) {}

    Token next() {
        skip_while([](char c) { return c == ' ' || c == '\t'; });
        if (peek() == '#') skip_while([](char c) { return !ends_line(c); });
        const Position start = at_;
        const Kind kind = scan();
        return {kind, start, text_.substr(start, at_ - start)};
    }

private:
    char peek(unsigned ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
    void skip_while(auto holds) {
        while (at_ < text_.size() && holds(text_[at_])) ++at_;
    }
    Kind take(std::size_t length, Kind kind) {
        at_ += length;
        return kind;
    }

    Kind scan() {
        const char first = peek();
        if (at_ == text_.size()) return Kind::End;
        if (ends_line(first) || first == ';') return take(1, Kind::Separator);
        if (is_digit(first)) return scan_number();
        if (is_letter(first)) {
            skip_while([](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
            return Kind::Name;
        }
        if (first == '"') {
            const std::size_t closing = text_.find('"', at_ + 1);
            if (closing == std::string_view::npos) throw SourceError(at_, "this string has no closing '\"'");
            return take(closing + 1 - at_, Kind::String);
        }
        if (first == '\'') {
            if (peek(2) != '\'') throw SourceError(at_, "a character is one byte between single quotes");
            return take(3, Kind::Character);
        }
        return scan_symbol();
    }

    Kind scan_number() {
        skip_while(is_digit);
        if (peek() != '.' || !is_digit(peek(1))) return Kind::Integer;
        ++at_;
        skip_while(is_digit);
        const unsigned first_digit = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
        if ((peek() == 'e' || peek() == 'E') && is_digit(peek(first_digit))) at_ += first_digit;
        skip_while(is_digit);
        return Kind::Real;
    }

    Kind scan_symbol() {
        for (const std::string_view symbol : long_symbols) {
            if (symbol[0] == peek() && text_.substr(at_).starts_with(symbol)) return take(symbol.size(), Kind::Symbol);
        }
        if (short_symbols.find(peek()) != std::string_view::npos) return take(1, Kind::Symbol);
        throw SourceError(at_, name_of_first_character(text_.substr(at_)) + " has no meaning here");
    }

    std::string_view text_;
    Position at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
    Lexer lexer(text);
    std::vector<Token> tokens;
    tokens.reserve(text.size() / 2);
    do {
        tokens.push_back(lexer.next());
    } while (tokens.back().kind != Kind::End);
    return tokens;
}

std::string unescape(const Token& string) {
    constexpr std::string_view letters = "abfnrt", meanings = "\a\b\f\n\r\t";
    std::string bytes;
    for (std::size_t i = 1; i + 1 < string.text.size(); ++i) {
        const std::size_t escape = string.text[i] == '\\' ? letters.find(string.text[i + 1]) : std::string_view::npos;
        bytes += escape == std::string_view::npos ? string.text[i] : (++i, meanings[escape]);
    }
    return bytes;
}

}  // namespace languages::rubi
