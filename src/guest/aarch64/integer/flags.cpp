#include "guest/aarch64/integer/flags.h"

#include "guest/aarch64/state.h"
#include "ir/evaluate.h"
#include "support/bits.h"

namespace transom::guest::aarch64 {
namespace {

using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;
using enum FlagOperation;

// The parts of a tag, above its four bits of flags or carry.
constexpr unsigned operation_shift = 4;
constexpr i64 is_narrow = 1 << 7;
constexpr i64 holds_b = 1 << 8;  // A small constant is in the tag, which spares a slot.
constexpr unsigned b_shift = 9;

FlagOperation operation_of(u64 tag) { return static_cast<FlagOperation>(tag >> operation_shift & 7); }

u64 sum_flags(u64 a, u64 b, u64 carry, unsigned width) {
    const u128 sum = u128{a & low_mask(width)} + (b & low_mask(width)) + carry;
    const u64 result = static_cast<u64>(sum) & low_mask(width);
    const bool overflows = ((a ^ result) & (b ^ result)) >> (width - 1) & 1;
    return (result >> (width - 1) ? nzcv::negative : 0) | (result == 0 ? nzcv::zero : 0) |
           (sum >> width ? nzcv::carry : 0) | (overflows ? nzcv::overflow : 0);
}

u64 relation_flags(u64 relation) {
    switch (relation) {
        case ir::float_relation::less: return nzcv::negative;
        case ir::float_relation::equal: return nzcv::zero | nzcv::carry;
        case ir::float_relation::greater: return nzcv::carry;
        default: return nzcv::carry | nzcv::overflow;
    }
}

constexpr ir::Helper flags_helper{"evaluate_flags",
                                  [](void*, u64 tag, u64 a, u64 b, u64) { return evaluate_flags(tag, a, b); },
                                  ir::Helper::Reach::Arguments};

}  // namespace

u64 evaluate_flags(u64 tag, u64 a, u64 b) {
    const unsigned width = tag & is_narrow ? 32 : 64;
    if (tag & holds_b) b = static_cast<i64>(tag) >> b_shift;
    switch (operation_of(tag)) {
        case Bits: return tag & nzcv::all;
        case Compare: return sum_flags(a, ~b, 1, width);
        case Subtract: return sum_flags(a + b, ~b, 1, width);
        case Add: return sum_flags(a - b, b, 0, width);
        case AddWithCarry: return sum_flags(a, b, tag & 1, width);
        case SubtractWithBorrow: return sum_flags(a, ~b, ~tag & 1, width);
        case FloatRelation: return relation_flags(a);
    }
    return 0;
}

void Flags::set(FlagOperation operation, Type type, Value a, Value b, Value carry) {
    i64 tag = static_cast<i64>(operation) << operation_shift | (type == Type::I32 ? is_narrow : 0);
    ir_.set(slot::flag_a, a);
    if (const std::optional<i64> number = ir_.constant_of(b); number && fits_signed(*number, 32 - b_shift)) {
        tag |= holds_b | *number << b_shift;
        ir_.discard(slot::flag_b);
    } else {
        ir_.set(slot::flag_b, b);
    }
    ir_.set(slot::flag_tag, ir_.address_of({ir::no_value, tag, carry}));
}

void Flags::set_bits(Value bits) {
    ir_.discard(slot::flag_a);
    ir_.discard(slot::flag_b);
    ir_.set(slot::flag_tag, bits);
}

void Flags::otherwise(Value condition, unsigned bits) {
    ir_.set(slot::flag_tag, ir_.select(condition, ir_.get(slot::flag_tag), bits));
}

Value Flags::bits() {
    const Value tag = ir_.get(slot::flag_tag);
    if (ir_.constant_of(tag) && operation_of(ir_[tag].immediate) == Bits) return tag;
    const Value is_pending = ir_.compare(Condition::Above, tag, nzcv::all);
    return ir_.call_helper_if(is_pending, flags_helper, tag, ir_.get(slot::flag_a), ir_.get(slot::flag_b));
}

Value Flags::condition(unsigned code) {
    const auto even = static_cast<Code>(code & ~1U);
    if (even == Always) return ir_.constant(1);
    const Value holds = condition_for(even, ir_.peek(slot::flag_tag));
    return code == even ? holds : ir_.bit_xor(holds, 1);
}

// Recognises the forms that the setters above give the tag.
Value Flags::condition_for(Code code, Value tag) {
    const ir::Inst inst = ir_[tag];
    if (inst.op == Op::constant) return known_condition(code, inst.immediate, ir_.constant(inst.immediate & 1));
    const FlagOperation operation = operation_of(inst.immediate);
    const bool has_carry = operation == AddWithCarry || operation == SubtractWithBorrow;
    if (inst.op == Op::add_scaled && !inst.args[0] && has_carry)
        return known_condition(code, inst.immediate, inst.args[1]);

    const bool is_conditional = inst.op == Op::select && ir_.constant_of(inst.args[2]) && ir_.constant_of(inst.args[3]);
    if (!is_conditional) return bits_condition(code, bits());
    const Value was_compared = ir_.compare(inst.condition(), inst.args[0], inst.args[1], inst.type);
    const Value if_compared = condition_for(code, inst.args[2]);
    const Value if_not = condition_for(code, inst.args[3]);
    if (const Value merged = merged_comparison(was_compared, if_compared, if_not)) return merged;
    if (ir_.constant_of(if_not) == 0) return ir_.bit_and(was_compared, if_compared);
    if (ir_.constant_of(if_not) == 1) return ir_.bit_or(ir_.bit_xor(was_compared, 1), if_compared);
    return ir_.select(was_compared, if_compared, if_not);
}

// One comparison for both outcomes of a ccmp: where that does not compare, its first operand gives way to one for
// which the answer is as the instruction says. Gives nothing if no such operand is known.
Value Flags::merged_comparison(Value was_compared, Value if_compared, Value if_not) {
    const ir::Inst test = ir_[if_compared];
    const std::optional<i64> wanted = ir_.constant_of(if_not);
    if (test.op != Op::compare || test.condition() >= Condition::NoBits || !wanted) return ir::no_value;
    const Value b = test.args[1];
    const auto with = [&](ir::Operand other) {
        return ir_.compare(test.condition(), ir_.select(was_compared, test.args[0], other), b, test.type);
    };
    if (ir::holds(test.condition(), test.type, 0, 0) == (*wanted != 0)) return with(b);
    if (const std::optional<i64> number = ir_.constant_of(b)) {
        for (const u64 neighbour : {static_cast<u64>(*number) - 1, static_cast<u64>(*number) + 1}) {
            if (ir::holds(test.condition(), test.type, neighbour, *number) == (*wanted != 0)) return with(neighbour);
        }
    }
    return ir::no_value;
}

// The carry and the overflow are built only if the code needs them.
template <typename Carry, typename Overflow>
Value Flags::result_condition(Code code, Type type, Value result, Carry carry, Overflow overflow) {
    const auto with_zero = [&](Condition condition) { return ir_.compare(condition, result, 0, type); };
    if (code == Eq) return with_zero(Condition::Equal);
    if (code == Mi) return with_zero(Condition::Less);
    if (code == Hs) return carry();
    if (code == Hi) return ir_.bit_and(carry(), with_zero(Condition::NotEqual));
    const Value overflows = overflow();
    if (code == Vs) return overflows;
    if (ir_.constant_of(overflows) == 0) return with_zero(code == Ge ? Condition::GreaterEqual : Condition::Greater);
    const Value is_at_least = ir_.bit_xor(with_zero(Condition::GreaterEqual), overflows);
    return code == Ge ? is_at_least : ir_.bit_and(is_at_least, with_zero(Condition::NotEqual));
}

Value Flags::known_condition(Code code, i64 tag, Value carry) {
    const FlagOperation operation = operation_of(tag);
    if (operation == Bits) return bits_condition(code, ir_.constant(tag));
    const Type type = tag & is_narrow ? Type::I32 : Type::I64;
    const Value a = ir_.get(slot::flag_a);
    const Value b = tag & holds_b ? ir_.constant(tag >> b_shift) : ir_.get(slot::flag_b);
    const auto both_differ = [&](Value from, Value first, Value second) {
        const Value bits = ir_.bit_and(ir_.bit_xor(from, first), ir_.bit_xor(from, second));
        return ir_.compare(Condition::Less, bits, 0, type);
    };
    const auto never = [&] { return ir_.constant(0); };
    switch (operation) {
        case FloatRelation: return relation_condition(code, a);
        case Compare: return comparison_condition(code, type, a, b);
        case Subtract:
            if (code == Eq || code == Mi) return result_condition(code, type, a, never, never);
            return comparison_condition(code, type, ir_.add(a, b, type), b);
        case Add:
            if (ir_.constant_of(b) == 0) return result_condition(code, type, a, never, never);
            return result_condition(
                code, type, a, [&] { return ir_.compare(Condition::Below, a, b, type); },
                [&] { return both_differ(a, ir_.sub(a, b, type), b); });
        default: break;
    }
    const bool adds = operation == AddWithCarry;
    const Value out = ir_.with_carry(adds ? Op::carry_out : Op::borrow_out, type, a, b, carry);
    const Value carried = adds ? out : ir_.bit_xor(out, 1);
    if (code == Hs) return carried;
    const Value result = ir_.with_carry(adds ? Op::add_carry : Op::sub_borrow, type, a, b, carry);
    return result_condition(
        code, type, result, [&] { return carried; },
        [&] { return adds ? both_differ(result, a, b) : both_differ(a, b, result); });
}

Value Flags::comparison_condition(Code code, Type type, Value a, Value b) {
    switch (code) {
        case Eq: return ir_.compare(Condition::Equal, a, b, type);
        case Hs: return ir_.compare(Condition::AboveEqual, a, b, type);
        case Hi: return ir_.compare(Condition::Above, a, b, type);
        case Ge: return ir_.compare(Condition::GreaterEqual, a, b, type);
        case Gt: return ir_.compare(Condition::Greater, a, b, type);
        default: break;
    }
    const Value result = ir_.sub(a, b, type);
    const Value tested = code == Mi ? result : ir_.bit_and(ir_.bit_xor(a, b), ir_.bit_xor(a, result));
    return ir_.compare(Condition::Less, tested, 0, type);
}

// Hosts test these bits of a relation directly. "Less" needs the operands exchanged for that.
Value Flags::relation_condition(Code code, Value relation) {
    using namespace ir::float_relation;
    constexpr unsigned only_unordered = unordered & ~(less | equal);
    const ir::Inst inst = ir_[relation];
    const auto is_since = [&](const ir::Inst& later) { return ir::changes_float_environment(later.op); };
    const bool can_exchange =
        inst.op == Op::frelation && std::ranges::none_of(std::span(ir_.function().insts).subspan(relation), is_since);
    const auto exchanged = [&] {
        return ir_.emit(Op::frelation, inst.type, {inst.args[1], inst.args[0]}, inst.options);
    };
    switch (code) {
        case Eq: return ir_.compare(Condition::Equal, relation, equal);
        case Vs: return ir_.compare(Condition::AnyBits, relation, only_unordered);
        case Ge: return ir_.compare(Condition::NoBits, relation, less);
        case Gt: return ir_.compare(Condition::NoBits, relation, less | equal);
        case Mi:
            return can_exchange ? ir_.compare(Condition::NoBits, exchanged(), less | equal)
                                : ir_.compare(Condition::Equal, relation, less);
        case Hs: return ir_.bit_xor(relation_condition(Mi, relation), 1);
        default:
            return can_exchange ? ir_.compare(Condition::AnyBits, exchanged(), less) : bits_condition(code, bits());
    }
}

Value Flags::bits_condition(Code code, Value bits) {
    // For each even code, the values of NZCV for which it holds.
    constexpr std::array<u16, 7> truth{0xf0f0, 0xcccc, 0xff00, 0xaaaa, 0x0c0c, 0xaa55, 0x0a05};
    return ir_.compare(Condition::AnyBits, ir_.shr(truth[code / 2], bits), 1);
}

}  // namespace transom::guest::aarch64
