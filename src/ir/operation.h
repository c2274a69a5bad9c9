// The IR's vocabulary: types, operations and the options that refine them.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "support/float/float_environment.h"
#include "support/types.h"

namespace transom::ir {

enum class Type : u8 { I64, I32, F32, F64, V128, V256 };

constexpr bool is_integer(Type type) { return type <= Type::I32; }
constexpr bool is_vector(Type type) { return type == Type::V128 || type == Type::V256; }
constexpr unsigned size_of(Type type) {
    constexpr std::array<u8, 6> sizes{8, 4, 4, 8, 16, 32};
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
constexpr bool changes_float_environment(Op op) { return op == Op::keep_float_flags || op == Op::set_float_control; }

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
    return does_work(op) && !is_in(op, Memory, X87, Helper, Check, Control, Procedure);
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

// What happens where IEEE 754 leaves a choice.
enum class NanRule : u8 {
    // NaN results are canonical, 0 * infinity + NaN is invalid, fmin and fmax are minimumNumber and maximumNumber, and
    // float_to_int saturates, with NaN as the largest value.
    Canonical,
    // The first NaN operand is passed on, quieted, and a new NaN is negative; fmin and fmax give b unless a is strictly
    // smaller or larger, and signal on any NaN; an invalid float_to_int gives the lowest signed value.
    Propagate,
    // As Canonical, but a NaN result may be any quiet one.
    Any,
};

enum class IntegerKind : u8 { Signed32, Unsigned32, Signed64, Unsigned64 };

// The element type of a vector operation.
enum class Lane : u8 { I8, I16, I32, I64, F32, F64 };

struct FloatOptions {
    Rounding rounding : 3 = Rounding::Current;
    NanRule nans : 2 = NanRule::Canonical;
    bool signaling : 1 = false;  // A comparison with a quiet NaN is invalid too.
    IntegerKind integer : 2 = IntegerKind::Signed32;
    Lane lane = Lane::F32;  // For type V128.
};

constexpr u64 canonical_nan_32 = 0x7fc0'0000;
constexpr u64 canonical_nan_64 = 0x7ff8'0000'0000'0000;
constexpr u64 nan_box_bits = 0xffff'ffff'0000'0000;

enum class FloatCondition : u8 { Equal, Less, LessEqual };

namespace fma_negate {
constexpr unsigned product = 1;
constexpr unsigned addend = 2;
}  // namespace fma_negate

namespace float_relation {
constexpr unsigned greater = 0;
constexpr unsigned less = 0x01;
constexpr unsigned equal = 0x40;
constexpr unsigned unordered = 0x45;
}  // namespace float_relation

struct Access {
    u8 size = 8;                 // In bytes; a float or vector access has the size of its type.
    bool is_signed : 1 = false;  // A load sign-extends to its type.
    bool aligned : 1 = false;    // A vector access stops the guest unless it is naturally aligned.
    bool ordered : 1 = false;    // Keeps total store order with other ordered accesses.
    bool trusted : 1 = false;    // Is to the translator's own memory, and cannot fault.
    u8 scale : 4 = 0;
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
