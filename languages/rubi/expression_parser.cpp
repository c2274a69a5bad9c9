#include <array>
#include <charconv>

#include "rubi/parser.h"

namespace languages::rubi {
namespace {

using Kind = Token::Kind;

struct BinaryOperator {
    std::string_view spelling;
    Operator op;
    int precedence;
};

constexpr int comparison = 3;
constexpr auto binary_operators = std::to_array<BinaryOperator>({
    // clang-format off
    {"*", Operator::Multiply, 6}, {"/", Operator::Divide, 6}, {"%", Operator::Remainder, 6},
    {"+", Operator::Add, 5}, {"-", Operator::Subtract, 5},
    {"<<", Operator::ShiftLeft, 4}, {">>", Operator::ShiftRight, 4},
    {"<", Operator::Less, comparison}, {"<=", Operator::LessEqual, comparison},
    {">", Operator::Greater, comparison}, {">=", Operator::GreaterEqual, comparison},
    {"==", Operator::Equal, comparison}, {"!=", Operator::NotEqual, comparison},
    {"&", Operator::BitAnd, 2}, {"|", Operator::BitOr, 2}, {"^", Operator::BitXor, 2},
    {"and", Operator::BitAnd, 2}, {"or", Operator::BitOr, 2}, {"xor", Operator::BitXor, 2},
    {"&&", Operator::And, 1},
    {"||", Operator::Or, 0},
    // clang-format on
});

const BinaryOperator* find_operator(std::string_view spelling) {
    const auto* const found = std::ranges::find(binary_operators, spelling, &BinaryOperator::spelling);
    return found == binary_operators.end() ? nullptr : found;
}

class ExpressionParser {
public:
    explicit ExpressionParser(TokenStream& tokens) : tokens_(tokens) {}

    // Takes the operators that bind at least that tightly.
    Expression expression(int precedence = 0) {
        Expression left = unary();
        for (const BinaryOperator* next = operator_here(); next && next->precedence >= precedence;) {
            const int level = next->precedence;
            const Position position = left.position;
            Chain chain{child(std::move(left))};
            for (; next && next->precedence == level; next = operator_here()) {
                const Position at = tokens_.take().position;
                if (level == comparison && !chain.links.empty()) throw SourceError(at, "comparisons do not chain");
                chain.links.push_back({next->op, at, child(expression(level + 1))});
            }
            left = {position, std::move(chain)};
        }
        return left;
    }

private:
    const BinaryOperator* operator_here() const {
        const std::string_view text = tokens_.peek().text;
        return tokens_.at(Kind::Symbol) || (tokens_.at(Kind::Name) && tokens_.at_keyword(text)) ? find_operator(text)
                                                                                                : nullptr;
    }

    Child nested(int precedence = 0) {
        const Nesting nesting = tokens_.nest();
        return child(expression(precedence));
    }

    Expression unary() {
        constexpr int tightest = 7;
        const Position position = tokens_.peek().position;
        if (tokens_.accept("-")) return {position, Negation{nested(tightest)}};
        if (tokens_.accept("!")) return {position, Not{nested(tightest)}};
        return postfix(primary());
    }

    Expression postfix(Expression left) {
        const Token& token = tokens_.peek();
        if (tokens_.accept("[")) {
            const Nesting nesting = tokens_.nest();
            Element element{child(std::move(left)), child(expression())};
            tokens_.expect("]");
            return postfix({token.position, std::move(element)});
        }
        if (!TokenStream::assigns(token)) return left;
        if (!left.as<Name>() && !left.as<Element>()) {
            throw SourceError(token.position, quoted(token.text) + " needs a variable or an element on its left");
        }
        tokens_.take();
        const Nesting nesting = tokens_.nest();
        Assignment assignment{.target = child(std::move(left)), .gives_old_value = !token.text.ends_with('=')};
        if (token.text != "=") assignment.op = find_operator(token.text.substr(0, token.text.size() - 1))->op;
        assignment.value = child(assignment.gives_old_value ? Expression{token.position, Word{1}} : expression());
        return postfix({token.position, std::move(assignment)});
    }

    Expression primary() {
        const Token& token = tokens_.peek();
        if (tokens_.accept(Kind::Integer)) return {token.position, parse_integer(token)};
        if (tokens_.accept(Kind::Real)) return {token.position, parse_real(token)};
        if (tokens_.accept(Kind::Character)) return {token.position, Word{static_cast<unsigned char>(token.text[1])}};
        if (tokens_.accept(Kind::String)) return {token.position, Text{unescape(token)}};
        if (tokens_.at(Kind::Name)) return name_or_call();
        if (!tokens_.accept("(")) tokens_.fail("a value");
        Expression inner = std::move(*nested());
        tokens_.expect(")");
        inner.has_parentheses = true;
        return inner;
    }

    Expression name_or_call() {
        const bool is_annotated = tokens_.at_annotated_name();
        const Token& name = tokens_.take();
        if (is_annotated) return {name.position, Name{name.text, parse_type(tokens_)}};
        if (!tokens_.accept("(")) return {name.position, Name{name.text}};
        Call call{name.text};
        if (!tokens_.at(")")) {
            do {
                call.arguments.push_back(std::move(*nested()));
            } while (tokens_.accept(","));
        }
        tokens_.expect(")");
        return {name.position, std::move(call)};
    }

    TokenStream& tokens_;
};

template <typename Number>
Number parse_number(const Token& token, const char* complaint) {
    Number number{};
    if (std::from_chars(token.text.begin(), token.text.end(), number).ec != std::errc())
        throw SourceError(token.position, complaint);
    return number;
}

}  // namespace

Expression parse_expression(TokenStream& tokens) { return ExpressionParser(tokens).expression(); }

Type parse_type(TokenStream& tokens) {
    if (!tokens.accept(":") || tokens.accept("int")) return Type::Int;
    if (tokens.accept("string")) return Type::String;
    if (!tokens.accept("double")) tokens.fail("int, string or double");
    return Type::Double;
}

Word parse_integer(const Token& token) {
    return static_cast<Word>(parse_number<std::uint32_t>(token, "this number does not fit in 32 bits"));
}

double parse_real(const Token& token) {
    return parse_number<double>(token, "this number is beyond the range of a double");
}

}  // namespace languages::rubi
