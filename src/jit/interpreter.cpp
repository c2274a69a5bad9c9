#include "jit/interpreter.h"

#include <alloca.h>

#include <algorithm>
#include <cfenv>
#include <csignal>
#include <map>

#include "ir/evaluate.h"
#include "jit/passes.h"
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

std::string glue_name(const Body& body) { return "interpreted " + body.name; }

template <typename Word>
u64 access_atomically(const Step& step, u64 address, Word operand, Word desired) {
    const std::atomic_ref word(*reinterpret_cast<Word*>(address));
    if (step.op == Op::load_acquire) return word.load();
    if (step.op == Op::compare_exchange) {
        word.compare_exchange_strong(operand, desired);
        return operand;
    }
    switch (static_cast<AtomicOperation>(step.immediate)) {
        case AtomicOperation::Exchange: return word.exchange(operand);
        case AtomicOperation::Add: return word.fetch_add(operand);
        case AtomicOperation::And: return word.fetch_and(operand);
        case AtomicOperation::Or: return word.fetch_or(operand);
        case AtomicOperation::Xor: return word.fetch_xor(operand);
    }
    __builtin_unreachable();
}

[[noreturn]] void trap() {
    raise(SIGILL);
    __builtin_trap();
}

}  // namespace

Interpreter::Interpreter(std::vector<Body> bodies, std::span<u8* const> data) : bodies_(std::move(bodies)) {
    Module glue;
    std::map<std::string, size_t> gate_numbers;
    for (Body& body : bodies_) {
        place_data(body, data);
        Function f = glue.function(glue_name(body), body.signature);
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
                const bool is_tail = step.op == Op::tail_invoke;
                if (step.op != Op::invoke && !is_tail) continue;
                if (is_tail) most_tail_arguments_ = std::max(most_tail_arguments_, shape.arguments.size());
                if (step.args[0]) {
                    shape.signature.result = is_tail ? body.signature.result : body.locals[step.result].type;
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
    for (const Body& body : bodies_) entries_.push_back(glue_->address_of(glue_name(body), body.signature));
    gates_.resize(gate_numbers.size());
    for (const auto& [name, number] : gate_numbers) gates_[number] = glue_->get<Gate>(name);
}

u64 Interpreter::run(Interpreter* self, u64 function, const u64* arguments) {
    u64* const onward = static_cast<u64*>(alloca(sizeof(u64) * self->most_tail_arguments_ + 1));
    for (;; arguments = onward) {
        const auto [value, call] = self->run_body(self->bodies_[function], arguments, onward);
        if (!call) return value;
        const std::optional<u64> callee = call->args[0] ? self->function_at(value) : call->immediate;
        if (!callee) return self->gates_[call->immediate](value, onward);
        function = *callee;
    }
}

std::optional<u64> Interpreter::function_at(u64 address) const {
    const auto found = std::ranges::equal_range(entries_, reinterpret_cast<void*>(address));
    return found.empty() ? std::nullopt : std::optional<u64>(found.begin() - entries_.begin());
}

Interpreter::Outcome Interpreter::run_body(const Body& body, const u64* arguments, u64* onward) {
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
                case Op::dispatch:
                    if (a >= block->table.size()) trap();
                    block = &body.blocks[block->table[a]];
                    break;
                case Op::give_back: return {a};
                case Op::tail_invoke: std::copy(passed, next_passed, onward); return {a, &step};
                case Op::invoke: next_passed = passed; [[fallthrough]];
                default: result = perform(step, locals, passed);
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
        return ir::evaluate(step, {a, b, c}, environment);
    }
    if (step.op == Op::invoke)
        return step.args[0] ? gates_[step.immediate](a, passed) : run(this, step.immediate, passed);
    if (step.op == Op::trap) trap();
    if (step.op == Op::fence) {
        std::atomic_thread_fence(std::memory_order_seq_cst);
        return 0;
    }

    last_mark_.store(step.origin, std::memory_order_relaxed);
    const ir::Access access = step.access();
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (!is_transfer(step.op)) {
        switch (access.size) {
            case 1: return access_atomically<u8>(step, a, b, c);
            case 2: return access_atomically<u16>(step, a, b, c);
            case 4: return access_atomically<u32>(step, a, b, c);
            default: return access_atomically<u64>(step, a, b, c);
        }
    }
    auto* const bytes = reinterpret_cast<volatile u8*>(a + step.immediate);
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
