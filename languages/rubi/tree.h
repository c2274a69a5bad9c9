// The syntax tree. The parser builds it, and the checker fills in what each name refers to.
#pragma once

#include <list>
#include <memory>
#include <variant>
#include <vector>

#include "common/source.h"

namespace languages::rubi {

using Word = std::int32_t;

enum class Type : std::uint8_t { Int, String, Double };

enum class Operator : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    // For words alone.
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    // These give 0 or 1.
    Equal,
    NotEqual,
    Less,
    GreaterEqual,
    Greater,
    LessEqual,
    And,
    Or,
};

struct Variable {
    Type type = Type::Int;
    bool is_global = false;
    bool is_assigned = false;
    std::size_t number = 0;  // Among the globals, or its function's locals.
};

struct Expression;
struct Function;
struct Builtin;
using Child = std::unique_ptr<Expression>;

struct Text {
    std::string bytes;
};
struct Name {
    std::string_view spelling;
    std::optional<Type> annotation;
    Variable* variable = nullptr;
};
struct Element {
    Child base;
    Child index;
    bool is_byte = false;
};
struct Call {
    std::string_view name;
    std::vector<Expression> arguments;
    const Function* function = nullptr;
    const Builtin* builtin = nullptr;
};
struct Negation {
    Child operand;
};
struct Not {
    Child operand;
};
// Operators of one precedence, from left to right. It is flat so that a long sum does not nest.
struct Chain {
    struct Link {
        Operator op;
        Position position;
        Child operand;
    };
    Child first;
    std::vector<Link> links;
};
struct Assignment {
    Child target;  // A Name or an Element.
    std::optional<Operator> op;
    Child value;
    bool gives_old_value = false;
};

struct Expression {
    Position position = 0;
    std::variant<Word, double, Text, Name, Element, Call, Negation, Not, Chain, Assignment> form;
    bool has_parentheses = false;

    // The node, if it is of that form and stands bare.
    template <typename Form>
    const Form* as() const {
        return has_parentheses ? nullptr : std::get_if<Form>(&form);
    }
};

struct Statement;
using Block = std::vector<Statement>;

struct If {
    struct Arm {
        Expression condition;
        Block body;
    };
    std::vector<Arm> arms;
    Block otherwise;
};
struct Loop {
    Child start;  // May be null, as may the step.
    Child condition;
    Child step;
    Block body;
};
struct Break {};
struct Next {};
struct Return {
    Expression value;
};
struct Print {
    std::vector<Expression> items;
    bool ends_line = false;
};

struct Statement {
    Position position = 0;
    std::variant<Expression, If, Loop, Break, Next, Return, Print> form;
};

struct Declaration {
    Position position = 0;
    std::string_view name;
    Type type = Type::Int;
};

// Its type is that of its result.
struct Function : Declaration {
    std::vector<Declaration> parameters;
    Block body;
    std::list<Variable> locals;  // The parameters come first.
};

struct Global : Declaration {
    double initial = 0;  // Exact for any word.
    Variable variable;
};

struct Program {
    std::vector<Global> globals;
    std::vector<Function> functions;
    Function main;
};

}  // namespace languages::rubi
