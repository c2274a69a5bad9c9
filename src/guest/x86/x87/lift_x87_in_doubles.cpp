// x87 instructions on a stack of doubles (x87_doubles.h), whose depth the context knows.
#include "guest/x86/x87/lift_x87.h"
#include "guest/x86/x87/x87_doubles.h"
#include "guest/x86/x87/x87_words.h"
#include "ir/ordinary_floats.h"
#include "support/bits.h"

namespace transom::guest::x86::x87 {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

constexpr u64 sign_bit = u64{1} << 63;
constexpr i32 double_bias = 1023;
constexpr unsigned double_precision = 53;
constexpr i32 single_bias = 127;
constexpr unsigned single_precision = 24;

// A double's bits, shifted up over its sign, are in the order of its magnitude.
constexpr u64 magnitude_of_power(i32 exponent) { return static_cast<u64>(exponent + double_bias) << double_precision; }

constexpr ir::Helper rounds_up_helper{"rounds_up",
                                      [](void*, u64 step, u64 a, u64 b, u64) -> u64 { return rounds_up(step, a, b); },
                                      ir::Helper::Reach::Arguments};

class DoublesLifter {
public:
    explicit DoublesLifter(Lifter& lifter) : lifter_(lifter), ir_(lifter.ir), facts_(lifter.facts) {}

    void execute(Command command);
    void load_control();
    void store_status();

private:
    ir::Slot slot_at(unsigned place) const { return slot::x87_stack(facts_.x87_depth - 1 - place); }
    Value at(unsigned place) { return ir_.get(slot_at(place)); }
    void set_depth(unsigned depth) {
        facts_.x87_depth = depth;
        ir_.set(slot::x87_level, depth + 1);
    }
    void push(Value value) {
        set_depth(facts_.x87_depth + 1);
        ir_.set(slot_at(0), value);
    }
    Value word(unsigned offset) { return ir_.load_state(Type::I64, 2, offset); }
    Value bits_of(Value value) { return ir_.emit(Op::bits_of, Type::F64, {value}); }
    Value magnitude_of(Value value) { return ir_.shl(bits_of(value), 1); }
    // No NaN comes this way.
    Value floating(Op op, Type type, Value a, Value b = ir::no_value) {
        return ir_.floating(op, type, ir::FloatOptions{.any_nan = true}, {a, b});
    }

    void give_up_if(Value condition);
    void require_zero_or_between(Value magnitude, u64 least, u64 limit);
    Value within_range(Value value);
    Value to_single_precision(Value value);
    Value load_integer(unsigned size);
    Value source(Command command);
    void note_rounding(RoundingStep step, bool is_single, Value a, Value b = ir::no_value);
    void calculate(unsigned place, RoundingStep step, Op op, Value a, Value b = ir::no_value);
    void store_float(unsigned size);
    void store_integer(unsigned size, bool always_truncates);
    Value relate(Value other);
    void set_conditions(Value relation);

    Lifter& lifter_;
    ir::Builder& ir_;
    Facts& facts_;
    bool has_settled_c1_ = false;
};

// Only the stop sees the first of the two sets, so neither takes any code.
void DoublesLifter::give_up_if(Value condition) {
    const u64 level = facts_.x87_depth + 1;
    ir_.set(slot::x87_level, level | gives_up);
    ir_.stop_if(condition, ir::StopReason::Redispatch);
    ir_.set(slot::x87_level, level);
}

void DoublesLifter::require_zero_or_between(Value magnitude, u64 least, u64 limit) {
    give_up_if(ir_.compare(Condition::AboveEqual, magnitude, limit));
    give_up_if(ir_.compare(Condition::Below, ir_.sub(magnitude, 1), least - 1));
}

Value DoublesLifter::within_range(Value value) {
    const Value magnitude = magnitude_of(value);
    const Value above_least = ir_.sub(ir_.shr(magnitude, double_precision), double_bias - doubles_exponent_limit);
    give_up_if(ir_.compare(Condition::AboveEqual, ir_.select(magnitude, above_least, 0), 2 * doubles_exponent_limit));
    return value;
}

// Leaves out the largest exponent, from which rounding might overflow.
Value DoublesLifter::to_single_precision(Value value) {
    require_zero_or_between(magnitude_of(value), magnitude_of_power(1 - single_bias), magnitude_of_power(single_bias));
    return floating(Op::fconvert, Type::F32, value);
}

Value DoublesLifter::load_integer(unsigned size) {
    const Value integer = lifter_.read_signed(lifter_.operand(0));
    constexpr u64 largest_exact = u64{1} << double_precision;
    if (size == sizeof(u64))
        give_up_if(ir_.compare(Condition::Above, ir_.add(integer, largest_exact), 2 * largest_exact));
    return ir_.floating(Op::int_to_float, Type::F64, ir::FloatOptions{.integer = ir::IntegerKind::Signed64}, {integer});
}

Value DoublesLifter::source(Command command) {
    if (command.data == Data::None) return at(command.source);
    if (command.data == Data::Integer) return load_integer(command.size);
    if (command.size == sizeof(u64)) return within_range(ir_.load(Type::F64, {.ordered = true}, lifter_.address()));
    const Value single = ir_.load(Type::F32, {.ordered = true}, lifter_.address());
    // With the exponent in the top byte.
    const Value magnitude = ir_.shl(ir_.emit(Op::bits_of, Type::F32, {single}), 33);
    require_zero_or_between(magnitude, u64{1} << 56, u64{0xff} << 56);
    return floating(Op::fconvert, Type::F64, single);
}

void DoublesLifter::note_rounding(RoundingStep step, bool is_single, Value a, Value b) {
    ir_.set(slot::x87_rounding, static_cast<u8>(step) | (is_single ? to_single : 0));
    ir_.set(slot::x87_rounded(0), a);
    if (b) ir_.set(slot::x87_rounded(1), b);
    has_settled_c1_ = true;
}

void DoublesLifter::calculate(unsigned place, RoundingStep step, Op op, Value a, Value b) {
    if (op == Op::fdiv) give_up_if(ir_.compare(Condition::Equal, magnitude_of(b), 0));
    if (op == Op::fsqrt) give_up_if(ir_.compare(Condition::Less, bits_of(a), 0));
    Value result = ir_.floating(op, Type::F64, ir::FloatOptions{.any_nan = true}, {a, b}, ir::of_ordinary_floats);
    const bool is_single = facts_.x87_setting == X87Setting::Single;
    if (is_single) {
        // Rounding twice can go wrong only if the first has ended halfway between two singles, and even then it cannot
        // if the operands were singles.
        constexpr u64 excess = low_mask(double_precision - single_precision);
        const Value is_halfway = ir_.compare(Condition::Equal, ir_.bit_and(bits_of(result), excess), excess / 2 + 1);
        const Value operand_bits = b ? ir_.bit_or(bits_of(a), bits_of(b)) : bits_of(a);
        give_up_if(ir_.select(is_halfway, ir_.bit_and(operand_bits, excess), 0));
        result = floating(Op::fconvert, Type::F64, to_single_precision(result));
    } else if (op == Op::fadd || op == Op::fsub) {
        // A sum has no lower bits than its operands, so it cannot be tiny.
        give_up_if(
            ir_.compare(Condition::AboveEqual, magnitude_of(result), magnitude_of_power(doubles_exponent_limit)));
    } else if (op != Op::fsqrt) {
        within_range(result);
    }
    note_rounding(step, is_single, a, b);
    ir_.set(slot_at(place), result);
}

void DoublesLifter::store_float(unsigned size) {
    if (size == sizeof(u64)) return ir_.store(Type::F64, {.ordered = true}, lifter_.address(), at(0));
    ir_.store(Type::F32, {.ordered = true}, lifter_.address(), to_single_precision(at(0)));
    note_rounding(RoundingStep::Copy, true, at(0));
}

void DoublesLifter::store_integer(unsigned size, bool always_truncates) {
    const bool truncates = always_truncates || facts_.x87_setting == X87Setting::Other;
    if (truncates) {
        const u16 wanted = status::inexact | (always_truncates ? 0 : control::toward_zero);
        give_up_if(ir_.compare(Condition::AnyBits, ir_.bit_not(word(offsetof(State, x87.control))), wanted));
    }
    // Below the limit by so much that no rounding can reach it, even for 16 bits.
    constexpr u64 margin = u64{1} << (double_precision - 14);
    const u64 limit = magnitude_of_power(static_cast<i32>(8 * size - 1)) - margin;
    give_up_if(ir_.compare(Condition::AboveEqual, magnitude_of(at(0)), limit));
    const ir::FloatOptions options{.rounding = truncates ? Rounding::TowardZero : Rounding::Current,
                                   .integer = ir::IntegerKind::Signed64};
    lifter_.store(size, lifter_.address(), ir_.floating(Op::float_to_int, Type::F64, options, {at(0)}));
    if (!truncates) note_rounding(RoundingStep::ToInteger, false, at(0));
}

Value DoublesLifter::relate(Value other) {
    floating(Op::fsignal, Type::F64, at(0), other);
    return floating(Op::frelation, Type::F64, at(0), other);
}

void DoublesLifter::set_conditions(Value relation) {
    constexpr u16 conditions = status::c0 | status::c2 | status::c3;
    static_assert(ir::float_relation::unordered << 8 == conditions);
    constexpr unsigned offset = offsetof(State, x87.words.status);
    ir_.store_state(Type::I64, 2, offset, ir_.bit_or(ir_.bit_and(word(offset), ~conditions), ir_.shl(relation, 8)));
}

void DoublesLifter::execute(Command command) {
    using enum Operation;
    const unsigned to = command.destination;
    const auto combine = [&](RoundingStep step, Op op, bool is_reversed) {
        const Value other = source(command);
        const Value own = at(to);
        calculate(to, step, op, is_reversed ? other : own, is_reversed ? own : other);
    };
    const auto change_sign = [&](Op op, u64 mask) {
        ir_.set(slot_at(0), ir_.emit(op, Type::F64, {at(0), ir_.float_constant(Type::F64, mask)}));
    };
    switch (command.operation) {
        case Load: push(source(command)); break;
        case LoadConstant:
            push(ir_.float_constant(Type::F64, command.source == constant_one ? std::bit_cast<u64>(1.0) : 0));
            break;
        case Store:
            if (command.data == Data::None) ir_.set(slot_at(to), at(0));
            if (command.data == Data::Float) store_float(command.size);
            if (command.data == Data::Integer) store_integer(command.size, false);
            break;
        case StoreTruncated: store_integer(command.size, true); break;
        case Exchange: {
            const Value top = at(0);
            ir_.set(slot_at(0), at(command.source));
            ir_.set(slot_at(command.source), top);
            break;
        }
        case MoveIf: {
            const Value chosen = ir_.select(move_condition(lifter_), bits_of(at(command.source)), bits_of(at(0)));
            ir_.set(slot_at(0), ir_.emit(Op::from_bits, Type::F64, {chosen}));
            has_settled_c1_ = true;
            break;
        }
        case Add: combine(RoundingStep::Add, Op::fadd, false); break;
        case Subtract: combine(RoundingStep::Subtract, Op::fsub, false); break;
        case SubtractFrom: combine(RoundingStep::Subtract, Op::fsub, true); break;
        case Multiply: combine(RoundingStep::Multiply, Op::fmul, false); break;
        case Divide: combine(RoundingStep::Divide, Op::fdiv, false); break;
        case DivideInto: combine(RoundingStep::Divide, Op::fdiv, true); break;
        case SquareRoot: calculate(0, RoundingStep::SquareRoot, Op::fsqrt, at(0)); break;
        case Negate: change_sign(Op::fxor, sign_bit); break;
        case Absolute: change_sign(Op::fand, ~sign_bit); break;
        case Compare:
        case CompareQuietly: set_conditions(relate(source(command))); break;
        case CompareWithZero: set_conditions(relate(ir_.float_constant(Type::F64, 0))); break;
        case Relate:
        case RelateQuietly:
            lifter_.flags.set_raw(relate(source(command)));
            has_settled_c1_ = true;
            break;
        default: break;  // Of the rest, only ffreep comes here.
    }
    if (!has_settled_c1_) ir_.set(slot::x87_rounding, static_cast<u8>(RoundingStep::NotUp));
    if (command.pops > 0) set_depth(facts_.x87_depth - command.pops);
}

void DoublesLifter::load_control() {
    const Value loaded = lifter_.read(lifter_.operand(0));
    const Value unmasked_flags = ir_.and_not(word(offsetof(State, x87.words.status)), loaded);
    give_up_if(ir_.compare(Condition::AnyBits, unmasked_flags, status::exceptions));
    ir_.store_state(Type::I64, 2, offsetof(State, x87.control),
                    ir_.bit_or(ir_.bit_and(loaded, writable_control), fixed_control));
    facts_.x87_setting = X87Setting::Unknown;
}

void DoublesLifter::store_status() {
    const Value step = ir_.get(slot::x87_rounding);
    const Value is_up = ir_.call_helper_if(step, rounds_up_helper, step, bits_of(ir_.get(slot::x87_rounded(0))),
                                           bits_of(ir_.get(slot::x87_rounded(1))));
    const Value bottom = ir_.load_state(Type::I64, 1, offsetof(State, x87.words.top));
    const Value top = ir_.shl(ir_.bit_and(ir_.sub(bottom, facts_.x87_depth), 7), status::top_shift);
    const Value rest = ir_.bit_or(word(offsetof(State, x87.words.status)), ir_.mul(is_up, status::c1));
    lifter_.write(lifter_.operand(0), ir_.bit_or(rest, top));
}

}  // namespace

void execute_in_doubles(Lifter& lifter, Command command) { DoublesLifter(lifter).execute(command); }

bool control_doubles(Lifter& lifter) {
    switch (lifter.instruction.mnemonic) {
        case ZYDIS_MNEMONIC_FLDCW: DoublesLifter(lifter).load_control(); return true;
        case ZYDIS_MNEMONIC_FNSTSW: DoublesLifter(lifter).store_status(); return true;
        default: return false;
    }
}

}  // namespace transom::guest::x86::x87
