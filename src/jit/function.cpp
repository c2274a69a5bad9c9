// Checks each operation that a user describes, and records it in the function's Body.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "jit/recorder.h"
#include "support/bits.h"

namespace transom::jit {

using Kind = LocalInfo::Kind;

std::string to_string(Type type) { return std::array{"Void", "I32", "I64", "F32", "F64"}[static_cast<u8>(type)]; }

std::string to_string(const Signature& signature) {
    std::string list;
    for (const Type type : signature.parameters) list += (list.empty() ? "" : ", ") + to_string(type);
    return fmt::format("{}({}{})", to_string(signature.result), list, signature.is_variadic ? ", ..." : "");
}

Body start_body(const std::string& name, const Signature& signature) {
    Body body{.name = name, .signature = signature, .blocks = {{.is_started = true}}, .order = {0}, .current = 0};
    if (signature.is_variadic) body.fail("only a C function can be variadic");
    if (signature.parameters.size() > max_parameters) body.fail("it has more parameters than max_parameters");
    for (i64 number = 0; const Type type : signature.parameters) {
        if (type == Type::Void) body.fail("a parameter cannot be Void");
        body.blocks[0].steps.push_back(
            {{.op = Op::receive, .type = ir_type(type), .immediate = number++}, body.add_local({.type = type})});
    }
    return body;
}

u32 Function::local_of(const Operand& operand, Type wanted, const char* operation) const {
    const auto refuse = [&](const std::string& found) {
        body_->fail(fmt::format("{}: {} is given where {} is wanted", operation, found, to_string(wanted)));
    };
    if (operand.literal_ == Type::Void) {
        const u32 local = index_of(operand.value_, operation);
        const Type type = body_->locals[local].type;
        if (type != wanted || type == Type::Void) refuse(to_string(type));
        return local;
    }
    if (is_float(wanted)) {
        const double real = operand.literal_ == Type::F64 ? operand.real_ : static_cast<double>(operand.integer_);
        return body_->add_constant(
            wanted, wanted == Type::F64 ? std::bit_cast<u64>(real) : std::bit_cast<u32>(static_cast<float>(real)));
    }
    if (operand.literal_ == Type::F64) refuse(fmt::format("the float {}", operand.real_));
    const i64 number = operand.integer_;
    if (wanted == Type::Void || (wanted == Type::I32 && !fits_signed(number, 32) && number >> 32 != 0)) {
        refuse(fmt::format("the number {}", number));
    }
    return body_->add_constant(wanted, wanted == Type::I32 ? static_cast<u32>(number) : static_cast<u64>(number));
}

Type Function::type_of_both(const Operand& a, const Operand& b, const char* operation) const {
    const Operand& typed = a.literal_ == Type::Void ? a : b;
    if (typed.literal_ != Type::Void)
        body_->fail(fmt::format("{}: a bare number has no type; use constant()", operation));
    const Type type = body_->locals[index_of(typed.value_, operation)].type;
    if (type == Type::Void) body_->fail(fmt::format("{}: an operand is the result of a Void function", operation));
    return type;
}

const Signature& Function::signature() const { return body_->signature; }
Type Function::type(Value value) const { return body_->locals[index_of(value, "type")].type; }
void Function::mark(u32 tag) { body_->mark = tag; }

Value Function::parameter(size_t index) {
    if (index >= signature().parameters.size()) {
        body_->fail(fmt::format("parameter: {} has no number {}", to_string(signature()), index));
    }
    return value_at(index + 1);
}

Value Function::constant(Type type, Operand number) { return value_at(local_of(number, type, __func__)); }

Value Function::address_of(Function function) {
    Recorder recorder(*this, __func__);
    return recorder.compute(Type::I64, {.op = Op::entry_of, .immediate = recorder.number_of(function)});
}

Value Function::address_of_data(ModuleData data) {
    Recorder recorder(*this, __func__);
    recorder.require(data.module_ != nullptr, "a handle is empty");
    recorder.require(data.module_ == body_->module, "the data belongs to another module");
    return recorder.compute(Type::I64, {.op = Op::data_of, .immediate = data.index_});
}

Value Function::stack_area(size_t size) {
    Recorder recorder(*this, __func__);
    recorder.require(size <= max_frame_size - body_->stack_size, "the frame would be larger than max_frame_size");
    const Value area = recorder.compute(Type::I64, {.op = Op::stack_area, .immediate = body_->stack_size});
    body_->stack_size += align_up(size, 16);
    return area;
}

Variable Function::variable(Type type) {
    Recorder(*this, __func__).require(type != Type::Void, "it cannot be Void");
    return {body_, body_->add_local({Kind::Variable, type})};
}

Value Function::get(Variable variable) {
    const Local local{index_of(variable, __func__)};
    return Recorder(*this, __func__).compute(body_->locals[local].type, Step::copy(no_local, local));
}

void Function::set(Variable variable, Operand value) {
    Recorder recorder(*this, __func__);
    const Local local{index_of(variable, __func__)};
    recorder.append(Step::copy(local, recorder.local(value, body_->locals[local].type)));
}

#define BINARY(name, ...) \
    Value Function::name(Operand a, Operand b) { return Recorder(*this, #name).binary(a, b, __VA_ARGS__); }
BINARY(add, Op::add, Op::fadd)
BINARY(sub, Op::sub, Op::fsub)
BINARY(mul, Op::mul, Op::fmul)
BINARY(div, Op::div_signed, Op::fdiv)
BINARY(rem, Op::rem_signed)
BINARY(div_unsigned, Op::div_unsigned)
BINARY(rem_unsigned, Op::rem_unsigned)
BINARY(bit_and, Op::bit_and)
BINARY(bit_or, Op::bit_or)
BINARY(bit_xor, Op::bit_xor)
BINARY(shift_left, Op::shl)
BINARY(shift_right, Op::sar)
BINARY(shift_right_unsigned, Op::shr)
BINARY(rotate_left, Op::rol)
BINARY(rotate_right, Op::ror)
#undef BINARY

Value Function::neg(Value a) {
    Recorder recorder(*this, __func__);
    const Type type = recorder.type(a);
    if (!is_float(type)) return recorder.unary(type, Op::neg, type, a);
    return bit_cast(type, bit_xor(bit_cast(integer_like(type), a), u64{1} << (bits_in(ir_type(type)) - 1)));
}

Value Function::sqrt(Value a) {
    Recorder recorder(*this, __func__);
    const Type type = recorder.float_type(a);
    return recorder.unary(type, Op::fsqrt, type, a, float_options());
}

Value Function::compare(Condition condition, Operand a, Operand b) {
    using enum Condition;
    Recorder recorder(*this, __func__);
    const Type type = type_of_both(a, b, __func__);
    ir::Inst inst{
        Op::compare, ir_type(type), static_cast<u16>(condition), 0, {recorder.local(a, type), recorder.local(b, type)}};
    static_assert(static_cast<u8>(BelowEqual) == static_cast<u8>(ir::Condition::BelowEqual));
    if (!is_float(type)) return recorder.compute(Type::I32, inst);

    recorder.require(condition < Below, "floats have no unsigned order");
    if (condition == Greater || condition == GreaterEqual) std::swap(inst.args[0], inst.args[1]);
    const auto order = condition <= NotEqual                       ? ir::FloatCondition::Equal
                       : condition == Less || condition == Greater ? ir::FloatCondition::Less
                                                                   : ir::FloatCondition::LessEqual;
    const Value holds = recorder.compute(
        Type::I32, {Op::fcompare, inst.type, float_options(ir::FloatOptions{.signaling = condition > NotEqual}), 0,
                    inst.args, static_cast<i64>(order)});
    return condition == NotEqual ? compare(Equal, holds, 0) : holds;
}

Value Function::select(Value condition, Operand if_true, Operand if_false) {
    Recorder recorder(*this, __func__);
    const Type type = type_of_both(if_true, if_false, __func__);
    const Local tested = recorder.condition(condition);
    const Local first = recorder.local(if_true, type), second = recorder.local(if_false, type);
    if (is_float(type)) {
        const Type bits = integer_like(type);
        return bit_cast(type, select(condition, bit_cast(bits, value_at(first)), bit_cast(bits, value_at(second))));
    }
    const Type width = recorder.type(condition);
    return recorder.compute(type, {Op::select,
                                   ir_type(width),
                                   static_cast<u16>(ir::Condition::NotEqual),
                                   0,
                                   {tested, body_->add_constant(width, 0), first, second}});
}

Value Function::convert(Type type, Value value) { return Recorder(*this, __func__).convert(type, value, true); }
Value Function::convert_unsigned(Type type, Value value) {
    return Recorder(*this, __func__).convert(type, value, false);
}

Value Function::bit_cast(Type type, Value value) {
    Recorder recorder(*this, __func__);
    const Type from = recorder.type(value);
    recorder.require(type != Type::Void && is_narrow(type) == is_narrow(from), "the types differ in size");
    if (type == from) return value;
    return is_float(type) ? recorder.unary(type, Op::from_bits, type, value)
                          : recorder.unary(type, Op::bits_of, from, value);
}

Value Function::load(Memory memory, Value address, i32 offset) {
    Recorder recorder(*this, __func__);
    const auto [type, access] = info_of(memory);
    return recorder.compute(
        type, {Op::load, ir_type(type), std::bit_cast<u16>(access), 0, {recorder.local(address, Type::I64)}, offset});
}

void Function::store(Memory memory, Value address, Operand value, i32 offset) {
    Recorder recorder(*this, __func__);
    auto [type, access] = info_of(memory);
    access.is_signed = false;
    recorder.append({{Op::store,
                      ir_type(type),
                      std::bit_cast<u16>(access),
                      0,
                      {recorder.local(address, Type::I64), no_local, recorder.local(value, type)},
                      offset}});
}

Value Function::call(Function callee, const std::vector<Operand>& arguments) {
    Recorder recorder(*this, __func__);
    return recorder.call(callee.signature(), {.op = Op::invoke, .immediate = recorder.number_of(callee)}, arguments);
}

Value Function::call(const Signature& signature, Value address, const std::vector<Operand>& arguments) {
    Recorder recorder(*this, __func__);
    return recorder.call(signature, {.op = Op::invoke, .args = {recorder.local(address, Type::I64)}}, arguments);
}

void Function::tail_call(Function callee, const std::vector<Operand>& arguments) {
    Recorder recorder(*this, __func__);
    recorder.tail_call(callee.signature(), {.op = Op::tail_invoke, .immediate = recorder.number_of(callee)}, arguments);
}

void Function::tail_call(const Signature& signature, Value address, const std::vector<Operand>& arguments) {
    Recorder recorder(*this, __func__);
    recorder.tail_call(signature, {.op = Op::tail_invoke, .args = {recorder.local(address, Type::I64)}}, arguments);
}

Block Function::block(Heat heat) {
    body_->blocks.push_back({.is_cold = heat == Heat::Cold});
    return {body_, static_cast<u32>(body_->blocks.size() - 1)};
}

void Function::start(Block block) {
    const BlockId id = index_of(block, __func__);
    Recorder(*this, __func__).require(!body_->blocks[id].is_started, "the block was started before");
    if (body_->current != no_block) jump(block);
    body_->blocks[id].is_started = true;
    body_->order.push_back(body_->current = id);
}

void Function::jump(Block target) { Recorder(*this, __func__).end_block({.op = Op::jump}, index_of(target, __func__)); }

void Function::branch(Value condition, Block if_true, Block if_false) {
    Recorder recorder(*this, __func__);
    recorder.end_block(
        {.op = Op::fork, .type = ir_type(recorder.type(condition)), .args = {recorder.condition(condition)}},
        index_of(if_true, __func__), index_of(if_false, __func__));
}

void Function::ret() {
    Recorder recorder(*this, __func__);
    recorder.require(signature().result == Type::Void, "the function must return a value");
    recorder.end_block({.op = Op::give_back});
}

void Function::ret(Operand value) {
    Recorder recorder(*this, __func__);
    const Type type = signature().result;
    recorder.end_block({.op = Op::give_back, .type = ir_type(type), .args = {recorder.local(value, type)}});
}

void Function::trap() {
    const BlockId id = body_->current;
    Recorder(*this, __func__).end_block({.op = Op::trap});
    body_->blocks[id].is_cold = true;
}

}  // namespace transom::jit
