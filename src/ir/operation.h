// The IR's vocabulary: types, operations and the options that refine them.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "support/float/float_environment.h"
#include "support/types.h"

namespace transom::ir {

// F16 serves FloatArithmetic but for fconvert, Bitwise, bits_of and from_bits. Its denormals are never flushed or
// reported.
enum class Type : u8 { I64, I32, F32, F64, V128, V256, F16 };

constexpr bool is_integer(Type type) { return type <= Type::I32; }
constexpr bool is_vector(Type type) { return type == Type::V128 || type == Type::V256; }
constexpr bool is_scalar(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr unsigned size_of(Type type) {
    constexpr std::array<u8, 7> sizes{8, 4, 4, 8, 16, 32, 2};
    return sizes[static_cast<u8>(type)];
}
constexpr unsigned bits_in(Type type) { return 8 * size_of(type); }

enum class Op : u8 {
#define OPERATION(name, ...) name,
#include "ir/operations.inc"
#undef OPERATION
};

// Operations that the same code deals with, in the evaluator and in each back end.
enum class Family : u8 {
    Nothing,
    Literal,
    State,
    Integer,
    FloatArithmetic,  // From floats to a float, or lane by lane.
    FloatOrder,
    FloatInteger,
    FloatBits,
    FloatState,
    Bitwise,           // At any float or vector type.
    VectorArithmetic,  // On integers, lane by lane.
    VectorShift,
    VectorWidening,
    VectorResize,
    VectorLong,      // Arithmetic on the low lanes, extended to twice their width.
    VectorPairwise,  // On neighbouring lanes.
    VectorAcross,    // On all lanes, giving an integer.
    VectorWhole,     // Moves lanes between the halves of a V256.
    VectorMove,
    VectorToInteger,
    VectorFloat,
    VectorSpecial,
    Memory,
    X87,
    Helper,
    Check,
    Control,
    Procedure,
    Draft,
};

enum Traits : u16 {
    Pure = 0,
    Commutes = 1,
    Reads = 2,   // May be dropped when unused, but not moved.
    Effect = 4,  // May be neither dropped nor moved.
    RaisesFlags = 8 | Effect,
    MayStop = 16 | Effect,  // Whoever handles the stop sees every slot.
    WritesMemory = 32 | Effect,
    HasEdge = 64 | Effect,
    EndsBlock = 128 | Effect,
    Modular = 256,  // The low bits of the result depend on the low bits of the operands alone.
    Divides = 512,
    Basic = 1024,     // One of the five basic operations of IEEE 754.
    Optional = 2048,  // A back end need not have it: codegen/lowering has an expansion.
    LowLane = 4096,   // Computes lane 0 alone, and takes the others from a.
};

struct OperationInfo {
    // Arrays rather than pointers: a static-pie executable would relocate each pointer at start-up.
    char name[30];
    Family family;
    char result[2];
    char operands[5];
    u16 traits;
};

inline constexpr OperationInfo operation_table[] = {
#define OPERATION(name, family, result, operands, traits) {#name, Family::family, result, operands, traits},
#include "ir/operations.inc"
#undef OPERATION
};

constexpr const OperationInfo& info(Op op) { return operation_table[static_cast<u8>(op)]; }
constexpr bool has(Op op, Traits traits) { return (info(op).traits & traits) == traits; }
constexpr bool is_pure(Op op) { return (info(op).traits & (Reads | Effect)) == 0; }
constexpr bool is_branch(Op op) { return op == Op::branch || op == Op::branch_floats; }
constexpr bool changes_float_environment(Op op) { return op == Op::set_float_flags || op == Op::set_float_control; }

constexpr Family family_of(Op op) { return info(op).family; }
template <typename... Families>
constexpr bool is_in(Op op, Families... families) {
    return (((u32{1} << static_cast<u8>(families)) | ...) >> static_cast<u8>(family_of(op)) & 1) != 0;
}
constexpr bool is_literal(Op op) { return is_in(op, Family::Literal); }
// Whether it takes code of its own, unlike literals and the names of the state.
constexpr bool does_work(Op op) { return !is_in(op, Family::Nothing, Family::Literal, Family::State); }
constexpr bool is_vector(Op op) {
    using enum Family;
    return is_in(op, VectorArithmetic, VectorShift, VectorWidening, VectorResize, VectorMove, VectorToInteger,
                 VectorFloat, VectorSpecial, VectorLong, VectorPairwise, VectorAcross, VectorWhole);
}
// Whether it works on values alone, and neither on memory nor on the flow of control.
constexpr bool is_computation(Op op) {
    using enum Family;
    return does_work(op) && !is_in(op, Memory, X87, Helper, Check, Control, Procedure, Draft);
}

// For hosts whose instructions come in the same order as the list. An operation that is not there gives its size.
constexpr unsigned position_among(Op op, std::initializer_list<Op> list) {
    unsigned position = 0;
    while (position < list.size() && list.begin()[position] != op) ++position;
    return position;
}
constexpr bool is_among(Op op, std::initializer_list<Op> list) { return position_among(op, list) < list.size(); }

// Whether it accesses memory at a + (b << scale) + immediate.
constexpr bool is_transfer(Op op) {
    return op == Op::load || op == Op::store || op == Op::store_pair || op == Op::x87_load || op == Op::x87_store;
}

inline constexpr Op all_operations[] = {
#define OPERATION(name, ...) Op::name,
#include "ir/operations.inc"
#undef OPERATION
};

// Neighbours are each other's negation. Below and Above are unsigned; NoBits means that a & b is zero.
enum class Condition : u8 {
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
    NoBits,
    AnyBits,
};

constexpr Condition negate(Condition condition) { return static_cast<Condition>(static_cast<u8>(condition) ^ 1); }

// The condition that holds with the operands exchanged.
constexpr Condition mirror(Condition condition) {
    using enum Condition;
    constexpr std::array mirrored{Equal, NotEqual,   Greater, LessEqual,  Less,   GreaterEqual,
                                  Above, BelowEqual, Below,   AboveEqual, NoBits, AnyBits};
    return mirrored[static_cast<u8>(condition)];
}

enum class IntegerKind : u8 { Signed32, Unsigned32, Signed64, Unsigned64 };

constexpr bool is_wide(IntegerKind kind) { return kind == IntegerKind::Signed64 || kind == IntegerKind::Unsigned64; }
constexpr bool is_unsigned(IntegerKind kind) {
    return kind == IntegerKind::Unsigned32 || kind == IntegerKind::Unsigned64;
}

// The result of a float_to_int whose operand is a NaN.
constexpr u64 integer_for_nan(const FloatRules& rules, IntegerKind kind) {
    const u64 lowest_signed = u64{1} << (is_wide(kind) ? 63 : 31);
    switch (rules.invalid_integer) {
        case FloatRules::InvalidInteger::NanIsHighest:
            return (is_unsigned(kind) ? lowest_signed : 0) + lowest_signed - 1;
        case FloatRules::InvalidInteger::NanIsZero: return 0;
        case FloatRules::InvalidInteger::LowestSigned: return lowest_signed;
    }
    __builtin_unreachable();
}

// The element type of a vector operation.
enum class Lane : u8 { I8, I16, I32, I64, F32, F64, F16 };

struct FloatOptions {
    Rounding rounding : 3 = Rounding::Current;
    bool any_nan : 1 = false;  // A NaN result may be any quiet one, whatever the layout's FloatRules say.
    // It stops the guest with StopReason::FloatTrap if it raises a flag that the control word names. If that is one of
    // float_flag::of_operands, it raises no others.
    bool traps : 1 = false;
    bool signaling : 1 = false;  // A comparison with a quiet NaN is invalid too.
    IntegerKind integer : 2 = IntegerKind::Signed32;
    Lane lane = Lane::F32;  // For type V128.
};

constexpr u64 canonical_nan_32 = 0x7fc0'0000;
constexpr u64 canonical_nan_64 = 0x7ff8'0000'0000'0000;
// The bits of 2^exponent, as an F32 or F64.
constexpr u64 power_of_two(Type type, int exponent) {
    return type == Type::F32 ? static_cast<u64>(127 + exponent) << 23 : static_cast<u64>(1023 + exponent) << 52;
}

constexpr u64 nan_box_bits = 0xffff'ffff'0000'0000;

enum class FloatCondition : u8 { Equal, Less, LessEqual };

// Neighbours are each other's negation.
enum class FloatTest : u8 {
    EqualOrUnordered,
    LessOrGreater,
    LessOrUnordered,
    GreaterEqual,
    NotGreater,
    Greater,
    Unordered,
    Ordered
};

constexpr FloatTest negate(FloatTest test) { return static_cast<FloatTest>(static_cast<u8>(test) ^ 1); }
constexpr bool holds_if_unordered(FloatTest test) { return static_cast<u8>(test) % 2 == 0; }

// The immediate of an fmin or fmax that treats NaNs as fadd does. Not with FloatRules::Extremum::SecondUnlessBeaten.
constexpr i64 passes_nans_on = 1;

namespace fma_negate {
constexpr unsigned product = 1;
constexpr unsigned addend = 2;
}  // namespace fma_negate

namespace float_relation {
constexpr unsigned greater = 0;
constexpr unsigned less = 0x01;
constexpr unsigned equal = 0x40;
constexpr unsigned unordered = 0x45;

// The bits of which the test, or else its negation, wants any.
constexpr unsigned bits_for(FloatTest test) {
    switch (holds_if_unordered(test) ? test : negate(test)) {
        case FloatTest::EqualOrUnordered: return equal;
        case FloatTest::LessOrUnordered: return less;
        case FloatTest::NotGreater: return less | equal;
        default: return unordered & ~(less | equal);
    }
}
}  // namespace float_relation

struct Access {
    u8 size = 8;                 // In bytes; a float or vector access has the size of its type.
    bool is_signed : 1 = false;  // A load sign-extends to its type.
    bool aligned : 1 = false;    // A vector access stops the guest unless it is naturally aligned.
    bool ordered : 1 = false;    // Keeps total store order with other ordered accesses.
    bool trusted : 1 = false;    // Is to the translator's own memory, and cannot fault.
    bool wraps : 1 = false;      // The address is a sum of 32 bits. Only fuse() sets this, for a host that has it.
    u8 scale : 3 = 0;
};

enum class AtomicKind : u8 { Swap, Add, And, Or, Xor, MinSigned, MaxSigned, MinUnsigned, MaxUnsigned };

// Which earlier accesses a fence keeps before which later ones.
namespace fence_order {
constexpr unsigned load_load = 1;
constexpr unsigned load_store = 2;
constexpr unsigned store_store = 4;
constexpr unsigned store_load = 8;
constexpr unsigned all = 15;
}  // namespace fence_order

// A C++ function for a rare instruction. It must have static storage, use no host floating point, and reach guest
// memory through support/access/guarded_access.h alone.
struct Helper {
    enum class Reach : u8 {
        Arguments,   // Pure.
        PlainState,  // Also reads and writes memory, and the parts of the state that are not slots.
        Slots,       // Also reads and writes slots, which costs storing and reloading all of them.
    };
    const char* name;
    u64 (*function)(void* state, u64 a, u64 b, u64 c, u64 d);
    Reach reach;
    std::optional<u64> leaf_registers{};  // What the back end has found out about it, if anything.
};

}  // namespace transom::ir
