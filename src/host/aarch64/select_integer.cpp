#include "host/aarch64/selector.h"

namespace transom::host::aarch64 {

using codegen::no_register;
using ir::Condition;
using ir::Op;
using ir::Type;

namespace {

bool is_wide(const ir::Inst& inst) { return inst.type == Type::I64; }

Flag flag_for(Condition condition) {
    using enum Flag;
    constexpr std::array flags{Equal, NotEqual,   Less,  GreaterEqual, Greater, LessEqual,
                               Below, AboveEqual, Above, BelowEqual,   Equal,   NotEqual};
    return flags[static_cast<u8>(condition)];
}

u64 magnitude(i64 number) { return number < 0 ? -static_cast<u64>(number) : number; }
bool is_comparable(i64 number) { return magnitude(number) >> 12 == 0 || (magnitude(number) & ~u64{0xfff000}) == 0; }

}  // namespace

bool Selector::select_integer(const ir::Inst& inst) {
    flags_ = flags_before_;
    switch (inst.op) {
        case Op::add:
        case Op::sub: select_sum(inst); break;
        case Op::add_scaled: select_add_scaled(inst); break;
        case Op::add_carry:
        case Op::sub_borrow:
        case Op::carry_out:
        case Op::borrow_out: select_with_carry(inst); break;
        case Op::bit_and:
        case Op::bit_or:
        case Op::bit_xor:
        case Op::and_not: select_logic(inst); break;
        case Op::crc32c:
            if (!as_.features.crc) return flags_ = {}, false;
            [[fallthrough]];
        case Op::mul:
        case Op::mul_high_signed:
        case Op::mul_high_unsigned: select_product(inst); break;
        case Op::div_signed:
        case Op::div_unsigned:
        case Op::rem_signed:
        case Op::rem_unsigned:
        case Op::div_wide: select_division(inst); break;
        case Op::shl:
        case Op::shr:
        case Op::sar:
        case Op::rol:
        case Op::ror: select_shift(inst); break;
        case Op::neg:
        case Op::bit_not:
        case Op::byte_swap:
        case Op::leading_zeros:
        case Op::trailing_zeros:
        case Op::popcount:
        case Op::sign_extend:
        case Op::zero_extend: select_unary(inst); break;
        case Op::insert_low: select_insert(inst); break;
        case Op::compare:
        case Op::select: select_choice(inst); break;
        default: return flags_ = {}, false;
    }
    return true;
}

void Selector::select_sum(const ir::Inst& inst) {
    const bool adds = inst.op == Op::add;
    if (const auto number = constant_of(inst.args[1])) {
        const Register a = use(inst.args[0]);
        return as_.add_constant(is_wide(inst), result(), a, adds ? *number : -static_cast<u64>(*number));
    }
    const Register a = use_or_zero(inst.args[0]);
    const Register b = use(inst.args[1]);
    const Register to = result();
    const Form form = adds ? Form::add : Form::sub;
    if (!merge_either(inst, form, to, a, b)) as_.emit(form, is_wide(inst), to, a, b);
}

void Selector::select_add_scaled(const ir::Inst& inst) {
    const Register base = inst.args[0] ? use(inst.args[0]) : zero;
    const Register index = use(inst.args[1]);
    const Register to = result();
    const bool is_index_alone = base == zero && inst.options == 0;
    const bool is_merged = !is_index_alone && inst.options == 0 &&
                           (merge_operand(Form::add, is_wide(inst), to, base, inst.args[1], index) ||
                            merge_operand(Form::add, is_wide(inst), to, index, inst.args[0], base));
    if (!is_index_alone && !is_merged) as_.emit(Form::add, is_wide(inst), to, base, index, Shift::Left, inst.options);
    if (is_index_alone || inst.immediate != 0) {
        as_.add_constant(is_wide(inst), to, is_index_alone ? index : to, inst.immediate);
    }
}

// Undoing an addition borrows exactly if that has carried, and the other way round.
bool Selector::knows_carry(const ir::Inst& inst) const {
    const ir::Inst& undone = definition(inst.args[0]);
    const auto is_same = [this](ir::Value a, ir::Value b) {
        return a == b || (constant_of(a) && constant_of(a) == constant_of(b));
    };
    return inst.args[0] == flags_.sum && undone.type == inst.type &&
           undone.op == (inst.op == Op::borrow_out ? Op::add_carry : Op::sub_borrow) &&
           std::equal(undone.args.begin() + 1, undone.args.end(), inst.args.begin() + 1, is_same);
}

// In a chain of these, the carry stays in the host's flag.
void Selector::select_with_carry(const ir::Inst& inst) {
    const bool wide = is_wide(inst);
    const bool adds = inst.op == Op::add_carry || inst.op == Op::carry_out;
    const bool gives_carry = inst.op == Op::carry_out || inst.op == Op::borrow_out;
    const auto give_carry = [this](Register to) {
        as_.set_if(flags_.is_borrow ? Flag::Below : Flag::AboveEqual, to);
        flags_.carry = allocator_.current();
    };
    if (gives_carry && knows_carry(inst)) return give_carry(result());

    const Register a = use_or_zero(inst.args[0]);
    const Register b = use_or_zero(inst.args[1]);
    const Register lesser = use_or_zero(inst.args[2]);
    const Register greater = use(inst.args[3]);
    const Register to = result();
    if (lesser != zero || inst.args[3] != flags_.carry || flags_.is_borrow == adds) {
        if (!adds) {
            as_.emit(Form::cmp, wide, lesser, greater);
        } else if (lesser == zero) {
            as_.emit(Form::cmp_immediate, wide, greater, 1);
        } else {
            as_.emit(Form::orn, wide, x16, zero, lesser);
            as_.emit(Form::cmn, wide, x16, greater);
        }
    }
    as_.emit(adds ? Form::adcs : Form::sbcs, wide, gives_carry ? zero : to, a, b);
    flags_ = {.sum = gives_carry ? ir::no_value : allocator_.current(), .is_borrow = !adds};
    if (gives_carry) give_carry(to);
}

void Selector::select_logic(const ir::Inst& inst) {
    const Register a = use(inst.args[0]);
    const unsigned kind = position_among(inst.op, {Op::bit_and, Op::bit_or, Op::bit_xor, Op::and_not});
    const auto number = constant_of(inst.args[1]);
    if (number && inst.op != Op::and_not) {
        // A mask that clears the upper half anyway may be a pattern only at 32 bits.
        const bool wide = is_wide(inst) && !(inst.op == Op::bit_and && *number >> 32 == 0 && *number != 0xffff'ffff);
        if (const auto pattern = encode_pattern(*number, wide)) {
            const Register to = result();
            const u64 mask = *number & low_mask(wide ? 64 : 32);
            const BitRun kept{0, static_cast<unsigned>(std::countr_one(mask)), 0};
            if (inst.op == Op::bit_and && std::has_single_bit(mask + 1) && merge_bits(inst, to, a, kept)) return;
            return as_.emit(Form::and_immediate + kind, wide, to, a, *pattern);
        }
    }
    const Register b = use(inst.args[1]);
    const Register to = result();
    const Form form = Form::and_ + kind;
    if (!merge_either(inst, form, to, a, b)) as_.emit(form, is_wide(inst), to, a, b);
}

void Selector::select_product(const ir::Inst& inst) {
    const u64 factor = constant_of(inst.args[1]).value_or(0) & low_mask(bits_in(inst.type));
    if (inst.op == Op::mul && factor != 0 && std::has_single_bit(factor - 1)) {
        const Register a = use(inst.args[0]);
        return as_.emit(Form::add, is_wide(inst), result(), a, a, Shift::Left, std::countr_zero(factor - 1));
    }
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    if (inst.op == Op::mul) return as_.emit(Form::mul, is_wide(inst), to, a, b);
    if (inst.op != Op::crc32c) return as_.emit(inst.op == Op::mul_high_signed ? Form::smulh : Form::umulh, to, a, b);
    inst.options == 64 ? as_.emit(Form::crc32cx, to, a, b) : as_.emit(Form::crc32c, inst.options / 16, to, a, b);
}

void Selector::select_division(const ir::Inst& inst) {
    const auto [a, b, c, d] = use_all(inst);
    const Register to = result();
    const bool wide = is_wide(inst);
    flags_ = {};
    if (inst.op == Op::div_wide) {
        on_rare(!Test::is_zero(x, a), evaluation(inst, to));
        return as_.emit(Form::udiv, x, to, b, c);
    }
    const Form form = inst.op == Op::div_signed || inst.op == Op::rem_signed ? Form::sdiv : Form::udiv;
    if (inst.op == Op::rem_signed || inst.op == Op::rem_unsigned) {
        as_.emit(form, wide, x16, a, b);
        return as_.emit(Form::msub, wide, to, x16, b, a);
    }
    // The host's quotient for a divisor of zero is zero.
    const bool may_be_zero = (constant_of(inst.args[1]).value_or(0) & low_mask(bits_in(inst.type))) == 0;
    if (may_be_zero) as_.emit(Form::cmp_immediate, wide, b, 0);
    as_.emit(form, wide, to, a, b);
    if (may_be_zero) as_.emit(Form::csinv, wide, to, to, zero, Flag::NotEqual);
}

void Selector::select_shift(const ir::Inst& inst) {
    const bool wide = is_wide(inst);
    const unsigned kind = position_among(inst.op, {Op::shl, Op::shr, Op::sar});
    const bool rotates = inst.op == Op::rol || inst.op == Op::ror;
    const Register a = use(inst.args[0]);
    if (const auto number = constant_of(inst.args[1])) {
        const unsigned count = (inst.op == Op::rol ? -static_cast<u64>(*number) : *number) & (bits_in(inst.type) - 1);
        if (rotates) return as_.emit(Form::extr_w + wide, result(), a, a, count);
        const Register to = result();
        const unsigned width = bits_in(inst.type) - count;
        const BitRun moved = inst.op == Op::shl ? BitRun{0, width, count} : BitRun{count, width, 0};
        if (inst.op != Op::sar && merge_bits(inst, to, a, moved)) return;
        return as_.shift(wide, static_cast<Shift>(kind), to, a, count);
    }
    const Register count = use(inst.args[1]);
    const Register to = result();
    if (inst.op == Op::rol) as_.emit(Form::sub, w, x16, zero, count);
    as_.emit(rotates ? Form::rorv : Form::lslv + kind, wide, to, a, inst.op == Op::rol ? x16 : count);
}

void Selector::select_unary(const ir::Inst& inst) {
    const bool wide = is_wide(inst);
    const Register a = use(inst.args[0]);
    const Register to = result();
    switch (inst.op) {
        case Op::neg: return as_.emit(Form::sub, wide, to, zero, a);
        case Op::bit_not: return as_.emit(Form::orn, wide, to, zero, a);
        case Op::byte_swap: return as_.emit(Form::rev_w + wide, to, a);
        case Op::leading_zeros: return as_.emit(Form::clz, wide, to, a);
        case Op::trailing_zeros: as_.emit(Form::rbit, wide, to, a); return as_.emit(Form::clz, wide, to, to);
        case Op::popcount:
            as_.emit(Form::fmov_from_w + wide, v31, a);
            as_.emit(Form::vcnt, v31, v31);
            as_.emit(Form::vaddv, v31, v31);
            return as_.emit(Form::fmov_to_w, to, v31);
        default:
            if (inst.op == Op::zero_extend && merge_bits(inst, to, a, {0, inst.options, 0})) return;
            return as_.extend(to, a, inst.options, inst.op == Op::sign_extend, wide);
    }
}

void Selector::select_insert(const ir::Inst& inst) {
    const Register a = use(inst.args[0]);
    Register b = use_or_zero(inst.args[1]);
    const Register to = result();
    if (to == b && to != a) as_.copy(x16, std::exchange(b, x16));
    as_.copy(to, a);
    as_.emit(Form::bfm_x, to, b, 0, inst.options - 1);
}

void Selector::select_choice(const ir::Inst& inst) {
    const Comparison comparison = prepare_comparison(inst);
    if (inst.op == Op::compare) {
        const Register to = result();
        return as_.set_if(compare(comparison), to);
    }
    const Register chosen = use_or_zero(inst.args[2]);
    const Register otherwise = use_or_zero(inst.args[3]);
    const Register to = result();
    as_.emit(Form::csel, x, to, chosen, otherwise, compare(comparison));
}

Selector::Comparison Selector::prepare_comparison(const ir::Inst& inst) {
    auto [a, b, c, d] = inst.args;
    Condition condition = inst.condition();
    if (constant_of(a)) {
        std::swap(a, b);
        condition = mirror(condition);
    }
    const bool tests_bits = condition >= Condition::NoBits;
    const i64 number = sign_extend(constant_of(b).value_or(0), bits_in(inst.type));
    const bool fits =
        constant_of(b) && (tests_bits ? encode_pattern(number, is_wide(inst)).has_value() : is_comparable(number));
    const Register first = use(a);
    return {{a, b, inst.type, tests_bits}, condition, first, fits ? no_register : use(b), number};
}

Flag Selector::compare(const Comparison& comparison) {
    const auto& [operands, condition, a, b, number] = comparison;
    const bool wide = operands.type == Type::I64;
    if (std::exchange(flags_, operands) == operands) return flag_for(condition);
    if (b != no_register && !operands.tests_bits) {
        const bool is_direct = merge_operand(Form::cmp, wide, zero, a, operands.b, b);
        if (is_direct || merge_operand(Form::cmp, wide, zero, b, operands.a, a)) {
            flags_ = {};
            return flag_for(is_direct ? condition : mirror(condition));
        }
    }
    if (b != no_register) {
        as_.emit(operands.tests_bits ? Form::tst : Form::cmp, wide, a, b);
    } else if (operands.tests_bits) {
        as_.emit(Form::tst_immediate, wide, a, encode_pattern(number, wide).value_or(0));
    } else {
        const bool is_high = magnitude(number) >> 12 != 0;
        as_.emit((number < 0 ? Form::cmn_immediate : Form::cmp_immediate) + is_high, wide, a,
                 magnitude(number) >> (is_high ? 12 : 0));
    }
    return flag_for(condition);
}

Test Selector::test_of(const Comparison& comparison) {
    const auto& [operands, condition, a, b, number] = comparison;
    const unsigned width = bits_in(operands.type);
    const auto oriented = [&](Test test, Condition meaning) { return comparison.condition == meaning ? test : !test; };
    if (b != no_register) return compare(comparison);
    if (const u64 mask = number & low_mask(width); operands.tests_bits && std::has_single_bit(mask)) {
        return oriented(Test::is_clear(a, std::countr_zero(mask)), Condition::NoBits);
    }
    if (number != 0 || condition > Condition::GreaterEqual) return compare(comparison);
    return condition <= Condition::NotEqual ? oriented(Test::is_zero(width == 64, a), Condition::Equal)
                                            : oriented(Test::is_clear(a, width - 1), Condition::GreaterEqual);
}

}  // namespace transom::host::aarch64
