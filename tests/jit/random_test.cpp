// Seeded random modules give the same results compiled, interpreted and evaluated in C++.
// TRANSOM_SEEDS=FIRST,COUNT picks other seeds.
#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <span>

#include "meanings.h"
#include "support/edge_floats.h"

namespace transom::jit {
namespace {

using enum Type;

constexpr int heap_size = 256;
constexpr int fuel_offset = heap_size + 8;
constexpr int fuel_for_call = 8;  // Keeps recursion within the stack.
struct Heap {
    std::array<u8, fuel_offset> bytes{};
    i64 fuel = 400;
};

struct Describing {
    Function f;
    std::span<const Function> functions;
    std::vector<Variable> variables;
    Value heap;
    Value constants;
};

struct Running {
    Heap& heap;
    std::vector<Bits> variables;
};

// Copies share it, so that a tree of them is not copied at each level.
template <typename Result, typename State>
class Action {
public:
    Action() = default;
    Action(const std::invocable<State&> auto& act) : act_(std::make_shared<std::function<Result(State&)>>(act)) {}
    Result operator()(State& state) const { return (*act_)(state); }

private:
    std::shared_ptr<std::function<Result(State&)>> act_;
};

// Each piece of a program can describe itself, and can run.
struct Node {
    Action<Value, Describing> describe;
    Action<Bits, Running> run;
};

struct RandomBlock {
    std::vector<Node> statements;
    Node condition;
    // A branch has two, and a switch one for each case and one more. One past the last block returns.
    std::vector<size_t> targets;
    enum class Ending : u8 { Branch, Switch, IndirectJump } ending;
    Type tested;
    std::vector<Bits> cases;
    bool is_cold;

    size_t target_for(Bits value) const {
        if (ending == Ending::Branch) return targets[value == 0];
        if (ending == Ending::IndirectJump) return targets[value % targets.size()];
        return targets[std::ranges::find(cases, value) - cases.begin()];
    }
};

struct RandomFunction {
    Signature signature;
    std::vector<Type> variables;  // The parameters come first.
    std::vector<RandomBlock> blocks;
    Node result;
    bool ends_with_tail_call = false;  // Describing the result then ends the block.
};

i64 mix_in_c(i32 a, double b, i64 c, float d) {
    return static_cast<i64>(static_cast<u64>(a) * 3 + (b < d) + static_cast<u64>(c) * 5);
}

// Any block may lead to any other, and any function call any other. Both use up fuel.
class RandomModule {
public:
    explicit RandomModule(u64 seed) : random_(seed), functions_(1 + below(4)) {
        for (RandomFunction& function : functions_) {
            const bool is_first = &function == functions_.data();
            function.signature.result = is_first ? I64 : any_type();
            function.signature.parameters.resize(is_first ? 0 : below(below(4) == 0 ? 24 : 4));
            std::ranges::generate(function.signature.parameters, [&] { return any_type(); });
        }
        // Only then can a tail call have many arguments.
        if (functions_.size() > 2 && below(2)) functions_.back().signature = functions_[1].signature;
        std::ranges::generate(constants_, [&] { return random_.bits(); });
        for (RandomFunction& function : functions_) fill(function);
    }

    Bits run(Heap& heap) const { return run(functions_[0], heap, {}); }

    Module describe() const {
        Module module;
        const Heap initial;
        const ModuleData constants = module.constant_data("constants", constants_.size(), constants_.data());
        const ModuleData heap = module.data("heap", sizeof initial, &initial);
        std::vector<Function> handles;
        handles.reserve(functions_.size());
        for (const RandomFunction& each : functions_)
            handles.push_back(module.function(std::to_string(handles.size()), each.signature));
        for (size_t i = 0; Function f : handles)
            describe(functions_[i++], {f, handles, {}, f.address_of_data(heap), f.address_of_data(constants)});
        return module;
    }

private:
    static bool may_loop(const RandomBlock& block, size_t number) { return std::ranges::min(block.targets) <= number; }

    static Bits run(const RandomFunction& function, Heap& heap, std::vector<Bits> arguments) {
        Running state{heap, std::move(arguments)};
        state.variables.resize(function.variables.size());
        heap.fuel -= fuel_for_call;
        if (heap.fuel < 0) return 0;
        for (size_t at = 0; at < function.blocks.size();) {
            const RandomBlock& block = function.blocks[at];
            for (const Node& statement : block.statements) statement.run(state);
            if (may_loop(block, at) && --heap.fuel < 0) break;
            at = block.target_for(block.condition.run(state));
        }
        return function.result.run(state);
    }

    static void describe(const RandomFunction& function, Describing d) {
        Function& f = d.f;
        const auto burn_fuel = [&](int amount, Block if_empty) {
            const Block onward = f.block();
            const Value fuel = f.sub(f.load(Memory::I64, d.heap, fuel_offset), amount);
            f.store(Memory::I64, d.heap, fuel, fuel_offset);
            f.branch(f.compare(Condition::Less, fuel, 0), if_empty, onward);
            f.start(onward);
        };
        for (const Type type : function.variables) d.variables.push_back(f.variable(type));
        for (size_t i = 0; i < function.signature.parameters.size(); ++i) f.set(d.variables[i], f.parameter(i));
        std::vector<Block> blocks;
        blocks.reserve(function.blocks.size() + 1);
        for (const RandomBlock& block : function.blocks)
            blocks.push_back(f.block(block.is_cold ? Heat::Cold : Heat::Hot));
        blocks.push_back(f.block());
        const Block exhausted = f.block();
        burn_fuel(fuel_for_call, exhausted);
        for (size_t at = 0; const RandomBlock& block : function.blocks) {
            f.start(blocks[at]);
            for (const Node& statement : block.statements) statement.describe(d);
            if (may_loop(block, at++)) burn_fuel(1, blocks.back());
            describe_ending(f, block, block.condition.describe(d), blocks);
        }
        f.start(blocks.back());
        const Value result = function.result.describe(d);
        if (!function.ends_with_tail_call) f.ret(result);
        f.start(exhausted);
        f.ret(0);
    }

    static void describe_ending(Function f, const RandomBlock& block, Value value, std::span<const Block> blocks) {
        std::vector<Block> targets;
        targets.reserve(block.targets.size());
        for (const size_t target : block.targets) targets.push_back(blocks[target]);
        if (block.ending == RandomBlock::Ending::Branch) {
            block.targets[0] == block.targets[1] ? f.jump(targets[0]) : f.branch(value, targets[0], targets[1]);
        } else if (block.ending == RandomBlock::Ending::Switch) {
            std::vector<Function::Case> cases;
            cases.reserve(block.cases.size());
            for (const Bits bits : block.cases) cases.push_back({static_cast<i64>(bits), targets[cases.size()]});
            f.switch_on(value, cases, targets.back());
        } else {
            const Value choice = f.rem_unsigned(value, targets.size());
            Value label = f.constant(block.tested, f.label(targets[0]));
            for (size_t i = 1; i < targets.size(); ++i)
                label = f.select(f.compare(Condition::Equal, choice, i), f.label(targets[i]), label);
            f.jump_indirect(label, targets);
        }
    }

    size_t below(size_t limit) { return random_.bits() % limit; }
    Type any_integer() { return below(2) ? I32 : I64; }
    Type any_type() { return below(3) ? any_integer() : below(2) ? F32 : F64; }

    void fill(RandomFunction& function) {
        // Small functions are inlined; large ones run out of registers, then of slots.
        const size_t scale = std::array{1, 1, 2, 4, 8, 8, 16, 100}[below(8)];
        function.variables = function.signature.parameters;
        function.variables.insert(function.variables.end(), {I32, I64, F32, F64});
        for (size_t count = below(4 * scale); count > 0; --count) function.variables.push_back(any_type());
        variables_ = function.variables;
        function.blocks.resize(below(std::min<size_t>(scale, 24) + 1));
        for (size_t at = 0; RandomBlock & block : function.blocks) {
            const size_t count = function.blocks.size();
            block.statements.resize(below(below(2) ? 3 : scale + 1));
            std::ranges::generate(block.statements, [&] { return statement(); });
            choose_ending(block);
            ++at;
            for (size_t& target : block.targets) target = below(5) ? std::min(at + below(2), count) : below(count + 1);
            block.is_cold = below(10) == 0;
        }
        if (const size_t callee = below(functions_.size() + 1); below(2) && may_tail_call(function, callee)) {
            function.ends_with_tail_call = true;
            function.result = call_of(callee, true);
            return;
        }
        function.result = value(function.signature.result, 2);
        for (size_t i = 0; i < variables_.size(); ++i) {
            if (is_real(function.signature.result) || scale == 1 || below(4) == 0) continue;
            const Type type = function.signature.result;
            function.result = binary(binaries[0], type, function.result, conversion(type, variables_[i], variable(i)));
        }
    }

    void choose_ending(RandomBlock& block) {
        using enum RandomBlock::Ending;
        block.ending = std::array{Branch, Branch, Branch, Switch, Switch, IndirectJump}[below(6)];
        block.tested = any_integer();
        block.condition = block.ending == Branch && below(4) ? comparison(1) : value(block.tested, 2);
        if (block.ending == Switch) choose_cases(block);
        block.targets.resize(block.ending == Branch   ? 2
                             : block.ending == Switch ? block.cases.size() + 1
                                                      : 1 + below(5));
    }

    // Most lie in a window, which may wrap round, and to which the tested value is then usually confined.
    void choose_cases(RandomBlock& block) {
        const Type type = block.tested;
        const Bits start = (below(2) ? 8 : random_.integer()) - 8, window = Bits{8} << below(4);
        for (size_t count = below(20); count > 0; --count) {
            const Bits bits = converted(type, I64, true, below(6) ? start + below(window) : random_.integer());
            if (std::ranges::count(block.cases, bits) == 0) block.cases.push_back(bits);
        }
        if (below(4) == 0) return;
        const Node offset = binary(binaries[7], type, block.condition, literal(type, window - 1));
        block.condition = binary(binaries[0], type, offset, literal(type, converted(type, I64, true, start)));
    }

    Node statement() {
        if (below(4) == 0) return below(4) ? store() : atomic_store();
        const size_t index = below(variables_.size());
        const Node source = below(6) == 0    ? call(variables_[index])
                            : below(10) == 0 ? atomic(variables_[index])
                                             : value(variables_[index], below(4));
        return {[=](Describing& d) { return d.f.set(d.variables[index], source.describe(d)), Value(); },
                [=](Running& r) { return r.variables[index] = source.run(r); }};
    }

    Node value(Type type, size_t depth) {
        if (depth-- == 0) return below(3) ? variable_of(type) : constant(type);
        const Type other = any_type();
        switch (below(15)) {
            case 0: return conversion(type, other, value(other, depth));
            case 1: return conversion(type, I32, comparison(depth));
            case 2: return selection(type, depth);
            case 3: return load(type);
            case 4:
            case 6: return unary(type, depth);
            case 7: return is_real(type) ? fma(type, depth) : checked(type, depth);
            case 8: return conversion(type, I32, constant_byte(depth));
            case 5: return bit_cast(type, depth);
            default: {
                const Node left = value(type, depth), right = value(type, below(2) ? depth : 0);
                return binary(binaries[below(is_real(type) ? 4 : binaries.size())], type, left, right);
            }
        }
    }

    static Node variable(size_t index) {
        return {[=](Describing& d) { return d.f.get(d.variables[index]); },
                [=](Running& r) { return r.variables[index]; }};
    }
    Node variable_of(Type type) {
        size_t index = below(variables_.size());
        while (variables_[index] != type) index = (index + 1) % variables_.size();
        return variable(index);
    }

    static Node literal(Type type, Bits bits) {
        const Operand number = type == F32   ? from_bits<float>(bits)
                               : type == F64 ? from_bits<double>(bits)
                                             : Operand(bits);
        return {[=](Describing& d) { return d.f.constant(type, number); }, [=](Running&) { return bits; }};
    }
    Node constant(Type type) {
        if (below(2)) return literal(type, converted(type, I64, true, below(24) - 4));
        if (!is_real(type)) return literal(type, converted(type, I64, true, random_.integer()));
        return literal(type, random_.next(type == F32 ? soft_float::binary32 : soft_float::binary64));
    }

    // Operands are described in a fixed order, as they may load.
    static Node pair(const Node& left, const Node& right, auto describe, auto run) {
        return {[=](Describing& d) {
                    const Value a = left.describe(d);
                    return describe(d.f, a, right.describe(d));
                },
                [=](Running& r) { return run(left.run(r), right.run(r)); }};
    }
    static Node binary(Binary op, Type type, const Node& left, const Node& right) {
        return pair(
            left, right, [=](Function f, Value a, Value b) { return (f.*op.describe)(a, b); },
            [=](Bits a, Bits b) { return meaning(op, type, a, b); });
    }
    Node comparison(size_t depth) {
        const Type type = any_type();
        const auto condition = static_cast<Condition>(below(is_real(type) ? 6 : 10));
        const Node left = value(type, depth), right = value(type, depth);
        return pair(
            left, right, [=](Function f, Value a, Value b) { return f.compare(condition, a, b); },
            [=](Bits a, Bits b) { return meaning(condition, type, a, b); });
    }

    Node selection(Type type, size_t depth) {
        const Node condition = below(3) ? comparison(depth) : value(any_integer(), depth);
        const Node first = value(type, depth), second = value(type, depth);
        return {[=](Describing& d) { return d.f.select(condition.describe(d), first.describe(d), second.describe(d)); },
                [=](Running& r) { return (condition.run(r) ? first : second).run(r); }};
    }

    Node unary(Type type, size_t depth) {
        const Node operand = value(type, depth);
        const Unary op =
            is_real(type) ? float_unaries[below(float_unaries.size())] : integer_unaries[below(integer_unaries.size())];
        return {[=](Describing& d) { return (d.f.*op.describe)(operand.describe(d)); },
                [=](Running& r) { return meaning(op, type, operand.run(r)); }};
    }

    Node fma(Type type, size_t depth) {
        const Node a = value(type, depth), b = value(type, depth), c = value(type, depth);
        return {[=](Describing& d) { return d.f.fma(a.describe(d), b.describe(d), c.describe(d)); },
                [=](Running& r) { return fused(type, a.run(r), b.run(r), c.run(r)); }};
    }

    // Gives the result, inverted if it has overflowed.
    Node checked(Type type, size_t depth) {
        const CheckedBinary op = checked_binaries[below(checked_binaries.size())];
        const Node left = value(type, depth), right = value(type, depth);
        const auto describe = [=](Function f, Value a, Value b) {
            const Function::Checked outcome = (f.*op.describe)(a, b);
            return f.bit_xor(outcome.result, f.neg(f.convert(type, outcome.overflows)));
        };
        return pair(left, right, describe, [=](Bits a, Bits b) {
            const Bits wrapped = meaning(Binary{nullptr, false, op.symbol}, type, a, b);
            return converted(type, I64, false, wrapped ^ -overflows(op, type, a, b));
        });
    }

    Node constant_byte(size_t depth) {
        const Node index = binary(binaries[7], I64, value(I64, depth), literal(I64, constants_.size() - 1));
        return {[=](Describing& d) { return d.f.load(Memory::U8, d.f.add(d.constants, index.describe(d))); },
                [index, this](Running& r) -> Bits { return constants_[index.run(r)]; }};
    }

    Node conversion(Type to, Type from, const Node& operand) {
        const bool is_signed = below(2);
        const auto convert = is_signed ? &Function::convert : &Function::convert_unsigned;
        return {[=](Describing& d) { return (d.f.*convert)(to, operand.describe(d)); },
                [=](Running& r) { return converted(to, from, is_signed, operand.run(r)); }};
    }

    // Hosts differ in the bits of a NaN, so it becomes zero where those would show.
    Node without_nan(Type type, size_t depth) {
        const Node operand = value(type, depth);
        return {[=](Describing& d) {
                    const Value a = operand.describe(d);
                    return is_real(type) ? d.f.select(d.f.compare(Condition::Equal, a, a), a, 0) : a;
                },
                [=](Running& r) {
                    const Bits a = operand.run(r);
                    return meaning(Condition::Equal, type, a, a) ? a : 0;
                }};
    }

    Node bit_cast(Type type, size_t depth) {
        const Node operand = without_nan(type == I32 ? F32 : type == F32 ? I32 : type == I64 ? F64 : I64, depth);
        return {[=](Describing& d) { return d.f.bit_cast(type, operand.describe(d)); }, operand.run};
    }

    struct Access {
        Memory memory;
        size_t size;
        Node index;
        i32 offset;

        Value address(Describing& d) const { return d.f.add(d.heap, index.describe(d)); }
        u8* bytes(Running& r) const { return &r.heap.bytes[index.run(r) + offset]; }
    };
    Access access(Type type) {
        const size_t kind = type == I32 ? below(5) : type == I64 ? 5 : type == F32 ? 6 : 7;
        const Node masked = binary(binaries[7], I64, value(I64, below(2)), literal(I64, 15));
        const Node index = binary(binaries[10], I64, masked, literal(I64, below(4)));
        return {static_cast<Memory>(kind), std::array<size_t, 8>{1, 1, 2, 2, 4, 8, 4, 8}[kind], index,
                static_cast<i32>(below(heap_size / 2))};
    }
    Node load(Type type) {
        const Access a = access(type);
        return {[=](Describing& d) { return d.f.load(a.memory, a.address(d), a.offset); },
                [=](Running& r) -> Bits {
                    Bits bits = 0;
                    std::memcpy(&bits, a.bytes(r), a.size);
                    const bool is_signed = a.memory == Memory::S8 || a.memory == Memory::S16;
                    return is_signed ? static_cast<u32>(sign_extend(bits, 8 * a.size)) : bits;
                }};
    }
    Node store() {
        const Type type = any_type();
        const Access a = access(type);
        const Node source = without_nan(type, below(3));
        return {[=](Describing& d) { return d.f.store(a.memory, a.address(d), source.describe(d), a.offset), Value(); },
                [=](Running& r) {
                    const Bits bits = source.run(r);
                    return std::memcpy(a.bytes(r), &bits, a.size), bits;
                }};
    }

    // All go to the first few words, so that they meet.
    Access aligned_access(Type type) {
        const size_t size = type == I64 ? 8 : size_t{1} << below(3);
        const Memory memory = std::array{Memory::U8, Memory::U16, Memory::I32, Memory::I64}[std::countr_zero(size)];
        return {memory, size, binary(binaries[7], I64, value(I64, below(2)), literal(I64, 16 - size)), 0};
    }
    Node atomic_store() {
        const Type type = any_integer();
        const Access a = aligned_access(type);
        const Node source = value(type, 1);
        const bool is_fenced = below(2);
        return {[=](Describing& d) {
                    d.f.atomic_store(a.memory, a.address(d), source.describe(d));
                    if (is_fenced) d.f.fence();
                    return Value();
                },
                [=](Running& r) {
                    const Bits bits = source.run(r);
                    return std::memcpy(a.bytes(r), &bits, a.size), bits;
                }};
    }
    // A load, a comparing exchange that is given what is there or anything else, or one of the other operations.
    Node atomic(Type result) {
        enum Kind : u8 { Load, ExchangeIfSame, ExchangeIfEqual, Other };
        const Type type = any_integer();
        const Access a = aligned_access(type);
        const auto kind = static_cast<Kind>(std::min<size_t>(below(8), Other));
        const auto operation = static_cast<AtomicOperation>(below(5));
        const Node operand = value(type, 1), expected = value(type, 0);
        const auto describe = [=](Describing& d) {
            const Value address = a.address(d);
            if (kind == Load) return d.f.atomic_load(a.memory, address);
            if (kind == Other) return d.f.atomic(operation, a.memory, address, operand.describe(d));
            const Value wanted = kind == ExchangeIfSame ? d.f.load(a.memory, address) : expected.describe(d);
            return d.f.compare_exchange(a.memory, address, wanted, operand.describe(d));
        };
        const auto run_atomic = [=](Running& r) {
            u8* const bytes = a.bytes(r);
            Bits old = 0;
            std::memcpy(&old, bytes, a.size);
            const Bits wanted = expected.run(r);
            if (kind == Load || (kind == ExchangeIfEqual && std::memcmp(&wanted, &old, a.size) != 0)) return old;
            const Bits stored = kind == Other ? meaning(operation, old, operand.run(r)) : operand.run(r);
            std::memcpy(bytes, &stored, a.size);
            return old;
        };
        return conversion(result, type, {describe, run_atomic});
    }

    // One past the last function is that of C.
    Signature signature_of(size_t number) const {
        return number < functions_.size() ? functions_[number].signature : Signature::of(mix_in_c);
    }
    bool may_tail_call(const RandomFunction& caller, size_t callee) const {
        const Signature signature = signature_of(callee);
        return signature == caller.signature ||
               (signature.result == caller.signature.result && signature.parameters.size() <= max_tail_arguments);
    }

    Node call(Type type) {
        const size_t number = below(functions_.size() + 1);
        return conversion(type, signature_of(number).result, call_of(number, false));
    }

    // Directly, through a pointer, or of C.
    Node call_of(size_t number, bool is_tail) {
        const RandomFunction* const callee = number < functions_.size() ? &functions_[number] : nullptr;
        const Signature signature = signature_of(number);
        const bool is_direct = below(4) != 0;
        std::vector<Node> arguments;
        arguments.reserve(signature.parameters.size());
        for (const Type parameter : signature.parameters) arguments.push_back(value(parameter, below(2)));
        const auto describe = [=](Describing& d) {
            std::vector<Operand> values;
            values.reserve(arguments.size());
            for (const Node& argument : arguments) values.emplace_back(argument.describe(d));
            if (callee && is_direct) {
                if (!is_tail) return d.f.call(d.functions[number], values);
                d.f.tail_call(d.functions[number], values);
                return Value();
            }
            const Value address =
                callee ? d.f.address_of(d.functions[number]) : d.f.pointer(reinterpret_cast<void*>(mix_in_c));
            if (!is_tail) return d.f.call(signature, address, values);
            d.f.tail_call(signature, address, values);
            return Value();
        };
        const auto run_call = [=](Running& r) {
            std::vector<Bits> a;
            a.reserve(arguments.size());
            for (const Node& argument : arguments) a.push_back(argument.run(r));
            if (callee) return run(*callee, r.heap, a);
            return to_bits(
                mix_in_c(from_bits<i32>(a[0]), from_bits<double>(a[1]), from_bits<i64>(a[2]), from_bits<float>(a[3])));
        };
        return {describe, run_call};
    }

    EdgeFloats random_;
    std::vector<RandomFunction> functions_;
    std::array<u8, 32> constants_{};
    std::vector<Type> variables_;  // Of the function being filled.
};

TEST(RandomModules, AgreeWithTheirMeaning) {
    const char* const chosen = getenv("TRANSOM_SEEDS");
    u64 first = 0, count = 0;
    char comma = 0;
    ASSERT_TRUE(std::istringstream(chosen ? chosen : "0,600") >> first >> comma >> count) << "bad TRANSOM_SEEDS";
    for (u64 seed = first; seed < first + count; ++seed) {
        const RandomModule random(seed);
        Heap expected;
        const Bits result = random.run(expected);
        const Module module = random.describe();
        const auto some = static_cast<unsigned>(std::mt19937(seed)() % (2 * Addressing));
        for (const Options options : {Options{.interpret = true}, Options{}, Options{.without = some}}) {
            SCOPED_TRACE(testing::Message() << "TRANSOM_SEEDS=" << seed << ",1, without " << options.without
                                            << (options.interpret ? ", interpreted" : ""));
            const Code code = module.compile(options);
            ASSERT_EQ(code.get<Bits()>("0")(), result);
            const Heap& heap = *static_cast<Heap*>(code.data("heap"));
            ASSERT_EQ(heap.bytes, expected.bytes);
            ASSERT_EQ(heap.fuel, expected.fuel);
        }
    }
}

}  // namespace
}  // namespace transom::jit
