// Transom's compiler as a library: describe functions, compile them for this machine, and call them.
// docs/jit.md is the tutorial.
//
// The library installs no signal handler and replaces no allocator. Its only global state is the lists in which gdb and
// the unwinder find code. A Module, with its handles, is for one thread at a time, and any number may run a Code.
// Handles are valid for as long as their Module.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace transom::jit {

// Every misuse throws this, with a message that names the function and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// A pointer is an I64. Integers have no sign: each operation says how it reads them.
enum class Type : std::uint8_t { Void, I32, I64, F32, F64 };

// What a load reads or a store writes. The first five are I32 values; S sign-extends and U zero-extends.
enum class Memory : std::uint8_t { S8, U8, S16, U16, I32, I64, F32, F64 };

// Below and Above are unsigned, and for integers only. With a NaN, only NotEqual holds.
enum class Condition : std::uint8_t {
    Equal,
    NotEqual,
    Less,
    GreaterEqual,
    Greater,
    LessEqual,
    Below,
    AboveEqual,
    Above,
    BelowEqual,
};

// A cold block is expected to run rarely: it moves out of the way, and has no say in the use of registers.
enum class Heat : std::uint8_t { Hot, Cold };

// What Function::atomic makes of the value in memory and its operand.
enum class AtomicOperation : std::uint8_t { Exchange, Add, And, Or, Xor };

constexpr std::size_t max_parameters = 64;
constexpr std::size_t max_tail_arguments = 6;
constexpr std::size_t max_data_size = std::size_t{1} << 30;   // All of a module's.
constexpr std::size_t max_operations = std::size_t{1} << 24;  // In one function.
constexpr std::size_t max_frame_size = std::size_t{8} << 20;  // Its stack areas, and 8 bytes for a variable.

template <typename T>
constexpr Type type_of() {
    if constexpr (std::is_void_v<T>) {
        return Type::Void;
    } else if constexpr (std::is_pointer_v<T>) {
        return Type::I64;
    } else {
        static_assert(std::is_scalar_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                      "a type must be a 4- or 8-byte scalar");
        if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::F32 : Type::F64;
        return sizeof(T) == 4 ? Type::I32 : Type::I64;
    }
}

struct Signature {
    Type result = Type::Void;
    std::vector<Type> parameters;
    bool is_variadic = false;  // Only a C function can be.

    template <typename Result, typename... Parameters>
    static Signature of(Result (*)(Parameters...)) {
        return {type_of<Result>(), {type_of<Parameters>()...}, false};
    }
    template <typename Result, typename... Parameters>
    static Signature of(Result (*)(Parameters..., ...)) {
        return {type_of<Result>(), {type_of<Parameters>()...}, true};
    }
    bool operator==(const Signature&) const = default;
};

struct Body;

template <typename Kind>
class Handle {
public:
    Handle() = default;

private:
    friend class Function;
    Handle(const Body* owner, std::uint32_t index) : owner_(owner), index_(index) {}
    const Body* owner_ = nullptr;
    std::uint32_t index_ = 0;
};

// The result of an operation. It can be used wherever every path has come through that operation.
using Value = Handle<struct ValueKind>;
// Can be set any number of times, and starts at zero.
using Variable = Handle<struct VariableKind>;
using Block = Handle<struct BlockKind>;

// Bytes that a module declares, and of which each Code has its own copy.
class ModuleData {
public:
    ModuleData() = default;

private:
    friend class Function;
    friend class Module;
    ModuleData(const void* module, std::uint32_t index) : module_(module), index_(index) {}
    const void* module_ = nullptr;
    std::uint32_t index_ = 0;
};

// A value, or a number that takes the type that is wanted in its place.
class Operand {
public:
    Operand(Value value) : value_(value) {}
    Operand(std::integral auto number) : literal_(Type::I64), integer_(static_cast<std::int64_t>(number)) {}
    Operand(double number) : literal_(Type::F64), real_(number) {}

private:
    friend class Function;
    Value value_;
    Type literal_ = Type::Void;
    std::int64_t integer_ = 0;
    double real_ = 0;
};

// Appends operations to the current block of one function. Its first block is current from the start.
class Function {
public:
    struct Checked {
        Value result;     // Wrapped.
        Value overflows;  // An I32 that is 0 or 1.
    };
    struct Case {
        std::int64_t value;
        Block target;
    };

    const Signature& signature() const;
    Type type(Value value) const;

    Value parameter(std::size_t index);
    Value constant(Type type, Operand number);
    Value pointer(const void* address) { return constant(Type::I64, reinterpret_cast<std::intptr_t>(address)); }
    Value address_of(Function function);
    Value address_of_data(ModuleData data);
    // The address of that many uninitialised bytes in the function's frame, aligned to 16.
    Value stack_area(std::size_t size);

    Variable variable(Type type);
    Value get(Variable variable);
    void set(Variable variable, Operand value);

    // Both operands have one type. Integers wrap; floats follow IEEE 754, and a NaN's sign and payload are the host's.
    Value add(Operand a, Operand b);
    Value sub(Operand a, Operand b);
    Value mul(Operand a, Operand b);
    Value neg(Value a);
    Value sqrt(Value a);
    // Integer division truncates, and never traps: a / 0 is all ones, a % 0 is a, and the one signed overflow wraps.
    Value div(Operand a, Operand b);
    Value rem(Operand a, Operand b);
    Value div_unsigned(Operand a, Operand b);
    Value rem_unsigned(Operand a, Operand b);
    Value bit_and(Operand a, Operand b);
    Value bit_or(Operand a, Operand b);
    Value bit_xor(Operand a, Operand b);
    // The count is taken modulo the width.
    Value shift_left(Operand a, Operand count);
    Value shift_right(Operand a, Operand count);
    Value shift_right_unsigned(Operand a, Operand count);
    Value rotate_left(Operand a, Operand count);
    Value rotate_right(Operand a, Operand count);

    // For integers, and of the operand's type. Zero has as many leading and trailing zeros as it has bits.
    Value leading_zeros(Value a);
    Value trailing_zeros(Value a);
    Value count_ones(Value a);
    Value swap_bytes(Value a);
    // The upper half of the double-width product.
    Value mul_high(Operand a, Operand b);
    Value mul_high_unsigned(Operand a, Operand b);
    // Also tell whether the true result is out of the type's range.
    Checked add_checked(Operand a, Operand b);
    Checked sub_checked(Operand a, Operand b);
    Checked mul_checked(Operand a, Operand b);
    Checked add_checked_unsigned(Operand a, Operand b);
    Checked sub_checked_unsigned(Operand a, Operand b);
    Checked mul_checked_unsigned(Operand a, Operand b);

    // From a float to a whole number of the same type. The last gives the nearest, and in a tie the even one.
    Value floor(Value a);
    Value ceil(Value a);
    Value trunc(Value a);
    Value round_even(Value a);
    // a * b + c, rounded once. On a processor without the instruction it is slow, and always rounds to nearest.
    Value fma(Operand a, Operand b, Operand c);

    // Gives an I32 that is 0 or 1.
    Value compare(Condition condition, Operand a, Operand b);
    // Here and in branch, a condition is any integer, and holds unless it is zero.
    Value select(Value condition, Operand if_true, Operand if_false);

    // Keep the number, taking integers as signed or as unsigned. A narrower integer keeps the low bits. A float becomes
    // an integer by truncation; beyond the range it gives the nearest end, and a NaN gives the upper one.
    Value convert(Type type, Value value);
    Value convert_unsigned(Type type, Value value);
    // Keeps the bits, between an integer and a float of one size.
    Value bit_cast(Type type, Value value);

    // Addresses need no alignment. Accesses happen in order, and none is left out.
    Value load(Memory memory, Value address, std::int32_t offset = 0);
    void store(Memory memory, Value address, Operand value, std::int32_t offset = 0);

    // Sequentially consistent accesses to a U8, U16, I32 or I64, whose address must be a multiple of its size.
    Value atomic_load(Memory memory, Value address);
    void atomic_store(Memory memory, Value address, Operand value);
    // These two give what was in memory before. The second stores only if that equals `expected`, cut to its size.
    Value atomic(AtomicOperation operation, Memory memory, Value address, Operand value);
    Value compare_exchange(Memory memory, Value address, Operand expected, Operand desired);
    // Other threads see all earlier accesses before any later one.
    void fence();

    // The result of a Void function cannot be used. An exception from the callee passes through to the caller.
    Value call(Function callee, const std::vector<Operand>& arguments);
    Value call(const Signature& signature, Value address, const std::vector<Operand>& arguments);
    template <typename CFunction>
    Value call(CFunction* callee, const std::vector<Operand>& arguments) {
        return call(Signature::of(callee), pointer(reinterpret_cast<const void*>(callee)), arguments);
    }

    Block block(Heat heat = Heat::Hot);
    // The number by which jump_indirect knows the block. They count from 0, in the order of first asking.
    std::uint32_t label(Block block);
    // Makes a block current, once. If the one before has not ended, it runs on into this one.
    void start(Block block);
    // Each of these ends the current block.
    void jump(Block target);
    void branch(Value condition, Block if_true, Block if_false);
    // Goes to the case that has the integer's value. Cases that lie close together become a jump table.
    void switch_on(Value value, const std::vector<Case>& cases, Block otherwise);
    // Goes to the target that has this label. Nothing checks that one has.
    void jump_indirect(Value label, const std::vector<Block>& targets);
    // Returns what the callee does, which takes this function's place on the stack, so the stack areas are gone. It
    // has the same result type, is not variadic, and has at most max_tail_arguments or else the same parameters.
    void tail_call(Function callee, const std::vector<Operand>& arguments);
    void tail_call(const Signature& signature, Value address, const std::vector<Operand>& arguments);
    void ret();
    void ret(Operand value);
    // Raises SIGILL. For where control cannot come, such as after a call that never returns.
    void trap();

    // Tags the operations that follow, for Code::mark_at.
    void mark(std::uint32_t tag);

private:
    friend class Module;
    friend class Recorder;
    explicit Function(Body& body) : body_(&body) {}
    std::uint32_t local_of(const Operand& operand, Type wanted, const char* operation) const;
    static bool is_value(const Operand* operand) { return operand->literal_ == Type::Void; }
    Type type_of_both(const Operand& a, const Operand& b, const char* operation) const;
    template <typename Kind>
    std::uint32_t index_of(Handle<Kind> handle, const char* operation) const;
    Value value_at(std::uint32_t local) const { return {body_, local}; }

    Body* body_;
};

enum Optimisation : unsigned {
    Constants = 1,    // Follows constants, and variables that are set once, across blocks.
    Inlining = 2,     // Of small functions without loops, recursive ones too.
    Selection = 4,    // Turns short branches into conditional moves.
    Rotation = 8,     // Copies short blocks, so that a loop tests at its end.
    Registers = 16,   // Keeps variables in them.
    Division = 32,    // By a constant, becomes multiplication.
    Addressing = 64,  // Merges sums into addresses, and tests into branches.
};

struct Options {
    // The functions are the same to call, but an interpreter runs them as they were described.
    bool interpret = false;
    unsigned without = 0;  // A set of Optimisations.
    // Listings are appended to these.
    std::string* ir = nullptr;
    std::string* host_code = nullptr;
    // Appends the functions' names to /tmp/perf-PID.map, where Linux's perf looks for them.
    bool perf_map = false;
};

// Owns compiled functions, in memory that is never writable and executable at once. It needs its Module no longer.
class Code {
public:
    Code(Code&& other) noexcept;
    Code& operator=(Code&& other) noexcept;
    ~Code();

    // As in get<int(int, double)>("name"), which must match the function's signature.
    template <typename CFunction>
    CFunction* get(const std::string& name) const {
        return reinterpret_cast<CFunction*>(address_of(name, Signature::of(static_cast<CFunction*>(nullptr))));
    }

    // The same, for a signature that is known only at run time.
    void* address_of(const std::string& name, const Signature& signature) const;

    // This code's copy of the module's data of that name.
    void* data(const std::string& name) const;

    // The tag of the load or store that has faulted at this address. Safe in a signal handler.
    // An interpreter knows only the last access of any thread.
    std::optional<std::uint32_t> mark_at(const void* instruction) const;

private:
    friend class Module;
    struct Parts;
    explicit Code(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

// Functions that can call each other, in any order.
class Module {
public:
    Module();
    Module(Module&& other) noexcept;
    Module& operator=(Module&& other) noexcept;
    ~Module();

    Function function(const std::string& name, const Signature& signature);
    // That many bytes, aligned to 16, which start as a copy of `initial` or else as zeros.
    ModuleData data(const std::string& name, std::size_t size, const void* initial = nullptr);
    // The same, in memory that cannot be written.
    ModuleData constant_data(const std::string& name, std::size_t size, const void* bytes);
    Code compile(const Options& options = {}) const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace transom::jit
