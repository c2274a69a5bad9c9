// The C interface's operations: each converts its arguments, calls a member of Function, and numbers the result.
#include "jit/c/handles.h"

using namespace transom::jit;

namespace {

template <typename Item>
struct Array {
    const Item* items;
    size_t count;

    std::span<const Item> span() const { return {items, count}; }
};

// The enumerations are all `int` in C, so these tell them apart.
// clang-format off
struct AsType { TransomType number; };
struct AsMemory { TransomMemory number; };
struct AsCondition { TransomCondition number; };
struct AsAtomic { TransomAtomicOperation number; };
struct AsHeat { TransomHeat number; };
// clang-format on

class Converter {
public:
    explicit Converter(TransomModule& module) : module_(module) {}

    static auto in(auto plain) { return plain; }
    static Type in(AsType type) { return type_from_c(type.number); }
    static Memory in(AsMemory memory) {
        return from_c<Memory::F64, TRANSOM_MEMORY_F64>(memory.number, "TransomMemory");
    }
    static Condition in(AsCondition condition) {
        return from_c<Condition::BelowEqual, TRANSOM_BELOW_EQUAL>(condition.number, "TransomCondition");
    }
    static AtomicOperation in(AsAtomic operation) {
        return from_c<AtomicOperation::Xor, TRANSOM_ATOMIC_XOR>(operation.number, "TransomAtomicOperation");
    }
    static Heat in(AsHeat heat) { return from_c<Heat::Cold, TRANSOM_COLD>(heat.number, "TransomHeat"); }
    static Signature in(const TransomSignature* signature) { return signature_from_c(*signature); }
    static Function in(TransomFunction* function) {
        if (!function) throw Error("a function is null");
        return function->function;
    }
    Value in(TransomValue value) const { return module_.values[value]; }
    Variable in(TransomVariable variable) const { return module_.variables[variable]; }
    Block in(TransomBlock block) const { return module_.blocks[block]; }
    ModuleData in(TransomData data) const { return module_.data[data]; }
    Function::Case in(TransomCase each) const { return {each.value, in(each.target)}; }
    std::vector<Operand> in(Array<TransomValue> values) const { return all<Operand>(values); }
    std::vector<Block> in(Array<TransomBlock> blocks) const { return all<Block>(blocks); }
    std::vector<Function::Case> in(Array<TransomCase> cases) const { return all<Function::Case>(cases); }

    static uint32_t out(uint32_t label) { return label; }
    static TransomType out(Type type) { return static_cast<TransomType>(type); }
    TransomValue out(Value value) const { return module_.values.add(value); }
    TransomVariable out(Variable variable) const { return module_.variables.add(variable); }
    TransomBlock out(Block block) const { return module_.blocks.add(block); }
    TransomChecked out(Function::Checked checked) const { return {out(checked.result), out(checked.overflows)}; }

private:
    template <typename Result, typename Item>
    std::vector<Result> all(Array<Item> array) const {
        std::vector<Result> results;
        results.reserve(array.count);
        for (const Item& item : array.span()) results.emplace_back(in(item));
        return results;
    }

    TransomModule& module_;
};

auto describe(TransomFunction* f, auto member, auto... arguments) noexcept {
    return attempt(f ? f->module : nullptr, [&] {
        const Converter convert(*f->module);
        if constexpr (std::is_void_v<decltype(member(f->function, convert.in(arguments)...))>) {
            member(f->function, convert.in(arguments)...);
        } else {
            return convert.out(member(f->function, convert.in(arguments)...));
        }
    });
}

using Values = Array<TransomValue>;

}  // namespace

// Defines transom_NAME, whose parameters come in brackets, as a call of the member with the further arguments.
#define OPERATION_AS(member, Result, name, parameters, ...)              \
    Result transom_##name parameters {                                   \
        return describe(f, [](Function function, const auto&... given) { \
            return function.member(given...);                            \
        } __VA_OPT__(, ) __VA_ARGS__);                                   \
    }
#define OPERATION(Result, name, ...) OPERATION_AS(name, Result, name, __VA_ARGS__)

// clang-format off
#define UNARY(name) OPERATION(TransomValue, name, (TransomFunction* f, TransomValue a), a)
UNARY(neg)
UNARY(sqrt)
UNARY(leading_zeros)
UNARY(trailing_zeros)
UNARY(count_ones)
UNARY(swap_bytes)
UNARY(floor)
UNARY(ceil)
UNARY(trunc)
UNARY(round_even)
#undef UNARY

#define BINARY(name) OPERATION(TransomValue, name, (TransomFunction* f, TransomValue a, TransomValue b), a, b)
BINARY(add)
BINARY(sub)
BINARY(mul)
BINARY(div)
BINARY(rem)
BINARY(div_unsigned)
BINARY(rem_unsigned)
BINARY(bit_and)
BINARY(bit_or)
BINARY(bit_xor)
BINARY(shift_left)
BINARY(shift_right)
BINARY(shift_right_unsigned)
BINARY(rotate_left)
BINARY(rotate_right)
BINARY(mul_high)
BINARY(mul_high_unsigned)
#undef BINARY

#define CHECKED(name) OPERATION(TransomChecked, name, (TransomFunction* f, TransomValue a, TransomValue b), a, b)
CHECKED(add_checked)
CHECKED(sub_checked)
CHECKED(mul_checked)
CHECKED(add_checked_unsigned)
CHECKED(sub_checked_unsigned)
CHECKED(mul_checked_unsigned)
#undef CHECKED

#define CONVERSION(name) \
    OPERATION(TransomValue, name, (TransomFunction* f, TransomType type, TransomValue value), AsType{type}, value)
CONVERSION(convert)
CONVERSION(convert_unsigned)
CONVERSION(bit_cast)
#undef CONVERSION

OPERATION(TransomType, type, (TransomFunction* f, TransomValue value), value)
OPERATION(TransomValue, parameter, (TransomFunction* f, size_t index), index)
OPERATION_AS(constant, TransomValue, integer, (TransomFunction* f, TransomType type, int64_t number),
             AsType{type}, number)
OPERATION_AS(constant, TransomValue, float, (TransomFunction* f, TransomType type, double number), AsType{type}, number)
OPERATION(TransomValue, pointer, (TransomFunction* f, const void* address), address)
OPERATION(TransomValue, address_of, (TransomFunction* f, TransomFunction* function), function)
OPERATION(TransomValue, address_of_data, (TransomFunction* f, TransomData data), data)
OPERATION(TransomValue, stack_area, (TransomFunction* f, size_t size), size)

OPERATION(TransomVariable, variable, (TransomFunction* f, TransomType type), AsType{type})
OPERATION(TransomValue, get, (TransomFunction* f, TransomVariable variable), variable)
OPERATION(void, set, (TransomFunction* f, TransomVariable variable, TransomValue value), variable, value)

OPERATION(TransomValue, fma, (TransomFunction* f, TransomValue a, TransomValue b, TransomValue c), a, b, c)
OPERATION(TransomValue, compare, (TransomFunction* f, TransomCondition condition, TransomValue a, TransomValue b),
          AsCondition{condition}, a, b)
OPERATION(TransomValue, select,
          (TransomFunction* f, TransomValue condition, TransomValue if_true, TransomValue if_false),
          condition, if_true, if_false)

OPERATION(TransomValue, load, (TransomFunction* f, TransomMemory memory, TransomValue address, int32_t offset),
          AsMemory{memory}, address, offset)
OPERATION(void, store,
          (TransomFunction* f, TransomMemory memory, TransomValue address, TransomValue value, int32_t offset),
          AsMemory{memory}, address, value, offset)
OPERATION(TransomValue, atomic_load, (TransomFunction* f, TransomMemory memory, TransomValue address),
          AsMemory{memory}, address)
OPERATION(void, atomic_store, (TransomFunction* f, TransomMemory memory, TransomValue address, TransomValue value),
          AsMemory{memory}, address, value)
OPERATION(TransomValue, atomic,
          (TransomFunction* f, TransomAtomicOperation operation, TransomMemory memory, TransomValue address,
           TransomValue value),
          AsAtomic{operation}, AsMemory{memory}, address, value)
OPERATION(TransomValue, compare_exchange,
          (TransomFunction* f, TransomMemory memory, TransomValue address, TransomValue expected, TransomValue desired),
          AsMemory{memory}, address, expected, desired)
OPERATION(void, fence, (TransomFunction* f))

#define CALLS(Result, name)                                                                                      \
    OPERATION(Result, name, (TransomFunction* f, TransomFunction* callee, const TransomValue* arguments,         \
                             size_t count), callee, Values{arguments, count})                                    \
    OPERATION_AS(name, Result, name##_address,                                                                   \
                 (TransomFunction* f, const TransomSignature* signature, TransomValue address,                   \
                  const TransomValue* arguments, size_t count), signature, address, Values{arguments, count})
CALLS(TransomValue, call)
CALLS(void, tail_call)
#undef CALLS

OPERATION(TransomBlock, block, (TransomFunction* f, TransomHeat heat), AsHeat{heat})
OPERATION(uint32_t, label, (TransomFunction* f, TransomBlock block), block)
OPERATION(void, start, (TransomFunction* f, TransomBlock block), block)
OPERATION(void, jump, (TransomFunction* f, TransomBlock target), target)
OPERATION(void, branch, (TransomFunction* f, TransomValue condition, TransomBlock if_true, TransomBlock if_false),
          condition, if_true, if_false)
OPERATION(void, switch_on,
          (TransomFunction* f, TransomValue value, const TransomCase* cases, size_t count, TransomBlock otherwise),
          value, Array<TransomCase>{cases, count}, otherwise)
OPERATION(void, jump_indirect, (TransomFunction* f, TransomValue label, const TransomBlock* targets, size_t count),
          label, Array<TransomBlock>{targets, count})
OPERATION(void, ret, (TransomFunction* f, TransomValue value), value)
OPERATION_AS(ret, void, ret_void, (TransomFunction* f))
OPERATION(void, trap, (TransomFunction* f))
OPERATION(void, mark, (TransomFunction* f, uint32_t tag), tag)
// clang-format on
