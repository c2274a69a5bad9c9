// The parser's view of the tokens.
#pragma once

#include <algorithm>

#include "rubi/lexer.h"

namespace languages::rubi {

class TokenStream {
public:
    explicit TokenStream(std::string_view text) : tokens_(tokenize(text)) {}

    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
    const Token& take() { return tokens_[std::min(next_++, tokens_.size() - 1)]; }
    bool at(Token::Kind kind) const { return peek().kind == kind; }
    bool at(std::string_view symbol) const { return peek().text == symbol; }
    bool accept(auto wanted) { return at(wanted) && (take(), true); }
    void expect(std::string_view symbol) {
        if (!accept(symbol)) fail("'" + std::string(symbol) + "'");
    }

    // A word that is assigned to or indexed is a variable, however it is spelled.
    bool at_keyword(std::string_view word) const {
        return at(word) && !assigns(peek(1)) && peek(1).text != "[" && !at_annotated_name();
    }
    bool accept_keyword(std::string_view word) { return at_keyword(word) && (take(), true); }
    bool at_annotated_name() const { return peek(1).text == ":" && is_type(peek(2)) && peek(3).text == "="; }

    static bool is_type(const Token& token) {
        return token.text == "int" || token.text == "string" || token.text == "double";
    }
    static bool assigns(const Token& token) {
        const std::string_view text = token.text;
        const bool compares = text == "==" || text == "!=" || text == "<=" || text == ">=";
        return token.kind == Token::Kind::Symbol &&
               (text == "++" || text == "--" || (text.ends_with('=') && !compares));
    }

    [[noreturn]] void fail(const std::string& expected) const {
        using enum Token::Kind;
        const Token& token = peek();
        const std::string found = token.kind == End || token.text == "\n" ? "the end of the line"
                                  : token.kind == String                  ? "a string"
                                  : token.kind == Character               ? "a character"
                                                                          : quoted(token.text);
        throw SourceError(token.position, "expected " + expected + ", but found " + found);
    }

    // Counts one level for as long as the result lives.
    Nesting nest() { return {depth_, peek().position}; }

private:
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    unsigned depth_ = 0;
};

}  // namespace languages::rubi
