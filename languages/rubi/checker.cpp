#include "rubi/checker.h"

#include <unordered_map>

#include "rubi/lexer.h"
#include "rubi/runtime.h"

namespace languages::rubi {
namespace {

template <typename Entry>
using Names = std::unordered_map<std::string_view, Entry*>;

template <typename Entry>
void declare(Names<Entry>& names, const Declaration& declaration, Entry& entry) {
    if (!names.emplace(declaration.name, &entry).second) {
        throw SourceError(declaration.position, quoted(declaration.name) + " is defined twice");
    }
}

Type result_of(Operator op, Position position, Type left, Type right) {
    if (op >= Operator::Equal || (left != Type::Double && right != Type::Double)) return Type::Int;
    if (op > Operator::Divide) throw SourceError(position, "this operator does not take a double");
    return Type::Double;
}

// The type of an expression is Int or Double.
class Checker {
public:
    Checker(Function& function, const Names<Function>& functions, const Names<Global>& globals)
        : function_(function), functions_(functions), globals_(globals) {}

    void run() {
        for (const Declaration& parameter : function_.parameters)
            declare(locals_, parameter, add_local(parameter.type));
        check(function_.body);
    }

private:
    Variable& add_local(Type type) {
        return function_.locals.emplace_back(Variable{.type = type, .number = function_.locals.size()});
    }

    Variable* find(std::string_view name, Position position) const {
        if (const auto local = locals_.find(name); local != locals_.end()) return local->second;
        const auto global = globals_.find(name);
        return global != globals_.end() && global->second->position < position ? &global->second->variable : nullptr;
    }

    void check(Block& block) {
        for (Statement& statement : block) {
            // `next` is a name like any other wherever a variable has it.
            const auto* const expression = std::get_if<Expression>(&statement.form);
            const Name* const name = expression ? expression->as<Name>() : nullptr;
            if (name && name->spelling == "next" && !find("next", statement.position)) statement.form = Next{};
            std::visit([&](auto& form) { check(form, statement.position); }, statement.form);
        }
    }

    void check(Expression& expression, Position) { type_of(expression); }
    void check(Return& statement, Position) { type_of(statement.value); }
    void check(Break&, Position position) const { require_loop("break", position); }
    void check(Next&, Position position) const { require_loop("next", position); }
    void require_loop(std::string_view word, Position position) const {
        if (loop_depth_ == 0) throw SourceError(position, quoted(word) + " is outside any loop");
    }

    void check(Print& print, Position) {
        for (Expression& item : print.items) type_of(item);
    }

    void check(If& statement, Position) {
        for (If::Arm& arm : statement.arms) {
            type_of(arm.condition);
            check(arm.body);
        }
        check(statement.otherwise);
    }

    void check(Loop& loop, Position) {
        for (Child* const part : {&loop.start, &loop.condition, &loop.step}) {
            if (*part) type_of(**part);
        }
        ++loop_depth_;
        check(loop.body);
        --loop_depth_;
    }

    Type type_of(Expression& expression) {
        return std::visit([&](auto& form) { return type_of(form, expression.position); }, expression.form);
    }
    void require_word(Expression& expression, const std::string& role) {
        if (type_of(expression) == Type::Double) throw SourceError(expression.position, role + " cannot be a double");
    }
    static Type as_value(Type declared) { return declared == Type::Double ? Type::Double : Type::Int; }

    static Type type_of(Word, Position) { return Type::Int; }
    static Type type_of(double, Position) { return Type::Double; }
    static Type type_of(Text&, Position) { return Type::Int; }
    Type type_of(Negation& negation, Position) { return type_of(*negation.operand); }
    Type type_of(Not& negation, Position) { return type_of(*negation.operand), Type::Int; }

    Type type_of(Name& name, Position position) const {
        name.variable = find(name.spelling, position);
        if (!name.variable) throw SourceError(position, quoted(name.spelling) + " has not been assigned");
        if (name.annotation && name.annotation != name.variable->type) {
            throw SourceError(position, quoted(name.spelling) + " has another type already");
        }
        return as_value(name.variable->type);
    }

    Type type_of(Element& element, Position) {
        require_word(*element.base, "an address");
        require_word(*element.index, "an index");
        const Name* const name = element.base->as<Name>();
        element.is_byte = name && name->variable->type == Type::String;
        return Type::Int;
    }

    Type type_of(Chain& chain, Position) {
        Type type = type_of(*chain.first);
        for (Chain::Link& link : chain.links) type = result_of(link.op, link.position, type, type_of(*link.operand));
        return type;
    }

    Type type_of(Assignment& assignment, Position position) {
        Name* const name = std::get_if<Name>(&assignment.target->form);
        if (name && !assignment.op && !find(name->spelling, position)) {
            const Type type = type_of(*assignment.value);
            // The value may itself have assigned the name.
            if (!find(name->spelling, position)) locals_[name->spelling] = &add_local(name->annotation.value_or(type));
            return type_of(*assignment.target);
        }
        const Type target = type_of(*assignment.target);
        const Type value = type_of(*assignment.value);
        if (assignment.op) result_of(*assignment.op, position, target, value);
        if (name) name->variable->is_assigned = true;
        return target;
    }

    Type type_of(Call& call, Position position) {
        call.builtin = find_builtin(call.name);
        if (const auto found = functions_.find(call.name); !call.builtin && found != functions_.end())
            call.function = found->second;
        if (!call.builtin && !call.function) throw SourceError(position, "there is no function " + quoted(call.name));

        const std::size_t wanted = call.builtin ? call.builtin->arity : call.function->parameters.size();
        const bool takes_more = call.builtin && call.builtin->has_format;
        if (call.arguments.size() < wanted || (call.arguments.size() > wanted && !takes_more)) {
            throw SourceError(position, quoted(call.name) + " takes " + (takes_more ? "at least " : "") +
                                            std::to_string(wanted) +
                                            (wanted == 1 ? " argument, not " : " arguments, not ") +
                                            std::to_string(call.arguments.size()));
        }
        for (std::size_t i = 0; i < call.arguments.size(); ++i) {
            if (call.builtin && i < wanted) {
                require_word(call.arguments[i], "this argument");
            } else {
                type_of(call.arguments[i]);
            }
        }
        return call.function ? as_value(call.function->type) : Type::Int;
    }

    Function& function_;
    const Names<Function>& functions_;
    const Names<Global>& globals_;
    Names<Variable> locals_;
    unsigned loop_depth_ = 0;
};

}  // namespace

void check(Program& program) {
    Names<Global> globals;
    for (Global& global : program.globals) {
        global.variable = {.type = global.type, .is_global = true, .number = globals.size()};
        declare(globals, global, global);
    }
    Names<Function> functions;
    for (Function& function : program.functions) declare(functions, function, function);
    for (Function& function : program.functions) Checker(function, functions, globals).run();
    Checker(program.main, functions, globals).run();
}

}  // namespace languages::rubi
