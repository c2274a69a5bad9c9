// Integer comparisons, for branches and as values. They work in `scratch` and `link`.
#include "host/flagless/selector.h"

namespace transom::host::flagless {

using ir::Condition;
using ir::Type;
using enum Common;

namespace {

bool is_signed(Condition condition) { return condition >= Condition::Less && condition <= Condition::LessEqual; }
bool is_negation(Condition condition) { return static_cast<u8>(condition) % 2 != 0; }
// The one of a pair that is no negation.
Condition basis_of(Condition condition) { return is_negation(condition) ? negate(condition) : condition; }
// An immediate can hold it, its negation and the next number.
bool is_moderate(const Assembler& as, i64 number) {
    return as.is_small(number) && as.is_small(-number) && as.is_small(number + 1);
}

}  // namespace

std::array<Reg, 2> Selector::use_comparands(const ir::Inst& inst) {
    const Reg a = use(inst.args[0]);
    return {a, constant_of(inst.args[1]) ? zero : use(inst.args[1])};
}

Selector::Comparison Selector::compare(const ir::Inst& inst, std::array<Reg, 2> operands) {
    const Condition condition = inst.condition();
    if (condition >= Condition::NoBits) return compare_bits(inst, operands);
    auto [a, b] = operands;
    const auto number = number_of(inst, inst.args[1]);
    if (inst.type == Type::I64) return {condition, a, b, number};

    // Sign extension keeps every order, and zero extension the unsigned ones.
    const Upper left = uppers_.of(inst.args[0]);
    const Upper right = number ? Signs | (upper_of(*number) & Zeros) : uppers_.of(inst.args[1]);
    if (left & right & (is_signed(condition) ? Signs : ZerosAndSigns)) return {condition, a, b, number};
    if (condition <= Condition::NotEqual && !as_.machine.needs_extended_words && (!number || as_.is_small(-*number))) {
        number ? as_.emit(addi_w, scratch, a, static_cast<i32>(-*number)) : as_.emit(sub_w, scratch, a, b);
        return {condition, scratch};
    }
    const bool prefers_zeros = !is_signed(condition) && !((left | right) & Signs) && ((left | right) & Zeros);
    const Upper wanted = prefers_zeros ? Zeros : Signs;
    const auto extended = [&](Reg reg, Upper upper, Reg temporary) {
        if (upper & wanted) return reg;
        prefers_zeros ? as_.zero_extend(temporary, reg, 32) : as_.sign_extend(temporary, reg, 32);
        return temporary;
    };
    return {condition, extended(a, left, scratch), extended(b, right, link), number};
}

Selector::Comparison Selector::compare_bits(const ir::Inst& inst, std::array<Reg, 2> operands) {
    const bool wants_none = inst.condition() == Condition::NoBits;
    const Comparison outcome{wants_none ? Condition::Equal : Condition::NotEqual, scratch};
    const auto [a, b] = operands;
    const auto number = constant_of(inst.args[1]);
    if (!number) {
        as_.emit(and_, scratch, a, b);
        if (inst.type == Type::I64) return outcome;
        const Upper left = uppers_.of(inst.args[0]), right = uppers_.of(inst.args[1]);
        if (!((left | right) & Zeros) && !(left & right)) as_.sign_extend(scratch, scratch, 32);
        return outcome;
    }
    const u64 mask = *number & low_mask(bits_in(inst.type));
    const int low = std::countr_zero(mask), width = std::popcount(mask);
    if (as_.fits(andi, static_cast<i64>(mask))) {
        as_.emit(andi, scratch, a, static_cast<i32>(mask));
    } else if (width == 1) {
        as_.emit(slli, scratch, a, 63 - low);
        return {wants_none ? Condition::GreaterEqual : Condition::Less, scratch};
    } else if (mask == low_mask(width) && width < 64) {
        as_.emit(slli, scratch, a, 64 - width);
    } else if (mask == low_mask(width) << low) {
        as_.extract(scratch, a, low, width);
    } else {
        as_.load_number(scratch, static_cast<i64>(mask));
        as_.emit(and_, scratch, scratch, a);
    }
    return outcome;
}

Test Selector::as_test(Comparison comparison) {
    auto [condition, a, b, number] = comparison;
    const Condition basis = basis_of(condition);
    if (number.value_or(0) != 0) {
        if (!as_.machine.branches_on_order && basis != Condition::Equal && *number != -1 && is_moderate(as_, *number)) {
            const auto [value, holds_if_zero] = as_value(comparison, link);
            return holds_if_zero ? if_zero(value) : unless_zero(value);
        }
        as_.load_number(b = link, *number);
    }
    if (basis == Condition::Greater || basis == Condition::Above) std::swap(a, b);
    const Test test{basis == Condition::Equal ? beq : is_signed(basis) ? blt : bltu, a, b};
    return is_negation(condition) ? test.negated() : test;
}

std::pair<Reg, bool> Selector::as_value(Comparison comparison, Reg to) {
    const Condition basis = basis_of(comparison.condition);
    const bool is_negated = is_negation(comparison.condition);
    const i64 number = comparison.number.value_or(0);
    const bool is_small = comparison.b == zero && is_moderate(as_, number);
    if (basis == Condition::Equal && is_small) {
        if (number == 0) return {comparison.a, !is_negated};
        as_.emit(addi, to, comparison.a, static_cast<i32>(-number));
        return {to, !is_negated};
    }
    // a > n unless a < n + 1.
    const bool is_greater = basis == Condition::Greater || basis == Condition::Above;
    if (is_small && !(is_greater && (number == 0 || number == -1))) {
        as_.emit(is_signed(basis) ? slti : sltiu, to, comparison.a, static_cast<i32>(number + is_greater));
        return {to, is_negated != is_greater};
    }
    comparison.condition = basis;
    const Test test = as_test(comparison);
    as_.emit(test.branch == beq ? xor_ : test.branch == blt ? slt : sltu, to, test.a, test.b);
    return {to, is_negated != (basis == Condition::Equal)};
}

void Selector::select_comparison(const ir::Inst& inst) {
    const auto operands = use_comparands(inst);
    const Reg to = result();
    const Comparison comparison = compare(inst, operands);
    const auto [value, holds_if_zero] = as_value(comparison, to);
    if (holds_if_zero) {
        as_.emit(sltiu, to, value, 1);
    } else if (comparison.condition <= Condition::NotEqual) {
        as_.emit(sltu, to, zero, value);
    }
}

void Selector::select_choice(const ir::Inst& inst) {
    const auto operands = use_comparands(inst);
    ir::Value chosen = inst.args[2], other = inst.args[3];
    if (as_.has(zero_if_zero) || as_.has(move_if_zero)) {
        Reg unless_zero = use(chosen), if_zero = use(other);
        const Reg to = result();
        const auto [value, holds_if_zero] = as_value(compare(inst, operands), scratch);
        if (holds_if_zero) std::swap(unless_zero, if_zero);
        if (as_.has(move_if_zero)) {
            if (to == unless_zero) return as_.emit(move_if_zero, to, if_zero, value);
            const Reg tested = value == to ? scratch : value;
            as_.copy(tested, value);
            as_.copy(to, if_zero);
            return as_.emit(move_unless_zero, to, unless_zero, tested);
        }
        if (if_zero == zero) return as_.emit(zero_if_zero, to, unless_zero, value);
        if (unless_zero == zero) return as_.emit(zero_unless_zero, to, if_zero, value);
        as_.emit(zero_if_zero, link, unless_zero, value);
        as_.emit(zero_unless_zero, to, if_zero, value);
        return as_.emit(or_, to, to, link);
    }
    allocator_.use_anywhere(chosen);
    allocator_.use_anywhere(other);
    const Location to = Location::in_register(result());
    Test test = as_test(compare(inst, operands));
    if (where(other) == to) std::swap(chosen, other), test = test.negated();
    if (where(chosen) != to && (test.a == to.index || test.b == to.index)) {
        const Reg copy = test.a == scratch || test.b == scratch ? link : scratch;
        as_.copy(copy, to.index);
        test = {test.branch, test.a == to.index ? copy : test.a, test.b == to.index ? copy : test.b};
    }
    move(to, where(chosen), Type::I64);
    const u32 holds = as_.skip_if(test);
    move(to, where(other), Type::I64);
    as_.land(holds);
}

}  // namespace transom::host::flagless
