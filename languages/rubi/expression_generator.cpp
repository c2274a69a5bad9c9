#include "rubi/generator.h"

namespace languages::rubi {

using jit::Condition;
using jit::Value;
using enum jit::Type;

namespace {

const Chain* as_logical(const Expression& expression) {
    const auto* const chain = std::get_if<Chain>(&expression.form);
    return chain && chain->links[0].op >= Operator::And ? chain : nullptr;
}

}  // namespace

ExpressionGenerator::ExpressionGenerator(const Context& context, const Function& function, jit::Function target)
    : context_(context), f_(target) {
    for (const Variable& local : function.locals) locals_.push_back(f_.variable(jit_type(local.type)));
    for (std::size_t i = 0; i < function.parameters.size(); ++i) f_.set(locals_[i], f_.parameter(i));
    if (&function != &context.program.main) return;
    for (const Global& global : context.program.globals) {
        if (global.variable.is_assigned) write(place_of(global.variable), initial_value(global.variable));
    }
}

Value ExpressionGenerator::value(const Expression& expression) {
    return std::visit([&](const auto& form) { return value(form, expression); }, expression.form);
}

Value ExpressionGenerator::truth(Value value) {
    return f_.type(value) == F64 ? f_.compare(Condition::NotEqual, value, 0) : value;
}

void ExpressionGenerator::branch(const Expression& condition, jit::Block if_true, jit::Block if_false) {
    if (const auto* const negation = std::get_if<Not>(&condition.form))
        return branch(*negation->operand, if_false, if_true);
    const Chain* const chain = as_logical(condition);
    if (!chain) return f_.branch(truth(value(condition)), if_true, if_false);
    const Expression* operand = chain->first.get();
    for (const Chain::Link& link : chain->links) {
        const jit::Block undecided = f_.block();
        link.op == Operator::And ? branch(*operand, undecided, if_false) : branch(*operand, if_true, undecided);
        f_.start(undecided);
        operand = link.operand.get();
    }
    branch(*operand, if_true, if_false);
}

Value ExpressionGenerator::value(const Text& text, const Expression& whole) {
    const Memory::Address address = context_.runtime.memory.place_text(text.bytes);
    if (address == 0) throw SourceError(whole.position, "there is no memory for this string");
    return f_.constant(I32, address);
}

Value ExpressionGenerator::value(const Name& name, const Expression& whole) {
    const Variable& variable = *name.variable;
    return variable.is_global && !variable.is_assigned ? initial_value(variable) : read(place_of(whole));
}

Value ExpressionGenerator::value(const Call& call, const Expression& whole) {
    std::vector<jit::Operand> arguments;
    if (call.function) {
        for (std::size_t i = 0; i < call.arguments.size(); ++i) {
            arguments.emplace_back(converted(call.arguments[i], jit_type(call.function->parameters[i].type)));
        }
        return f_.call(context_.functions[call.function - context_.program.functions.data()], arguments);
    }
    // An argument may format something itself, so none is pushed until all are known.
    std::vector<Value> values;
    values.reserve(call.arguments.size());
    for (const Expression& argument : call.arguments) values.push_back(value(argument));
    const Value runtime = f_.pointer(&context_.runtime);
    arguments = {runtime, whole.position, 0, 0, 0};
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (i < call.builtin->arity) {
            arguments[2 + i] = values[i];
        } else {
            f_.type(values[i]) == F64 ? f_.call(push_double, {runtime, values[i]})
                                      : f_.call(push_word, {runtime, values[i]});
        }
    }
    return f_.call(call.builtin->function, arguments);
}

Value ExpressionGenerator::value(const Chain& chain, const Expression& whole) {
    if (!as_logical(whole)) {
        Value result = value(*chain.first);
        for (const Chain::Link& link : chain.links) result = apply(link.op, link.position, result, *link.operand);
        return result;
    }
    const jit::Variable result = f_.variable(I32);
    const jit::Block holds = f_.block(), done = f_.block();
    f_.set(result, 0);
    branch(whole, holds, done);
    f_.start(holds);
    f_.set(result, 1);
    f_.start(done);
    return f_.get(result);
}

Value ExpressionGenerator::value(const Assignment& assignment, const Expression& whole) {
    const Place place = place_of(*assignment.target);
    const Value old = assignment.op ? read(place) : Value();
    const Value changed =
        f_.convert(place.type, assignment.op ? apply(*assignment.op, whole.position, old, *assignment.value)
                                             : value(*assignment.value));
    write(place, changed);
    return assignment.gives_old_value ? old : changed;
}

Value ExpressionGenerator::apply(Operator op, Position position, Value left, const Expression& right) {
    const Value second = value(right);
    const jit::Type type = f_.type(left) == F64 ? F64 : f_.type(second);
    const Value a = f_.convert(type, left), b = f_.convert(type, second);
    switch (op) {
        case Operator::Add: return f_.add(a, b);
        case Operator::Subtract: return f_.sub(a, b);
        case Operator::Multiply: return f_.mul(a, b);
        case Operator::Divide:
        case Operator::Remainder: {
            const Word* const literal = right.as<Word>();
            return type == F64 ? f_.div(a, b) : divide(op, position, a, b, literal && *literal > 1);
        }
        case Operator::ShiftLeft: return f_.shift_left(a, b);
        case Operator::ShiftRight: return f_.shift_right(a, b);
        case Operator::BitAnd: return f_.bit_and(a, b);
        case Operator::BitOr: return f_.bit_or(a, b);
        case Operator::BitXor: return f_.bit_xor(a, b);
        default:
            static_assert(static_cast<int>(Operator::LessEqual) - static_cast<int>(Operator::Equal) ==
                          static_cast<int>(Condition::LessEqual));
            return f_.compare(static_cast<Condition>(static_cast<int>(op) - static_cast<int>(Operator::Equal)), a, b);
    }
}

// The dividend is unsigned and the divisor signed. An ordinary divisor, of 2 or more, can cause no error.
Value ExpressionGenerator::divide(Operator op, Position position, Value dividend, Value divisor, bool is_ordinary) {
    const auto unsigned_result = [&] {
        return op == Operator::Divide ? f_.div_unsigned(dividend, divisor) : f_.rem_unsigned(dividend, divisor);
    };
    if (is_ordinary) return unsigned_result();
    const jit::Variable result = f_.variable(I32);
    const jit::Block ordinary = f_.block(), unusual = f_.block(jit::Heat::Cold), done = f_.block();
    f_.branch(f_.compare(Condition::Greater, divisor, 1), ordinary, unusual);
    f_.start(unusual);
    const Value quotient = f_.call(rubi::divide, {f_.pointer(&context_.runtime), position, dividend, divisor});
    f_.set(result, op == Operator::Divide ? quotient : f_.sub(dividend, f_.mul(quotient, divisor)));
    f_.jump(done);
    f_.start(ordinary);
    f_.set(result, unsigned_result());
    f_.start(done);
    return f_.get(result);
}

// The offset wraps as a word, so no address leads out of the guarded memory.
ExpressionGenerator::Place ExpressionGenerator::place_of(const Expression& target) {
    if (const auto* const name = std::get_if<Name>(&target.form)) return place_of(*name->variable);
    const auto& element = std::get<Element>(target.form);
    const Value base = value(*element.base), index = value(*element.index);
    const Value offset = f_.add(base, element.is_byte ? index : f_.shift_left(index, 2));
    return {.address = f_.add(f_.convert_unsigned(I64, offset), f_.pointer(context_.runtime.memory.base())),
            .is_byte = element.is_byte,
            .position = target.position};
}

ExpressionGenerator::Place ExpressionGenerator::place_of(const Variable& variable) {
    if (!variable.is_global) return {jit_type(variable.type), locals_[variable.number]};
    return {.type = jit_type(variable.type), .address = f_.pointer(context_.runtime.memory.global(variable.number))};
}

Value ExpressionGenerator::initial_value(const Variable& global) {
    const double number = context_.program.globals[global.number].initial;
    return global.type == Type::Double ? f_.constant(F64, number) : f_.constant(I32, static_cast<std::int64_t>(number));
}

Value ExpressionGenerator::read(const Place& place) {
    if (place.local) return f_.get(*place.local);
    f_.mark(place.position);
    return f_.load(place.is_byte       ? jit::Memory::U8
                   : place.type == F64 ? jit::Memory::F64
                                       : jit::Memory::I32,
                   place.address);
}

// Through a string too, a store writes a whole word.
void ExpressionGenerator::write(const Place& place, Value value) {
    if (place.local) return f_.set(*place.local, value);
    f_.mark(place.position);
    f_.store(place.type == F64 ? jit::Memory::F64 : jit::Memory::I32, place.address, value);
}

}  // namespace languages::rubi
