// A function without a `return` gives the value that it computed last. So each statement is told whether its value is
// wanted: because the function ends after it, or because a `break` follows that leads there.
#include "rubi/generator.h"

namespace languages::rubi {
namespace {

using jit::Value;

class StatementGenerator {
public:
    StatementGenerator(const ExpressionGenerator::Context& context, const Function& function, jit::Function target)
        : f_(target), expressions_(context, function, target), result_type_(jit_type(function.type)) {}

    void generate(const Block& body) {
        block(body, f_.signature().result != jit::Type::Void);
        leave(f_.get(result_));
    }

private:
    struct OpenLoop {
        jit::Block next_round;
        jit::Block done;
        bool is_wanted;
    };

    bool wants_value_before(const Block& statements, std::size_t index, bool is_wanted) const {
        if (index == statements.size()) return is_wanted;
        return std::holds_alternative<Break>(statements[index].form) && loops_.back().is_wanted;
    }

    void block(const Block& statements, bool is_wanted) {
        for (std::size_t i = 0; i < statements.size(); ++i) {
            std::visit([&](const auto& form) { statement(form, wants_value_before(statements, i + 1, is_wanted)); },
                       statements[i].form);
        }
    }

    // Runs the body if the condition holds, and leaves its last block open.
    void guarded_block(const Expression& condition, const Block& body, bool is_wanted, jit::Block otherwise) {
        const jit::Block holds = f_.block();
        if (wants_value_before(body, 0, is_wanted)) {
            const Value value = expressions_.value(condition);
            f_.branch(expressions_.truth(value), holds, otherwise);
            f_.start(holds);
            remember(value);
        } else {
            expressions_.branch(condition, holds, otherwise);
            f_.start(holds);
        }
        block(body, is_wanted);
    }

    void remember(Value value) { f_.set(result_, f_.convert(result_type_, value)); }
    void leave(Value value) {
        f_.signature().result == jit::Type::Void ? f_.ret() : f_.ret(f_.convert(result_type_, value));
    }
    // What follows in the source is never reached, but needs a block.
    void jump_away(jit::Block target) {
        f_.jump(target);
        f_.start(f_.block());
    }

    void statement(const Break&, bool) { jump_away(loops_.back().done); }
    void statement(const Next&, bool) { jump_away(loops_.back().next_round); }

    void statement(const Expression& expression, bool is_wanted) {
        const Value value = expressions_.value(expression);
        if (is_wanted) remember(value);
    }

    void statement(const Return& statement, bool) {
        leave(expressions_.value(statement.value));
        f_.start(f_.block());
    }

    void statement(const Print& print, bool) {
        for (const Expression& item : print.items) {
            if (const Text* const text = item.as<Text>()) {
                f_.call(print_text, {f_.pointer(text->bytes.data()), text->bytes.size()});
                continue;
            }
            const Value value = expressions_.value(item);
            f_.type(value) == jit::Type::F64 ? f_.call(print_double, {value}) : f_.call(print_word, {value});
        }
        if (print.ends_line) f_.call(print_text, {f_.pointer("\n"), 1});
    }

    void statement(const If& statement, bool is_wanted) {
        const jit::Block done = f_.block();
        for (const If::Arm& arm : statement.arms) {
            const jit::Block otherwise = f_.block();
            guarded_block(arm.condition, arm.body, is_wanted, otherwise);
            f_.jump(done);
            f_.start(otherwise);
        }
        if (wants_value_before(statement.otherwise, 0, is_wanted)) f_.set(result_, 0);
        block(statement.otherwise, is_wanted);
        f_.start(done);
    }

    void statement(const Loop& loop, bool is_wanted) {
        const jit::Block test = f_.block(), step = f_.block(), finished = f_.block(), done = f_.block();
        if (loop.start) expressions_.value(*loop.start);
        f_.start(test);
        loops_.push_back({step, done, is_wanted});
        guarded_block(*loop.condition, loop.body, false, finished);
        loops_.pop_back();
        f_.start(step);
        if (loop.step) expressions_.value(*loop.step);
        f_.jump(test);
        f_.start(finished);
        if (is_wanted) f_.set(result_, 0);
        f_.start(done);
    }

    jit::Function f_;
    ExpressionGenerator expressions_;
    const jit::Type result_type_;
    const jit::Variable result_ = f_.variable(result_type_);
    std::vector<OpenLoop> loops_;
};

}  // namespace

void generate(const Program& program, Runtime& runtime, jit::Module& module) {
    ExpressionGenerator::Context context{program, runtime};
    for (const Function& function : program.functions) {
        if (function.parameters.size() > jit::max_parameters) {
            throw SourceError(function.position,
                              "a function has at most " + std::to_string(jit::max_parameters) + " parameters");
        }
        jit::Signature signature{jit_type(function.type)};
        for (const Declaration& parameter : function.parameters)
            signature.parameters.push_back(jit_type(parameter.type));
        context.functions.push_back(module.function(std::string(function.name), signature));
    }
    for (std::size_t i = 0; i < program.functions.size(); ++i) {
        StatementGenerator(context, program.functions[i], context.functions[i]).generate(program.functions[i].body);
    }
    StatementGenerator(context, program.main, module.function(main_name, {})).generate(program.main.body);
}

}  // namespace languages::rubi
