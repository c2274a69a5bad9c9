#include "guest/x86/flags/flags.h"

#include "ir/folding.h"
#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

using ir::Condition;
using ir::no_value;
using ir::Op;
using ir::Type;
using ir::Value;
using enum ConditionCode;
using enum FlagOperation;

constexpr u32 amendments = recipe::has_step | recipe::overrides_carry | recipe::overrides_overflow;

constexpr ir::Helper operation_helper{"operation_flags",
                                      [](void*, u64 a, u64 b, u64 word, u64) { return operation_flags(a, b, word); },
                                      ir::Helper::Reach::Arguments};
constexpr ir::Helper amendment_helper{
    "amended_flags", [](void*, u64 flags, u64 stepped, u64 word, u64) { return amended_flags(flags, stepped, word); },
    ir::Helper::Reach::Arguments};
constexpr ir::Helper carry_helper{"operation_carry",
                                  [](void*, u64 word, u64 a, u64 b, u64) { return operation_flags(a, b, word); },
                                  ir::Helper::Reach::Arguments};
// A step decides the overflow flag alone, so one operand serves for it or else for the operation.
constexpr ir::Helper overflow_helper{"operation_overflow",
                                     [](void*, u64 word, u64 operand, u64 b, u64) -> u64 {
                                         const u64 flags = status_flags({word, operand, b, operand});
                                         return flags & rflag::overflow ? recipe::overflow : 0;
                                     },
                                     ir::Helper::Reach::Arguments};

// Whether it is a carry with an overflow above it.
bool is_pair(const ir::Inst& overrides) { return overrides.op == Op::add_scaled && overrides.options == 1; }

Type type_for(unsigned size) { return size == 8 ? Type::I64 : Type::I32; }

// Where a word has been put together from single flags, tests only those that the mask names.
Value any_bits(ir::Builder& ir, Value word, u64 mask) {
    const ir::Inst inst = ir[word];
    if (inst.op == Op::compare) return mask & 1 ? word : ir.constant(0);
    if (inst.op == Op::bit_or && inst.type == Type::I64) {
        const Value first = any_bits(ir, inst.args[0], mask);
        return ir.bit_or(first, any_bits(ir, inst.args[1], mask));
    }
    if (inst.op == Op::shl && ir[inst.args[0]].op == Op::compare && ir.constant_of(inst.args[1])) {
        return any_bits(ir, inst.args[0], mask >> *ir.constant_of(inst.args[1]) % bits_in(inst.type));
    }
    return ir.compare(Condition::AnyBits, word, mask);
}

}  // namespace

// Gives the recipe, with b in it if that fits.
i64 Flags::store_operands(u32 word, Value a, Value b) {
    ir_.set(slot::flag_a, a);
    ir_.discard(slot::flag_stepped);
    const auto number = ir_.constant_of(b);
    const i64 narrowed = sign_extend(number.value_or(0), 8 * recipe::size(word));
    const bool packs = number && fits_signed(narrowed, 32 - recipe::b_shift);
    if (b && !packs) {
        ir_.set(slot::flag_b, b);
    } else {
        ir_.discard(slot::flag_b);
    }
    return packs ? word | recipe::holds_b | narrowed << recipe::b_shift : word;
}

void Flags::set(FlagOperation operation, unsigned size, Value a, Value b) {
    ir_.set(slot::flag_recipe, store_operands(recipe::of(operation, size), a, b));
}

void Flags::set_logic(unsigned size, Value result) {
    if (ir_.constant_of(result) != 0) return set(Logic, size, result);
    // Clearing a register is common, and a test against zero needs nothing but the recipe.
    for (const ir::Slot operand : {slot::flag_a, slot::flag_b, slot::flag_stepped}) ir_.discard(operand);
    ir_.set(slot::flag_recipe, recipe::of(Test, size) | recipe::holds_b);
}

void Flags::set_with_carry_in(FlagOperation operation, unsigned size, Value a, Value b, Value carry_in) {
    const i64 word = store_operands(recipe::of(operation, size), a, b);
    ir_.set(slot::flag_recipe, ir_.address_of({no_value, word, carry_in, recipe::carry_in_shift}));
}

void Flags::set_step(FlagOperation operation, unsigned size, Value result) {
    if (const Value carry = direct_condition(B, known())) {
        u32 word = recipe::of(operation, size) | recipe::overrides_carry;
        Value overrides = carry;
        // A loop of adox reads this flag at its top, which is quick only if the recipe holds the answer.
        if (known().word & recipe::overrides_overflow) {
            word |= recipe::overrides_overflow;
            overrides = ir_.address_of({carry, 0, step_condition(O, result, size, operation == Decrement), 1});
        }
        ir_.set(slot::flag_recipe, ir_.address_of({no_value, store_operands(word, result, no_value), overrides}));
        return;
    }
    ir_.set(slot::flag_stepped, result);
    const u32 step = recipe::has_step | (operation == Decrement ? recipe::steps_down : 0) |
                     std::countr_zero(size) << recipe::step_size_shift;
    amend(recipe::step_mask | recipe::overrides_overflow, step, no_value);
}

void Flags::set_carry(Value carry) { amend(recipe::carry | recipe::overrides_carry, recipe::overrides_carry, carry); }

void Flags::set_carry_and_overflow(Value carry, Value overflow) {
    constexpr u32 both = recipe::overrides_carry | recipe::overrides_overflow;
    amend(both | recipe::carry | recipe::overflow, both, ir_.address_of({carry, 0, overflow, 1}));
}

void Flags::amend(u32 cleared, u32 added, Value overrides) {
    // An amendment that this one replaces is skipped, so that a run of them does not build a chain.
    Value word = ir_.get(slot::flag_recipe);
    const ir::Inst last = ir_[word];
    const bool is_amended = last.op == Op::add || (last.op == Op::add_scaled && last.options == 0);
    if (is_amended && (known().word & amendments & ~cleared) == 0) {
        word = last.args[0] ? last.args[0] : ir_.constant(last.immediate);
    }
    const bool is_cleared = ir_[word].op == Op::bit_and && ir_.constant_of(ir_[word].args[1]) == ~i64{cleared};
    const Value kept = is_cleared ? word : ir_.bit_and(word, ~u64{cleared});
    const auto number = ir_.constant_of(kept);
    ir_.set(slot::flag_recipe, ir_.address_of({number ? no_value : kept, number.value_or(0) | added, overrides}));
}

Flags::Slots Flags::read_slots() {
    return {ir_.get(slot::flag_recipe), ir_.get(slot::flag_a), ir_.get(slot::flag_b), ir_.get(slot::flag_stepped)};
}

void Flags::restore_if_zero(Value count, const Slots& before) {
    const Slots after = read_slots();
    for (unsigned i = 0; i < before.size(); ++i) {
        if (ir_[before[i]].op == Op::undefined) continue;
        const bool is_unused = ir_[after[i]].op == Op::undefined;
        ir_.set(slot::flag_recipe + i, is_unused ? before[i] : ir_.select(count, after[i], before[i]));
    }
}

// Recognises the forms that the setters above give the recipe.
Flags::Known Flags::known() const {
    const ir::Inst& word = ir_[ir_.peek(slot::flag_recipe)];
    const auto bits = static_cast<u32>(word.immediate);
    switch (word.op) {
        case Op::constant: return {bits, true};
        case Op::add: return {static_cast<u32>(ir_[word.args[1]].immediate), false};
        case Op::add_scaled:
            return word.options == 0 ? Known{bits, !word.args[0], word.args[1]}
                                     : Known{bits, true, no_value, word.args[1]};
        default: return {};
    }
}

Value Flags::condition(ConditionCode code) {
    const auto even = static_cast<ConditionCode>(static_cast<u8>(code) & ~1);
    Value holds = direct_condition(even, known());
    if (!holds) holds = even == B ? unknown_carry() : even == O ? unknown_overflow() : raw_condition(even, raw());
    return code == even ? holds : ir_.bit_xor(holds, 1);
}

Value Flags::raw() {
    const auto [word, a, b, stepped] = read_slots();
    const Value flags = ir_.call_helper_if(ir_.bit_and(word, recipe::operation_mask), operation_helper, a, b, word);
    return ir_.call_helper_if(ir_.bit_and(word, amendments), amendment_helper, flags, stepped, word);
}

// A loop that carries the flag around steps its counter last, which leaves the flag overridden.
Value Flags::unknown_carry() {
    const Value word = ir_.get(slot::flag_recipe);
    const Value is_pending = ir_.compare(Condition::NoBits, word, recipe::overrides_carry);
    return ir_.bit_and(ir_.call_helper_if(is_pending, carry_helper, word, ir_.get(slot::flag_a), ir_.get(slot::flag_b)),
                       1);
}

Value Flags::unknown_overflow() {
    const auto [word, a, b, stepped] = read_slots();
    const Value is_pending = ir_.compare(Condition::NoBits, word, recipe::overrides_overflow);
    const Value operand = ir_.select(ir_.compare(Condition::AnyBits, word, recipe::has_step), stepped, a);
    return ir_.compare(Condition::AnyBits, ir_.call_helper_if(is_pending, overflow_helper, word, operand, b),
                       recipe::overflow);
}

Value Flags::overriding_carry(const Known& known) {
    if (!known.overrides) return ir_.constant(known.word & recipe::carry);
    const ir::Inst overrides = ir_[known.overrides];
    return is_pair(overrides) ? overrides.args[0] : ir_.bit_and(known.overrides, 1);
}

Value Flags::overriding_overflow(const Known& known) {
    if (is_pair(ir_[known.overrides])) return ir_[known.overrides].args[1];
    const bool is_in_word = !known.overrides || ir::unsigned_width(ir_.function(), known.overrides) <= 1;
    if (is_in_word) return ir_.constant((known.word & recipe::overflow) != 0);
    return ir_.compare(Condition::AnyBits, ir_.get(slot::flag_recipe), recipe::overflow);
}

Value Flags::raw_condition(ConditionCode code, Value flags) {
    const auto any = [&](Value word, u32 mask) { return any_bits(ir_, word, mask); };
    switch (code) {
        case O: return any(flags, rflag::overflow);
        case B: return any(flags, rflag::carry);
        case E: return any(flags, rflag::zero);
        case Be: return any(flags, rflag::carry | rflag::zero);
        case S: return any(flags, rflag::sign);
        case P: return any(flags, rflag::parity);
        default: {
            const Value overflow_as_sign = ir_.shr(ir_.bit_and(flags, rflag::overflow), 4);
            return any(ir_.bit_xor(flags, overflow_as_sign), code == L ? rflag::sign : rflag::sign | rflag::zero);
        }
    }
}

Value Flags::direct_condition(ConditionCode code, const Known& known) {
    const u32 word = known.word;
    if (code == B && (word & recipe::overrides_carry)) return overriding_carry(known);
    if (code == O && (word & recipe::overrides_overflow)) return overriding_overflow(known);

    const bool is_compound = code == Be || code == L || code == Le;
    const u32 obstacles = code == Be ? recipe::has_step | recipe::overrides_carry : recipe::overrides_overflow;
    if (!is_compound || (word & obstacles) == 0) {
        if (code != B && (word & recipe::has_step)) {
            return step_condition(code, ir_.get(slot::flag_stepped), recipe::step_size(word),
                                  word & recipe::steps_down);
        }
        if (!known.has_operation) return no_value;
        if (const Value holds = operation_condition(code, known)) return holds;
    }
    if (!is_compound) return no_value;
    const Value first = direct_condition(code == Be ? B : code == L ? S : L, known);
    const Value second = first ? direct_condition(code == L ? O : E, known) : no_value;
    if (!second) return no_value;
    return code == L ? ir_.bit_xor(first, second) : ir_.bit_or(first, second);
}

Value Flags::operation_condition(ConditionCode code, const Known& known) {
    const FlagOperation operation = recipe::operation(known.word);
    const unsigned size = recipe::size(known.word);
    const Value a = ir_.get(slot::flag_a);
    const Value b = known.word & recipe::holds_b ? ir_.constant(static_cast<i32>(known.word) >> recipe::b_shift)
                                                 : ir_.get(slot::flag_b);
    const auto compare_operands = [&](Value minuend) {
        switch (code) {
            case B: return compare(Condition::Below, minuend, b, size);
            case E: return compare(Condition::Equal, minuend, b, size);
            case Be: return compare(Condition::BelowEqual, minuend, b, size);
            case L: return compare(Condition::Less, minuend, b, size);
            default: return compare(Condition::LessEqual, minuend, b, size);
        }
    };
    const bool is_of_result = code == E || code == S || code == P;
    switch (operation) {
        case Raw: return raw_condition(code, a);
        case Logic: return result_condition(code, a, size);
        case Test: return test_condition(code, a, b, size);
        case Compare:
            if (code == O) return arithmetic_overflow(known, ir_.sub(a, b), b);
            if (code == S || code == P) return result_condition(code, ir_.sub(a, b), size);
            return compare_operands(a);
        case Subtract:
        case Add:
            if (is_of_result) return result_condition(code, a, size);
            if (code == O) return arithmetic_overflow(known, a, b);
            if (code == B) return arithmetic_carry(known, a, b);
            if (operation == Add) return no_value;
            if (known.carry_in || (known.word & recipe::carry_in)) {
                return code == L && size == 4 ? is_less_with_borrow(known, a, b) : no_value;
            }
            return compare_operands(ir_.add(a, b, type_for(size)));
        case Increment:
        case Decrement: return step_condition(code, a, size, operation == Decrement);
        case ShiftLeft:
        case ShiftRight:
        case ShiftRightSigned: return shift_condition(code, known, a, b);
        case MultiplySigned:
        case MultiplyUnsigned: return code == O || code == B ? product_overflow(known, a, b) : no_value;
    }
    return no_value;
}

// As after a logical operation, which clears the carry and overflow flags.
Value Flags::result_condition(ConditionCode code, Value result, unsigned size) {
    switch (code) {
        case O:
        case B: return ir_.constant(0);
        case P: return ir_.compare(Condition::NoBits, ir_.popcount(ir_.zero_extend(result, 8)), 1);
        case E:
        case Be: return compare(Condition::Equal, result, ir_.constant(0), size);
        case Le: return compare(Condition::LessEqual, result, ir_.constant(0), size);
        default:
            if (size < 4) return ir_.compare(Condition::AnyBits, result, 1 << (8 * size - 1), Type::I32);
            return ir_.compare(Condition::Less, result, 0, type_for(size));
    }
}

Value Flags::test_condition(ConditionCode code, Value a, Value b, unsigned size) {
    if ((code != E && code != Be) || ir_.constant_of(b) == 0) {
        return result_condition(code, ir_.bit_and(a, b, type_for(size)), size);
    }
    return ir_.compare(Condition::NoBits, a, size < 4 ? ir_.zero_extend(b, 8 * size) : b, type_for(size));
}

Value Flags::step_condition(ConditionCode code, Value result, unsigned size, bool down) {
    const u64 largest = low_mask(8 * size - 1);
    const auto before = [&] { return ir_.add(result, down ? 1 : -1, type_for(size)); };
    switch (code) {
        case B:
        case Be: return no_value;
        case O: return compare(Condition::Equal, result, ir_.constant(down ? largest : ~largest), size);
        case L: return compare(Condition::Less, before(), ir_.constant(down ? 1 : -1), size);
        case Le: return compare(Condition::LessEqual, before(), ir_.constant(down ? 1 : -1), size);
        default: return result_condition(code, result, size);
    }
}

Value Flags::carry_in_of(const Known& known) {
    return known.carry_in ? known.carry_in : ir_.constant(known.word >> recipe::carry_in_shift & 1);
}

// This is how 32-bit code compares numbers of 64 bits: by cmp and sbb.
Value Flags::is_less_with_borrow(const Known& known, Value result, Value source) {
    const Value borrow = carry_in_of(known);
    const ir::Inst last = ir_[result];
    const bool shows_minuend = last.op == Op::sub_borrow && last.type == Type::I32 && last.args[1] == source;
    const Value minuend = shows_minuend ? last.args[0] : ir_.add(ir_.add(result, source, Type::I32), borrow, Type::I32);
    if (ir_.host().carry_flag) {
        // Turning both signs over makes the signed order the unsigned one.
        const auto biased = [&](Value value) { return ir_.add(value, INT32_MIN, Type::I32); };
        const Value first = biased(minuend);
        return ir_.with_carry(Op::borrow_out, Type::I32, first, biased(source), borrow);
    }
    const Value subtrahend = ir_.add(ir_.sign_extend(source, 32), borrow);
    return ir_.compare(Condition::Less, ir_.sign_extend(minuend, 32), subtrahend);
}

Value Flags::arithmetic_carry(const Known& known, Value result, Value source) {
    const unsigned size = recipe::size(known.word);
    const Value carry_in = carry_in_of(known);
    const bool adds = recipe::operation(known.word) == Add;
    // Undoing an addition borrows exactly if that has carried, and the other way round.
    if (size >= 4)
        return ir_.with_carry(adds ? Op::borrow_out : Op::carry_out, type_for(size), result, source, carry_in);
    const Value term = ir_.add(ir_.zero_extend(source, 8 * size), carry_in);
    const Value undone = ir_.emit(adds ? Op::sub : Op::add, Type::I64, {ir_.zero_extend(result, 8 * size), term});
    return ir_.compare(Condition::AnyBits, undone, 1 << 8 * size);
}

Value Flags::arithmetic_overflow(const Known& known, Value result, Value source) {
    const unsigned size = recipe::size(known.word);
    const Type type = type_for(size);
    const Value carry_in = carry_in_of(known);
    const bool adds = recipe::operation(known.word) == Add;
    const Value before = ir_.emit(adds ? Op::sub : Op::add, type, {result, ir_.add(source, carry_in, type)});
    const Value could_overflow = ir_.bit_xor(adds ? result : before, source, type);
    return result_condition(S, ir_.bit_and(ir_.bit_xor(before, result, type), could_overflow, type), size);
}

Value Flags::shift_condition(ConditionCode code, const Known& known, Value value, Value count) {
    const auto number = ir_.constant_of(count);
    const FlagOperation operation = recipe::operation(known.word);
    const unsigned size = recipe::size(known.word);
    const unsigned bits = 8 * size;
    if (!number || *number >= bits) return no_value;
    const Type type = type_for(size);
    if (code == B) {
        const unsigned last_out = operation == ShiftLeft ? bits - *number : *number - 1;
        return ir_.compare(Condition::AnyBits, value, u64{1} << last_out, type);
    }
    if (code != E && code != S && code != P) return no_value;
    if (operation == ShiftLeft) return result_condition(code, ir_.shl(value, count, type), size);
    if (operation == ShiftRight) {
        return result_condition(code, ir_.shr(size < 4 ? ir_.zero_extend(value, bits) : value, count, type), size);
    }
    return result_condition(code, ir_.sar(size < 4 ? ir_.sign_extend(value, bits, type) : value, count, type), size);
}

Value Flags::product_overflow(const Known& known, Value a, Value b) {
    const unsigned bits = 8 * recipe::size(known.word);
    if (recipe::operation(known.word) == MultiplyUnsigned) {
        const Value high = bits == 64 ? ir_.mul_high_unsigned(a, b)
                                      : ir_.shr(ir_.mul(ir_.zero_extend(a, bits), ir_.zero_extend(b, bits)), bits);
        return ir_.compare(Condition::NotEqual, high, 0);
    }
    const Value product = ir_.mul(ir_.sign_extend(a, bits), ir_.sign_extend(b, bits));
    if (bits == 64) return ir_.compare(Condition::NotEqual, ir_.mul_high_signed(a, b), ir_.sar(product, 63));
    return ir_.compare(Condition::NotEqual, product, ir_.sign_extend(product, bits));
}

Value Flags::compare(Condition condition, Value a, Value b, unsigned size) {
    if (size >= 4) return ir_.compare(condition, a, b, type_for(size));
    const bool is_signed = condition == Condition::Less || condition == Condition::LessEqual;
    const auto widen = [&](Value value) {
        return is_signed ? ir_.sign_extend(value, 8 * size, Type::I32) : ir_.zero_extend(value, 8 * size);
    };
    const Value wide_a = widen(a);
    return ir_.compare(condition, wide_a, widen(b), Type::I32);
}

}  // namespace transom::guest::x86
