// Integer arithmetic. A result may share its register with an operand, so it is written last.
#include "host/flagless/selector.h"
#include "ir/folding.h"

namespace transom::host::flagless {

using ir::Op;
using ir::Type;
using ir::Value;
using enum Common;

namespace {

Upper upper_after(Type operation) { return operation == Type::I32 ? Signs : Unknown; }

}  // namespace

bool Selector::select_integer(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    switch (inst.op) {
        case Op::add:
        case Op::add_scaled: select_sum(inst); break;
        case Op::sub: select_wrapping(inst, sub); break;
        case Op::neg: {
            const Reg value = use(a), to = result();
            as_.emit(sized(sub, handiest_type(inst)), to, zero, value);
            finish(inst, to, upper_after(handiest_type(inst)));
            break;
        }
        case Op::mul: select_multiply(inst); break;
        case Op::mul_high_signed: select_binary(inst, mulh); break;
        case Op::mul_high_unsigned: select_binary(inst, mulhu); break;
        case Op::div_signed: select_division(inst, div); break;
        case Op::div_unsigned: select_division(inst, divu); break;
        case Op::rem_signed: select_division(inst, rem); break;
        case Op::rem_unsigned: select_division(inst, remu); break;
        case Op::div_wide: {
            const Reg high = use(a), low = use(b), divisor = use(c), to = result();
            doubt(unless_zero(high));
            resolve_doubts(inst, to);
            as_.emit(divu, to, low, divisor);
            break;
        }
        case Op::bit_and:
        case Op::bit_or:
        case Op::bit_xor: select_bitwise(inst); break;
        case Op::and_not:
        case Op::bit_not: select_complement(inst); break;
        case Op::shl:
        case Op::shr:
        case Op::sar: select_shift(inst); break;
        case Op::rol:
        case Op::ror: select_rotation(inst); break;
        case Op::leading_zeros:
        case Op::trailing_zeros:
        case Op::popcount: select_count(inst); break;
        case Op::byte_swap: select_byte_swap(inst); break;
        case Op::sign_extend:
        case Op::zero_extend: select_extension(inst); break;
        case Op::insert_low: select_insert(inst); break;
        case Op::crc32c: {
            if (!as_.has(crc_8)) return false;
            const Reg crc = use(a), data = use(b), to = result();
            as_.emit(crc_8 + std::countr_zero(inst.options / 8U), to, data, crc);
            as_.zero_extend(to, to, 32);
            break;
        }
        case Op::compare: select_comparison(inst); break;
        case Op::select: select_choice(inst); break;
        default: return false;
    }
    return true;
}

void Selector::finish(const ir::Inst& inst, Reg to, Upper upper) {
    if (inst.type != Type::I32) return;
    const Value value = allocator_.current();
    if (upper != Unknown && upper != ZerosAndSigns && unsigned_width(*function_, value) < 32) upper = ZerosAndSigns;
    if (!(upper & Zeros) && uppers_.is_read(value)) return as_.zero_extend(to, to, 32);
    uppers_.note(value, upper);
}

// At type I32 it is sign-extended, as immediates are.
std::optional<i64> Selector::number_of(const ir::Inst& inst, Value value) const {
    const auto number = constant_of(value);
    return number ? std::optional(sign_extend(*number, bits_in(inst.type))) : std::nullopt;
}

bool Selector::is_fit_for_words(const ir::Inst& inst, Value value) const {
    return !as_.machine.needs_extended_words || inst.type != Type::I32 || !value || (uppers_.of(value) & Signs);
}

Reg Selector::as_operand(const ir::Inst& inst, Value value, Reg reg, Reg temporary) {
    if (is_fit_for_words(inst, value)) return reg;
    as_.sign_extend(temporary, reg, 32);
    return temporary;
}

Type Selector::handiest_type(const ir::Inst& inst) const {
    const bool has_immediate = inst.op == Op::add && constant_of(inst.args[1]);
    const bool are_fit =
        is_fit_for_words(inst, inst.args[0]) && (has_immediate || is_fit_for_words(inst, inst.args[1]));
    return are_fit ? inst.type : Type::I64;
}

void Selector::select_wrapping(const ir::Inst& inst, Common op) {
    const Reg a = use(inst.args[0]), b = use(inst.args[1]), to = result();
    as_.emit(sized(op, handiest_type(inst)), to, a, b);
    finish(inst, to, upper_after(handiest_type(inst)));
}

void Selector::select_binary(const ir::Inst& inst, Common op) {
    const Reg a = use(inst.args[0]), b = use(inst.args[1]), to = result();
    as_.emit(op, to, op == sll_w ? a : as_operand(inst, inst.args[0], a, scratch), b);
    finish(inst, to, Signs);
}

void Selector::select_sum(const ir::Inst& inst) {
    const auto number = inst.op == Op::add ? number_of(inst, inst.args[1]) : inst.immediate;
    if (!number) return select_wrapping(inst, add);
    const bool is_scaled = inst.op == Op::add_scaled;
    const unsigned shift = is_scaled ? inst.options : 0;
    const Reg base = inst.args[0] ? use(inst.args[0]) : zero;
    const Reg index = is_scaled ? use(inst.args[1]) : zero;
    const Reg to = result();
    const Type type = shift != 0 && as_.machine.needs_extended_words ? Type::I64 : handiest_type(inst);
    Reg sum = base == zero ? index : base;
    if (shift != 0 || (base != zero && index != zero)) {
        sum = *number == 0 ? to : scratch;
        shift == 0 ? as_.emit(sized(add, type), sum, base, index) : as_.add_shifted(sum, base, index, shift, scratch);
        if (*number == 0) return finish(inst, to, shift == 0 ? upper_after(type) : Unknown);
    }
    if (as_.is_small(*number)) {
        as_.emit(sized(addi, type), to, sum, static_cast<i32>(*number));
    } else {
        as_.load_number(link, type == Type::I32 ? static_cast<i32>(*number) : *number);
        as_.emit(sized(add, type), to, sum, link);
    }
    finish(inst, to, upper_after(type));
}

void Selector::select_multiply(const ir::Inst& inst) {
    const i64 factor = number_of(inst, inst.args[1]).value_or(0);
    if (factor != 3 && factor != 5 && factor != 9) return select_wrapping(inst, mul);
    const Reg value = use(inst.args[0]), to = result();
    as_.add_shifted(to, value, value, std::countr_zero<u64>(factor - 1), scratch);
    finish(inst, to, Unknown);
}

// RISC-V divides as the IR does. The others leave the odd cases undefined, and their 32-bit forms want extended
// operands.
void Selector::select_division(const ir::Inst& inst, Common op) {
    if (as_.has(div_w)) return select_binary(inst, sized(op, inst.type));
    const bool is_signed = op == div || op == rem;
    Reg a = use(inst.args[0]), b = use(inst.args[1]);
    const Reg to = result();
    if (inst.type == Type::I32) {
        is_signed ? as_.sign_extend(link, a, 32) : as_.zero_extend(link, a, 32);
        is_signed ? as_.sign_extend(second, b, 32) : as_.zero_extend(second, b, 32);
        a = link, b = second;
    }
    doubt(if_zero(b));
    if (is_signed) as_.emit(addi, scratch, b, 1), doubt(if_zero(scratch));
    resolve_doubts(inst, to);
    as_.emit(op, to, a, b);
    if (inst.type == Type::I32 && is_signed) as_.zero_extend(to, to, 32);
}

void Selector::select_bitwise(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    if (const auto number = number_of(inst, b); number && select_bitwise_number(inst, *number)) return;
    const Reg first = use(a), other = use(b), to = result();
    as_.emit(inst.op == Op::bit_and ? and_ : inst.op == Op::bit_or ? or_ : xor_, to, first, other);
    if (inst.type != Type::I32) return;
    const Upper left = uppers_.of(a), right = uppers_.of(b);
    finish(inst, to, (left & right) | (inst.op == Op::bit_and ? (left | right) & Zeros : Unknown));
}

bool Selector::select_bitwise_number(const ir::Inst& inst, i64 number) {
    const bool is_and = inst.op == Op::bit_and;
    const Common immediate = is_and ? andi : inst.op == Op::bit_or ? ori : xori;
    const Common single = is_and ? clear_bit : inst.op == Op::bit_or ? set_bit : flip_bit;
    const u64 bits = number & low_mask(bits_in(inst.type));
    const u64 changed = (is_and ? ~bits : bits) & low_mask(bits_in(inst.type));
    const bool is_immediate = as_.fits(immediate, number);
    const bool is_mask = is_and && std::has_single_bit(bits + 1);
    if (!is_immediate && !is_mask && !(std::has_single_bit(changed) && as_.has(single))) return false;

    const Reg value = use(inst.args[0]), to = result();
    const Upper before = inst.type == Type::I32 ? uppers_.of(inst.args[0]) : Unknown;
    if (is_immediate) {
        as_.emit(immediate, to, value, static_cast<i32>(number));
        finish(inst, to, !is_and ? before & upper_of(number) : number < 0 ? before : ZerosAndSigns);
    } else if (is_mask) {
        as_.zero_extend(to, value, std::bit_width(bits));
        finish(inst, to, Zeros);
    } else {
        as_.emit(single, to, value, std::countr_zero(changed));
        finish(inst, to, changed >> 31 ? before & Zeros : before);
    }
    return true;
}

void Selector::select_complement(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    const Reg first = use(a), other = b ? use(b) : zero, to = result();
    if (!b) {
        as_.invert(to, first);
    } else if (as_.has(andn)) {
        as_.emit(andn, to, first, other);
    } else {
        as_.invert(scratch, other);
        as_.emit(and_, to, first, scratch);
    }
    finish(inst, to, uppers_.of(a) & (b ? Zeros : Signs));
}

void Selector::select_shift(const ir::Inst& inst) {
    const unsigned kind = 2 * position_among(inst.op, {Op::shl, Op::shr, Op::sar});
    const auto number = constant_of(inst.args[1]);
    if (!number) return select_binary(inst, sized(sll + kind, inst.type));
    const Reg value = use(inst.args[0]), to = result();
    const auto count = static_cast<i32>(*number & (bits_in(inst.type) - 1));
    if (inst.op == Op::shr && inst.type == Type::I32 && as_.machine.needs_extended_words) {
        as_.extract(to, value, count, 32 - count);
        return finish(inst, to, count == 0 ? Zeros : ZerosAndSigns);
    }
    const Reg operand = inst.op == Op::shl ? value : as_operand(inst, inst.args[0], value, scratch);
    as_.emit(sized(slli + kind, inst.type), to, operand, count);
    finish(inst, to, Signs);
}

void Selector::select_rotation(const ir::Inst& inst) {
    const bool is_left = inst.op == Op::rol;
    const auto number = constant_of(inst.args[1]);
    if (!number && as_.has(is_left ? rol : ror)) return select_binary(inst, sized(is_left ? rol : ror, inst.type));
    const Reg value = use(inst.args[0]), count = number ? zero : use(inst.args[1]), to = result();
    const auto largest = static_cast<i32>(bits_in(inst.type) - 1);
    const i32 right = static_cast<i32>(number.value_or(0) & largest) * (is_left ? -1 : 1) & largest;
    if (!number) as_.emit(sub, link, zero, count);
    if (as_.has(ror)) {
        as_.emit(sized(number ? rori : ror, inst.type), to, as_operand(inst, inst.args[0], value, scratch),
                 number ? right : link);
    } else {
        as_.emit(sized(number ? srli : srl, inst.type), scratch, value, number ? right : is_left ? link : count);
        as_.emit(sized(number ? slli : sll, inst.type), to, value, number ? -right & largest : is_left ? count : link);
        as_.emit(or_, to, to, scratch);
    }
    finish(inst, to, Signs);
}

void Selector::select_count(const ir::Inst& inst) {
    const Common op = inst.op == Op::popcount ? cpop : inst.op == Op::leading_zeros ? clz : ctz;
    const Reg value = use(inst.args[0]), to = result();
    if (as_.has(op)) return as_.emit(sized(op, inst.type), to, as_operand(inst, inst.args[0], value, scratch));

    // The zeros are turned into the only ones, and ones are summed in ever wider fields.
    const auto bits = static_cast<i32>(bits_in(inst.type));
    as_.zero_extend(to, value, bits);
    if (op == ctz) as_.emit(addi, scratch, to, -1);
    for (i32 shift = 1; op == clz && shift < bits; shift *= 2) {
        as_.emit(srli, scratch, to, shift);
        as_.emit(or_, to, to, scratch);
    }
    if (op != cpop) as_.emit(xori, to, to, -1);
    if (op == ctz) as_.emit(and_, to, to, scratch);
    if (op != cpop) as_.zero_extend(to, to, bits);
    for (i32 shift = 1; shift < 8; shift *= 2) {
        as_.load_number(link, static_cast<i64>(~u64{0} / ((1 << shift) + 1)));
        as_.emit(srli, scratch, to, shift);
        as_.emit(and_, scratch, scratch, link);
        as_.emit(and_, to, to, link);
        as_.emit(add, to, to, scratch);
    }
    as_.load_number(link, ~u64{0} / 0xff);
    as_.emit(mul, to, to, link);
    as_.emit(srli, to, to, 56);
}

void Selector::select_byte_swap(const ir::Inst& inst) {
    const Reg value = use(inst.args[0]), to = result();
    if (as_.has(reverse_bytes)) {
        as_.emit(reverse_bytes, to, value);
        if (inst.type == Type::I32) as_.emit(srli, to, to, 32);
        return;
    }
    as_.zero_extend(link, value, 8);
    for (unsigned low = 8; low < bits_in(inst.type); low += 8) {
        as_.emit(slli, link, link, 8);
        as_.extract(scratch, value, low, 8);
        as_.emit(or_, low + 8 < bits_in(inst.type) ? link : to, link, scratch);
    }
}

void Selector::select_extension(const ir::Inst& inst) {
    const bool is_signed = inst.op == Op::sign_extend;
    const Reg value = use(inst.args[0]), to = result();
    if (inst.options == 32 && (uppers_.of(inst.args[0]) & (is_signed ? Signs : Zeros))) {
        as_.copy(to, value);
    } else {
        is_signed ? as_.sign_extend(to, value, inst.options) : as_.zero_extend(to, value, inst.options);
    }
    if (is_signed) finish(inst, to, Signs);
}

void Selector::select_insert(const ir::Inst& inst) {
    const Reg into = use(inst.args[0]), value = use(inst.args[1]), to = result();
    const bool is_extended =
        uppers_.of(inst.args[1]) & Zeros && unsigned_width(*function_, inst.args[1]) <= inst.options;
    if (inst.options != 8 || !is_extended || as_.has(insert_field)) return insert(to, into, value, 0, inst.options);
    as_.emit(andi, scratch, into, -256);
    as_.emit(or_, to, scratch, value);
}

// Overwrites `link`.
void Selector::insert(Reg to, Reg into, Reg value, unsigned low, unsigned width) {
    if (as_.has(insert_field)) {
        const Reg work = to == value && to != into ? link : to;
        as_.copy(work, into);
        as_.emit(insert_field, work, value, static_cast<i32>(low), static_cast<i32>(low + width - 1));
        return as_.copy(to, work);
    }
    if (low != 0) as_.emit(srli, link, into, static_cast<i32>(low));
    as_.emit(xor_, link, low != 0 ? link : into, value);
    as_.zero_extend(link, link, width);
    if (low != 0) as_.emit(slli, link, link, static_cast<i32>(low));
    as_.emit(xor_, to, into, link);
}

}  // namespace transom::host::flagless
