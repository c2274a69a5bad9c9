#include "jit/interpreter.h"

#include <alloca.h>

#include <algorithm>
#include <cfenv>
#include <csignal>
#include <map>

#include "ir/evaluate.h"
#include "support/bits.h"

namespace transom::jit {
namespace {

Type type_of(ir::Type type) { return std::array{Type::I64, Type::I32, Type::F32, Type::F64}[static_cast<u8>(type)]; }

Value to_word(Function f, Value value) {
    return f.convert_unsigned(Type::I64, f.bit_cast(integer_like(f.type(value)), value));
}
Value from_word(Function f, Type type, Value word) { return f.bit_cast(type, f.convert(integer_like(type), word)); }

Rounding callers_rounding() {
    switch (std::fegetround()) {
        case FE_TOWARDZERO: return Rounding::TowardZero;
        case FE_DOWNWARD: return Rounding::Down;
        case FE_UPWARD: return Rounding::Up;
        default: return Rounding::NearestEven;
    }
}

// What one call of C passes, which for a variadic function is more than its signature tells.
struct CallShape {
    Signature signature;
    std::vector<Type> arguments;

    std::string name() const { return "gate " + to_string(signature) + to_string({.parameters = arguments}); }
};

void describe_gate(Function f, const CallShape& shape) {
    std::vector<Operand> arguments;
    arguments.reserve(shape.arguments.size());
    for (i32 offset = 0; const Type type : shape.arguments) {
        arguments.emplace_back(
            from_word(f, type, f.load(Memory::I64, f.parameter(1), std::exchange(offset, offset + 8))));
    }
    const Value result = f.call(shape.signature, f.parameter(0), arguments);
    f.ret(shape.signature.result == Type::Void ? Operand(0) : to_word(f, result));
}

}  // namespace

Interpreter::Interpreter(std::vector<Body> bodies) : bodies_(std::move(bodies)) {
    Module glue;
    std::map<std::string, size_t> gate_numbers;
    for (Body& body : bodies_) {
        Function f = glue.function(std::to_string(body.number), body.signature);
        const Value words = f.stack_area(sizeof(u64) * body.signature.parameters.size());
        for (i32 i = 0; i < std::ssize(body.signature.parameters); ++i)
            f.store(Memory::I64, words, to_word(f, f.parameter(i)), 8 * i);
        const Value result = f.call(run, {f.pointer(this), body.number, words});
        body.signature.result == Type::Void ? f.ret() : f.ret(from_word(f, body.signature.result, result));

        CallShape shape;
        for (BasicBlock& block : body.blocks) {
            for (Step& step : block.steps) {
                if (step.op == Op::argument) shape.arguments.push_back(type_of(step.type));
                if (step.op == Op::argument && !step.options) shape.signature.parameters.push_back(type_of(step.type));
                if (step.op != Op::invoke) continue;
                if (step.args[0]) {
                    shape.signature.result = body.locals[step.result].type;
                    shape.signature.is_variadic = step.options;
                    const auto [gate, is_new] = gate_numbers.emplace(shape.name(), gate_numbers.size());
                    if (is_new)
                        describe_gate(glue.function(gate->first, Signature::of(static_cast<Gate*>(nullptr))), shape);
                    step.immediate = static_cast<i64>(gate->second);
                }
                shape = {};
            }
        }
    }
    glue_ = glue.compile();
    for (const Body& body : bodies_) entries_.push_back(glue_->address_of(std::to_string(body.number), body.signature));
    gates_.resize(gate_numbers.size());
    for (const auto& [name, number] : gate_numbers) gates_[number] = glue_->get<Gate>(name);
}

u64 Interpreter::run(Interpreter* self, u64 function, const u64* arguments) {
    const Body& body = self->bodies_[function];
    // On the stack, like a compiled function's frame, so that runaway recursion ends in the same way.
    auto* const areas = static_cast<u8*>(alloca(body.stack_size + sizeof(u64) * body.locals.size()));
    auto* const locals = reinterpret_cast<u64*>(areas + body.stack_size);
    std::ranges::transform(body.locals, locals, &LocalInfo::bits);
    u64* const passed = static_cast<u64*>(alloca(sizeof(u64) * body.most_arguments + 1));
    u64* next_passed = passed;
    for (const BasicBlock* block = body.blocks.data();;) {
        for (const Step& step : block->steps) {
            const u64 a = locals[step.args[0]];
            u64 result = 0;
            switch (step.op) {
                case Op::copy: result = a; break;
                case Op::receive: result = arguments[step.immediate]; break;
                case Op::stack_area: result = reinterpret_cast<u64>(areas + step.immediate); break;
                case Op::argument: *next_passed++ = a; break;
                case Op::jump: block = &body.blocks[block->targets[0]]; break;
                case Op::fork: block = &body.blocks[block->targets[a == 0]]; break;
                case Op::give_back: return a;
                case Op::invoke: next_passed = passed; [[fallthrough]];
                default: result = self->perform(step, locals, passed);
            }
            if (step.result) locals[step.result] = result;
        }
    }
}

// A sanitizer would report the wild accesses that a user's own handler is there for.
[[gnu::no_sanitize("address", "undefined")]] u64 Interpreter::perform(const Step& step, const u64* locals,
                                                                      const u64* passed) {
    const u64 a = locals[step.args[0]], b = locals[step.args[1]], c = locals[step.args[2]];
    if (step.op == Op::entry_of) return reinterpret_cast<u64>(entries_[step.immediate]);
    if (is_in(step.op, ir::Family::Integer)) return ir::evaluate_integer(step, a, b, c, locals[step.args[3]]);
    if (is_computation(step.op)) {
        FloatEnvironment environment{.control = static_cast<u8>(callers_rounding())};
        return ir::evaluate(step, {a, b}, environment);
    }
    if (step.op == Op::invoke)
        return step.args[0] ? gates_[step.immediate](a, passed) : run(this, step.immediate, passed);
    if (step.op == Op::trap) raise(SIGILL), __builtin_trap();

    last_mark_.store(step.origin, std::memory_order_relaxed);
    const ir::Access access = step.access();
    auto* const bytes = reinterpret_cast<volatile u8*>(a + step.immediate);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    u64 value = 0;
    for (unsigned i = 0; i < access.size; ++i) {
        if (step.op == Op::store) {
            bytes[i] = c >> (8 * i);
        } else {
            value |= u64{bytes[i]} << (8 * i);
        }
    }
    return access.is_signed ? static_cast<u32>(sign_extend(value, 8 * access.size)) : value;
}

}  // namespace transom::jit
