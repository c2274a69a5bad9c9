// Declarations and statements.
#include "rubi/parser.h"

namespace languages::rubi {
namespace {

using Kind = Token::Kind;

class Parser {
public:
    explicit Parser(std::string_view text) : tokens_(text) {}

    Program program() {
        Program program;
        while (skip_separators(), !tokens_.at(Kind::End)) {
            if (tokens_.at("$")) {
                if (!program.main.body.empty()) fail_here("globals come before the main program");
                program.globals.push_back(global());
            } else if (tokens_.at_keyword("def")) {
                program.functions.push_back(function());
            } else {
                program.main.body.push_back(statement());
            }
        }
        return program;
    }

private:
    [[noreturn]] void fail_here(const std::string& message) const {
        throw SourceError(tokens_.peek().position, message);
    }
    void skip_separators() {
        while (tokens_.accept(Kind::Separator)) {
        }
    }
    Expression expression() { return parse_expression(tokens_); }

    Declaration name() {
        if (!tokens_.at(Kind::Name)) tokens_.fail("a name");
        const Token& token = tokens_.take();
        return {token.position, token.text};
    }

    Declaration typed_name() {
        Declaration declaration = name();
        declaration.type = parse_type(tokens_);
        return declaration;
    }

    Global global() {
        tokens_.take();
        Global global{typed_name()};
        tokens_.expect("=");
        const bool is_negative = tokens_.accept("-");
        if (global.type == Type::Double && (tokens_.at(Kind::Real) || tokens_.at(Kind::Integer))) {
            global.initial = parse_real(tokens_.take());
        } else if (tokens_.at(Kind::Integer)) {
            global.initial = parse_integer(tokens_.take());
        } else {
            tokens_.fail(global.type == Type::Double ? "a number" : "an integer");
        }
        if (is_negative) global.initial = -global.initial;
        return global;
    }

    Function function() {
        const Token& opening = tokens_.take();
        Function function{name()};
        if (tokens_.accept("(")) {
            if (tokens_.at(")")) fail_here("a function without parameters has no parentheses");
            do {
                function.parameters.push_back(typed_name());
            } while (tokens_.accept(","));
            tokens_.expect(")");
        }
        function.type = parse_type(tokens_);
        function.body = block_with_end(opening);
        return function;
    }

    bool at_end_of_block() const {
        return tokens_.at(Kind::End) || tokens_.at_keyword("end") || tokens_.at_keyword("else") ||
               tokens_.at_keyword("elsif");
    }

    // Functions do not nest, so a `def` most likely follows a missing `end`.
    Block block() {
        const Nesting nesting = tokens_.nest();
        Block statements;
        while (skip_separators(), !at_end_of_block() && !tokens_.at_keyword("def")) statements.push_back(statement());
        return statements;
    }

    Block block_with_end(const Token& opening) {
        Block statements = block();
        expect_end(opening);
        return statements;
    }

    void expect_end(const Token& opening) {
        if (tokens_.at(Kind::End) || tokens_.at("def")) {
            throw SourceError(opening.position, "this " + quoted(opening.text) + " has no 'end'");
        }
        tokens_.expect("end");
    }

    Statement statement() {
        const Token& first = tokens_.peek();
        if (at_end_of_block() && first.kind != Kind::End)
            fail_here("this " + quoted(first.text) + " belongs to nothing");
        if (tokens_.accept_keyword("if")) return {first.position, conditional(first)};
        if (tokens_.accept_keyword("while") || tokens_.accept_keyword("for")) return {first.position, loop(first)};
        if (tokens_.accept_keyword("break")) return {first.position, Break{}};
        if (tokens_.accept_keyword("return")) return {first.position, Return{expression()}};
        if (tokens_.accept_keyword("puts")) return {first.position, Print{list(), true}};
        if (tokens_.accept_keyword("output")) return {first.position, Print{list(), false}};
        if (tokens_.peek(1).kind == Kind::String && tokens_.accept("printf")) {
            return {first.position, Expression{first.position, Call{first.text, list()}}};
        }
        return {first.position, expression()};
    }

    std::vector<Expression> list() {
        std::vector<Expression> items;
        do {
            items.push_back(expression());
        } while (tokens_.accept(","));
        return items;
    }

    If conditional(const Token& opening) {
        If result;
        do {
            result.arms.push_back({expression(), block()});
        } while (tokens_.accept_keyword("elsif"));
        if (tokens_.accept_keyword("else")) result.otherwise = block();
        expect_end(opening);
        return result;
    }

    Loop loop(const Token& opening) {
        Loop result;
        if (opening.text == "for") {
            result.start = assignment();
            tokens_.expect(",");
        }
        result.condition = child(expression());
        if (!result.start && tokens_.accept(":")) {
            const Nesting nesting = tokens_.nest();
            result.body.push_back(statement());
            return result;
        }
        if (tokens_.accept(",")) {
            result.step = assignment();
            if (!tokens_.accept(Kind::Separator) && !tokens_.at(Kind::End))
                tokens_.fail("';' or a new line after the step");
        }
        result.body = block_with_end(opening);
        return result;
    }

    Child assignment() {
        const Position position = tokens_.peek().position;
        Child result = child(expression());
        if (!result->as<Assignment>()) throw SourceError(position, "expected an assignment");
        return result;
    }

    TokenStream tokens_;
};

}  // namespace

Program parse(std::string_view text) { return Parser(text).program(); }

}  // namespace languages::rubi
