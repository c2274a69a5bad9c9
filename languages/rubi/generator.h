// Describes a checked program to the JIT library. Statements are in generator.cpp, and expressions in
// expression_generator.cpp.
#pragma once

#include "rubi/runtime.h"
#include "transom/jit.h"

namespace languages::rubi {

namespace jit = transom::jit;

// No function of the program can have this name.
constexpr const char* main_name = "main program";

// The code refers to both the program and the runtime.
void generate(const Program& program, Runtime& runtime, jit::Module& module);

inline jit::Type jit_type(Type type) { return type == Type::Double ? jit::Type::F64 : jit::Type::I32; }

class ExpressionGenerator {
public:
    struct Context {
        const Program& program;
        Runtime& runtime;
        std::vector<jit::Function> functions;
    };

    ExpressionGenerator(const Context& context, const Function& function, jit::Function target);

    jit::Value value(const Expression& expression);
    jit::Value converted(const Expression& expression, jit::Type type) { return f_.convert(type, value(expression)); }
    // Ends the current block.
    void branch(const Expression& condition, jit::Block if_true, jit::Block if_false);
    jit::Value truth(jit::Value value);

private:
    // What an assignment reads and writes: a local, or memory.
    struct Place {
        jit::Type type = jit::Type::I32;
        std::optional<jit::Variable> local;
        jit::Value address;
        bool is_byte = false;
        Position position = 0;
    };

    jit::Value value(Word number, const Expression&) { return f_.constant(jit::Type::I32, number); }
    jit::Value value(double number, const Expression&) { return f_.constant(jit::Type::F64, number); }
    jit::Value value(const Text& text, const Expression& whole);
    jit::Value value(const Name& name, const Expression& whole);
    jit::Value value(const Element&, const Expression& whole) { return read(place_of(whole)); }
    jit::Value value(const Call& call, const Expression& whole);
    jit::Value value(const Negation& negation, const Expression&) { return f_.neg(value(*negation.operand)); }
    jit::Value value(const Not& negation, const Expression&) {
        return f_.compare(jit::Condition::Equal, value(*negation.operand), 0);
    }
    jit::Value value(const Chain& chain, const Expression& whole);
    jit::Value value(const Assignment& assignment, const Expression& whole);

    jit::Value apply(Operator op, Position position, jit::Value left, const Expression& right);
    jit::Value divide(Operator op, Position position, jit::Value dividend, jit::Value divisor, bool is_ordinary);
    Place place_of(const Expression& target);
    Place place_of(const Variable& variable);
    jit::Value initial_value(const Variable& global);
    jit::Value read(const Place& place);
    void write(const Place& place, jit::Value value);

    const Context& context_;
    jit::Function f_;
    std::vector<jit::Variable> locals_;
};

}  // namespace languages::rubi
