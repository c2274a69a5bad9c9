// What the members of Function use to check an operation and to record it.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "jit/body.h"

namespace transom::jit {

constexpr u16 float_options(ir::FloatOptions options = ir::FloatOptions()) {
    options.any_nan = true;
    return std::bit_cast<u16>(options);
}

struct MemoryInfo {
    Type type;
    ir::Access access;
};

inline MemoryInfo info_of(Memory memory) {
    constexpr std::array<std::pair<Type, u8>, 8> shapes{{{Type::I32, 1},
                                                         {Type::I32, 1},
                                                         {Type::I32, 2},
                                                         {Type::I32, 2},
                                                         {Type::I32, 4},
                                                         {Type::I64, 8},
                                                         {Type::F32, 4},
                                                         {Type::F64, 8}}};
    const auto [type, size] = shapes[static_cast<u8>(memory)];
    return {type, {.size = size, .is_signed = memory == Memory::S8 || memory == Memory::S16, .trusted = true}};
}

template <typename Kind>
u32 Function::index_of(Handle<Kind> handle, const char* operation) const {
    if (handle.owner_ == body_) return handle.index_;
    body_->fail(fmt::format("{}: a handle {}", operation, handle.owner_ ? "belongs to another function" : "is empty"));
}

// It lasts for one operation.
class Recorder {
public:
    Recorder(Function& function, const char* operation)
        : function_(function), body_(*function.body_), operation_(operation) {}

    void require(bool holds, const char* cause) const {
        if (!holds) body_.fail(fmt::format("{}: {}", operation_, cause));
    }
    Type type(Value value) const {
        const Type type = body_.locals[function_.index_of(value, operation_)].type;
        require(type != Type::Void, "an operand is the result of a Void function");
        return type;
    }
    Local local(const Operand& operand, Type wanted) const {
        return Local{function_.local_of(operand, wanted, operation_)};
    }
    Local condition(Value value) const {
        require(!is_float(type(value)), "the condition is not an integer");
        return local(value, type(value));
    }
    Type integer_type(Value value) const {
        require(!is_float(type(value)), "it takes only integers");
        return type(value);
    }
    Type float_type(Value value) const {
        require(is_float(type(value)), "it takes only floats");
        return type(value);
    }
    // Gives the operands the one type of those that are not bare numbers.
    template <typename... Operands>
    std::array<Value, sizeof...(Operands)> alike(const Operands&... operands) const {
        const std::array all{&operands...};
        const Operand& typed = **std::find_if(all.begin(), all.end() - 1, Function::is_value);
        const Type type = function_.type_of_both(typed, typed, operation_);
        return {function_.value_at(local(operands, type))...};
    }

    BlockId id_of(Block block) const { return function_.index_of(block, operation_); }

    void require_open_block() const { require(body_.current != no_block, "the block has ended; start another"); }
    void append(Step step) {
        require_open_block();
        require(++body_.step_count <= max_operations, "the function has more than max_operations");
        step.origin = static_cast<i32>(body_.mark);
        std::vector<Step>& steps = body_.blocks[body_.current].steps;
        if (steps.empty() && !has(step.op, ir::EndsBlock)) steps.reserve(8);
        steps.push_back(step);
    }
    Value compute(Type result, const ir::Inst& inst) {
        const Local local = body_.add_local({.type = result});
        append({inst, local});
        return function_.value_at(local);
    }
    Value unary(Type result, Op op, Type type, Value a, u16 options = 0) {
        return compute(result, {op, ir_type(type), options, 0, {local(a, this->type(a))}});
    }
    Value binary(const Operand& a, const Operand& b, Op for_integers, Op for_floats = Op::nop) {
        const Type type = function_.type_of_both(a, b, operation_);
        require(!is_float(type) || for_floats != Op::nop, "it takes only integers");
        const std::array<Local, 4> args{local(a, type), local(b, type)};
        return compute(type, is_float(type) ? ir::Inst{for_floats, ir_type(type), float_options(), 0, args}
                                            : ir::Inst{for_integers, ir_type(type), 0, 0, args});
    }
    void end_block(const ir::Inst& inst, BlockId first = no_block, BlockId second = no_block) {
        append({inst});
        body_.blocks[std::exchange(body_.current, no_block)].targets = {first, second};
    }

    void end_with_dispatch(Value index, std::vector<BlockId> table) {
        const BlockId id = body_.current;
        end_block({.op = Op::dispatch, .args = {local(index, integer_type(index))}});
        body_.blocks[id].table = std::move(table);
    }

    Value convert(Type to, Value value, bool is_signed) {
        const Type from = type(value);
        require(to != Type::Void, "nothing converts to Void");
        if (to == from) return value;
        if (is_float(to) && is_float(from)) return unary(to, Op::fconvert, to, value, float_options());
        const auto kind = static_cast<ir::IntegerKind>((is_narrow(is_float(to) ? from : to) ? 0 : 2) + !is_signed);
        if (is_float(to))
            return unary(to, Op::int_to_float, to, value, float_options(ir::FloatOptions{.integer = kind}));
        if (is_float(from)) {
            return unary(to, Op::float_to_int, from, value,
                         float_options(ir::FloatOptions{.rounding = Rounding::TowardZero, .integer = kind}));
        }
        if (to == Type::I32) return unary(to, Op::zero_extend, Type::I64, value, 32);
        return is_signed ? unary(to, Op::sign_extend, to, value, 32) : unary(to, Op::copy, to, value);
    }

    void pass(const Signature& signature, const std::vector<Operand>& arguments) {
        const size_t fixed = signature.parameters.size();
        if (arguments.size() < fixed || (arguments.size() > fixed && !signature.is_variadic)) {
            body_.fail(fmt::format("{}: {} arguments for {}", operation_, arguments.size(), to_string(signature)));
        }
        require(arguments.size() <= max_parameters, "it has more arguments than max_parameters");
        std::vector<Step> passes;
        passes.reserve(arguments.size());
        for (const Operand& argument : arguments) {
            const bool is_variadic = passes.size() >= fixed;
            const Type type = is_variadic ? function_.type_of_both(argument, argument, operation_)
                                          : signature.parameters[passes.size()];
            require(!is_variadic || type != Type::F32, "a variadic float must be an F64");
            passes.push_back({{Op::argument, ir_type(type), is_variadic, 0, {local(argument, type)}}});
        }
        for (const Step& pass : passes) append(pass);
        body_.most_arguments = std::max<u32>(body_.most_arguments, passes.size());
    }
    Value call(const Signature& signature, ir::Inst call, const std::vector<Operand>& arguments) {
        pass(signature, arguments);
        call.type = ir_type(signature.result);
        call.options = signature.is_variadic;
        if (signature.result != Type::Void) return compute(signature.result, call);
        append({call});
        return function_.value_at(no_local);
    }
    // On every host, the callee's arguments then need no more of the stack than this function's own.
    void tail_call(const Signature& signature, const ir::Inst& call, const std::vector<Operand>& arguments) {
        require(signature.result == body_.signature.result, "the callee has another result type");
        require(!signature.is_variadic, "the callee is variadic");
        require(signature.parameters.size() <= max_tail_arguments || signature == body_.signature,
                "the callee has more parameters than max_tail_arguments, and not those of this function");
        pass(signature, arguments);
        end_block(call);
    }
    u32 number_of(Function other) const {
        require(other.body_->module == body_.module, "the function belongs to another module");
        return other.body_->number;
    }

private:
    Function& function_;
    Body& body_;
    const char* operation_;
};

}  // namespace transom::jit
