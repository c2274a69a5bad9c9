#include "host/x86_64/selector.h"
#include "support/bits.h"

namespace transom::host::x86_64 {

using namespace Xbyak::util;
using ir::Condition;
using ir::Op;
using ir::Type;
using ir::Value;

namespace {

Opcode opcode_for(Op op) {
    switch (op) {
        case Op::add: return Opcode::Add;
        case Op::sub: return Opcode::Subtract;
        case Op::bit_and: return Opcode::And;
        case Op::bit_or: return Opcode::Or;
        default: return Opcode::Xor;
    }
}

template <typename Count>
void shift(Assembler& as, Op op, const Xbyak::Reg& to, const Count& count) {
    switch (op) {
        case Op::shl: return as.shl(to, count);
        case Op::shr: return as.shr(to, count);
        case Op::sar: return as.sar(to, count);
        case Op::rol: return as.rol(to, count);
        default: return as.ror(to, count);
    }
}

Flag flag_for(Condition condition) {
    using enum Flag;
    constexpr std::array flags{Equal, NotEqual,   Less,  GreaterEqual, Greater, LessEqual,
                               Below, AboveEqual, Above, BelowEqual,   Equal,   NotEqual};
    return flags[static_cast<u8>(condition)];
}

codegen::Location location_of(const Xbyak::Reg& reg) { return codegen::Location::in_register(reg.getIdx()); }

// What is set if a float_relation has any of these bits.
std::optional<Flag> flag_for_relation(i64 bits) {
    using namespace ir::float_relation;
    switch (bits) {
        case less: return Flag::Below;
        case equal: return Flag::Equal;
        case less | equal: return Flag::BelowEqual;
        case unordered & ~(less | equal): return Flag::Parity;
        default: return std::nullopt;
    }
}

}  // namespace

bool Selector::select_integer(const ir::Inst& inst) {
    switch (inst.op) {
        case Op::bit_and:
            if (select_mask(inst)) break;
            [[fallthrough]];
        case Op::add:
        case Op::sub:
        case Op::bit_or:
        case Op::bit_xor: select_arithmetic(inst); break;
        case Op::add_scaled: select_add_scaled(inst); break;
        case Op::mul: select_multiply(inst); break;
        case Op::mul_high_signed:
        case Op::mul_high_unsigned:
        case Op::div_signed:
        case Op::div_unsigned:
        case Op::rem_signed:
        case Op::rem_unsigned:
        case Op::div_wide: select_wide(inst); break;
        case Op::shl:
        case Op::shr:
        case Op::sar:
        case Op::rol:
        case Op::ror: select_shift(inst); break;
        case Op::neg:
        case Op::bit_not:
        case Op::byte_swap: select_unary(inst); break;
        case Op::leading_zeros:
        case Op::trailing_zeros:
        case Op::popcount: select_count(inst); break;
        case Op::deposit_bits:
        case Op::extract_bits:
            if (!as_.features.bmi) return false;
            [[fallthrough]];
        case Op::and_not: select_three_operand(inst); break;
        case Op::sign_extend:
        case Op::zero_extend: select_extension(inst); break;
        case Op::insert_low: select_insert(inst); break;
        case Op::crc32c: select_crc(inst); break;
        case Op::add_carry:
        case Op::sub_borrow:
        case Op::carry_out:
        case Op::borrow_out: select_with_carry(inst); break;
        case Op::compare:
        case Op::select: select_choice(inst); break;
        default: return false;
    }
    return true;
}

void Selector::select_arithmetic(const ir::Inst& inst) {
    use_anywhere(inst);
    const Reg64 whole = result();
    const auto to = sized(whole, inst.type);
    auto [a, b, c, d] = inst.args;
    if (inst.op != Op::sub && where(b) == location_of(to)) std::swap(a, b);
    const auto immediate = immediate_of(b, inst.type);
    const Location first = where(a);

    const bool is_amid_chains = flags_before_.in_carry && flags_before_.in_overflow;
    if (inst.op == Op::add && first.is_register() && (first != location_of(to) || is_amid_chains) &&
        (immediate || where(b).is_register())) {
        const u8 index = immediate ? Memory::none : where(b).index;
        as_.encode(Opcode::LoadAddress, to.getBit(), to.getIdx(),
                   {immediate.value_or(0), static_cast<u8>(first.index), index});
        flags_ = flags_before_;
        return;
    }
    if (where(b) == location_of(to) && first != where(b)) {
        copy(rax, a);
        as_.sub(sized(rax, inst.type), to);
        as_.mov(whole, rax);
    } else {
        copy(whole, a);
        operate(opcode_for(inst.op), inst.type, to.getIdx(), b);
    }
    const bool is_logic = inst.op != Op::add && inst.op != Op::sub;
    flags_ = {allocator_.current(), inst.type, is_logic ? KnownFlags::Kind::LikeTest : KnownFlags::Kind::ZeroAndSign};
    if (inst.op == Op::add) flags_.carry_source = flags_.value;
}

// For Add to Compare. Follows use_anywhere.
void Selector::operate(Opcode opcode, Type type, codegen::Register to, Value operand) {
    if (const auto number = immediate_of(operand, type))
        return as_.encode_with_number(opcode, bits_in(type), to, *number);
    const Location from = where(operand);
    if (from.is_cell()) return as_.encode(from_memory(opcode), bits_in(type), to, as_.in_state(offset_of(from)));
    as_.encode(opcode, bits_in(type), to, in_register(operand).getIdx());
}

// A mask that clears the upper half anyway needs only a 32-bit instruction.
bool Selector::select_mask(const ir::Inst& inst) {
    const auto mask = constant_of(inst.args[1]);
    if (inst.type != Type::I64 || !mask || *mask >> 32 != 0) return false;
    ir::Inst narrow = inst;
    narrow.type = Type::I32;
    select_arithmetic(narrow);
    if (*mask >> 31 == 0) flags_.type = Type::I64;
    return true;
}

void Selector::select_add_scaled(const ir::Inst& inst) {
    const auto [base, index, c, d] = inst.args;
    if (base) allocator_.use_anywhere(base);
    const Reg64 scaled = use(index);
    const auto to = sized(result(), inst.type);
    Xbyak::RegExp sum = scaled * (1 << inst.options) + inst.immediate;
    if (base) sum = in_register(base) + sum;
    as_.lea(to, ptr[sum]);
    flags_ = flags_before_;
}

void Selector::select_multiply(const ir::Inst& inst) {
    const auto is_in_rax = [&] { return recent_.end == as_.offset() && definition(recent_.value).args == inst.args; };
    if (!is_in_rax()) use_anywhere(inst);
    const Reg64 to = result();
    auto [a, b, c, d] = inst.args;
    if (is_in_rax()) {
        flags_ = flags_before_;
        return as_.mov(sized(to, inst.type), sized(rax, inst.type));
    }
    if (const auto factor = immediate_of(b, inst.type)) {
        return as_.imul(sized(to, inst.type), source(a, bits_in(inst.type)), *factor);
    }
    if (where(b) == location_of(to)) std::swap(a, b);
    copy(to, a);
    as_.imul(sized(to, inst.type), source(b, bits_in(inst.type)));
}

// The instructions that work on rdx:rax.
void Selector::select_wide(const ir::Inst& inst) {
    const bool is_wide_division = inst.op == Op::div_wide;
    const Value low = inst.args[is_wide_division ? 1 : 0];
    const Value operand = inst.args[is_wide_division ? 2 : 1];
    allocator_.clobber(rdx.getIdx());
    const auto second = sized(use(operand), inst.type);
    use_anywhere(inst);
    const Reg64 to = result();

    const bool is_signed = inst.op == Op::div_signed || inst.op == Op::rem_signed;
    const bool divides = inst.op != Op::mul_high_signed && inst.op != Op::mul_high_unsigned;
    const auto divisor = immediate_of(operand, inst.type);
    if (divides && !is_wide_division && (!divisor || *divisor == 0 || *divisor == -1)) {
        // The host would trap on a divisor of 0, and may on -1.
        as_.lea(sized(rax, inst.type), ptr[second.cvt64() + 1]);
        as_.cmp(sized(rax, inst.type), 1);
        evaluate_if(is_signed ? Flag::BelowEqual : Flag::Equal, inst, to);
    }
    if (inst.op == Op::mul_high_unsigned && as_.features.bmi) {
        copy(rdx, low);
        as_.mulx(to, rax, second.cvt64());
        flags_ = flags_before_;
        recent_ = {allocator_.current(), as_.offset()};
        return;
    }
    copy(rax, low);
    if (!divides) {
        inst.op == Op::mul_high_signed ? as_.imul(second) : as_.mul(second);
    } else if (is_signed) {
        inst.type == Type::I64 ? as_.cqo() : as_.cdq();
        as_.idiv(second);
    } else {
        is_wide_division ? copy(rdx, inst.args[0]) : as_.xor_(edx, edx);
        as_.div(second);
    }
    const bool is_quotient = is_wide_division || inst.op == Op::div_signed || inst.op == Op::div_unsigned;
    as_.mov(to, is_quotient ? rax : rdx);
    if (!divides) recent_ = {allocator_.current(), as_.offset()};
}

void Selector::select_shift(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    const unsigned width = bits_in(inst.type);
    const bool rotates = inst.op == Op::rol || inst.op == Op::ror;
    const auto constant = constant_of(b);
    if (!constant && (rotates || !as_.features.bmi)) {
        allocator_.clobber(rcx.getIdx());
        use_anywhere(inst);
        const Reg64 to = result();
        copy(rcx, b);
        copy(to, a);
        return shift(as_, inst.op, sized(to, inst.type), cl);
    }
    if (!constant) use(b);
    use_anywhere(inst);
    const Reg64 whole = result();
    const auto to = sized(whole, inst.type);
    if (!constant) {
        const auto count = sized(in_register(b), inst.type);
        const Source value = source(a, width);
        inst.op == Op::shl   ? as_.shlx(to, value, count)
        : inst.op == Op::shr ? as_.shrx(to, value, count)
                             : as_.sarx(to, value, count);
        flags_ = flags_before_;
        return;
    }
    const int count = static_cast<int>(*constant & (width - 1));
    if (rotates && as_.features.bmi)
        return as_.rorx(to, source(a, width), inst.op == Op::ror ? count : -count & (width - 1));
    if (inst.op == Op::shl && count <= 3 && where(a).is_register() && where(a) != location_of(to)) {
        return as_.lea(to, ptr[in_register(a) * (1 << count)]);
    }
    copy(whole, a);
    shift(as_, inst.op, to, count);
}

void Selector::select_unary(const ir::Inst& inst) {
    use_anywhere(inst);
    const Reg64 whole = result();
    const auto to = sized(whole, inst.type);
    copy(whole, inst.args[0]);
    inst.op == Op::neg ? as_.neg(to) : inst.op == Op::bit_not ? as_.not_(to) : as_.bswap(to);
}

void Selector::select_count(const ir::Inst& inst) {
    const int width = static_cast<int>(bits_in(inst.type));
    use_anywhere(inst);
    const auto to = sized(result(), inst.type);
    const Source value = source(inst.args[0], width);
    const bool is_leading = inst.op == Op::leading_zeros;
    if (inst.op == Op::popcount) return as_.popcnt(to, value);
    if (as_.features.bmi) return is_leading ? as_.lzcnt(to, value) : as_.tzcnt(to, value);
    is_leading ? as_.bsr(to, value) : as_.bsf(to, value);
    as_.mov(eax, is_leading ? 2 * width - 1 : width);
    as_.move_if(Flag::Equal, to.cvt32(), eax);
    if (is_leading) as_.xor_(to.cvt32(), width - 1);
}

void Selector::select_three_operand(const ir::Inst& inst) {
    const bool is_and_not = inst.op == Op::and_not;
    const auto first = sized(use(inst.args[is_and_not ? 1 : 0]), inst.type);
    const auto second = sized(use(inst.args[is_and_not ? 0 : 1]), inst.type);
    const auto to = sized(result(), inst.type);
    if (!is_and_not) return inst.op == Op::deposit_bits ? as_.pdep(to, first, second) : as_.pext(to, first, second);
    if (as_.features.bmi) return as_.andn(to, first, second);
    const auto scratch = sized(rax, inst.type);
    as_.mov(scratch, first);
    as_.not_(scratch);
    as_.and_(scratch, second);
    as_.mov(to, scratch);
}

void Selector::extend(const Reg64& to, const Source& from, unsigned bits, bool is_signed, Type type) {
    if (bits == 64) return as_.mov(to, from);
    if (bits == 32) return is_signed && type == Type::I64 ? as_.movsxd(to, from) : as_.mov(to.cvt32(), from);
    is_signed ? as_.movsx(sized(to, type), from) : as_.movzx(to.cvt32(), from);
}

void Selector::select_extension(const ir::Inst& inst) {
    use_anywhere(inst);
    const Reg64 to = result();
    const bool follows_cmov = recent_.value == inst.args[0] && recent_.end == as_.offset() &&
                              definition(recent_.value).op == Op::select && where(recent_.value) == location_of(to);
    if (follows_cmov && inst.op == Op::zero_extend && inst.options == 32) {
        constexpr u32 cmov_size = 4, rex_w = 8;
        as_.rewrite(recent_.end - cmov_size, as_.getCode()[recent_.end - cmov_size] & ~rex_w, 1);
    } else {
        extend(to, source(inst.args[0], inst.options), inst.options, inst.op == Op::sign_extend, inst.type);
    }
    flags_ = flags_before_;
    // The flags of a 32-bit result describe its sign extension just as well.
    if (inst.op == Op::sign_extend && inst.options == 32 && flags_.value == inst.args[0] && flags_.type == Type::I32) {
        flags_.value = allocator_.current();
        flags_.type = Type::I64;
    }
}

void Selector::select_insert(const ir::Inst& inst) {
    const auto [a, b, c, d] = inst.args;
    use_anywhere(inst);
    const Reg64 to = result();
    const bool would_lose_b = where(b) == location_of(to);
    if (would_lose_b) copy(rax, b);
    copy(to, a);
    as_.mov(to.changeBit(inst.options), would_lose_b ? Source(rax.changeBit(inst.options)) : source(b, inst.options));
    flags_ = flags_before_;
}

void Selector::select_crc(const ir::Inst& inst) {
    const Reg64 data = use(inst.args[1]);
    use_anywhere(inst);
    const Reg64 to = result();
    const Reg64 sum = to == data ? rax : to;
    copy(sum, inst.args[0]);
    as_.crc32(sized(sum, inst.options == 64 ? Type::I64 : Type::I32), data.changeBit(inst.options));
    if (sum != to) as_.mov(to, sum);
    flags_ = flags_before_;
}

void Selector::select_choice(const ir::Inst& inst) {
    use_anywhere(inst);
    const Reg64 to = result();
    Flag flag = compare(inst);
    if (inst.op == Op::compare) {
        as_.set_if(flag, al);
        return as_.movzx(to.cvt32(), al);
    }
    auto [a, b, chosen, otherwise] = inst.args;
    if (where(chosen) == location_of(to)) {
        std::swap(chosen, otherwise);
        flag = negate(flag);
    }
    copy(to, otherwise);
    as_.move_if(flag, to, in_register(chosen));
    recent_ = {allocator_.current(), as_.offset()};
}

// Follows use_anywhere.
Flag Selector::compare(const ir::Inst& inst) {
    auto [a, b, c, d] = inst.args;
    Condition condition = inst.condition();
    const unsigned width = bits_in(inst.type);
    const bool tests_bits = condition >= Condition::NoBits;
    if (constant_of(a)) {
        std::swap(a, b);
        condition = mirror(condition);
    }
    const auto immediate = immediate_of(b, inst.type);

    if ((condition == Condition::Below || condition == Condition::AboveEqual) && carry_tells_below(a, b, inst.type)) {
        flags_ = flags_before_;
        return flag_for(condition);
    }
    const bool holds_relation = flags_before_.kind == KnownFlags::Kind::Relation;
    if (const auto flag = flag_for_relation(immediate.value_or(0));
        flag && tests_bits && holds_relation && flags_before_.value == a) {
        flags_ = flags_before_;
        return condition == Condition::AnyBits ? *flag : negate(*flag);
    }
    if (immediate == 0 && !tests_bits && flags_before_.value == a && !holds_relation) {
        using enum KnownFlags::Kind;
        flags_ = flags_before_;
        if (flags_.kind == Boolean && condition <= Condition::NotEqual) {
            return condition == Condition::NotEqual ? flags_.if_true : negate(flags_.if_true);
        }
        if (flags_.kind != Boolean && flags_.type == inst.type) {
            if (condition <= Condition::NotEqual || flags_.kind == LikeTest) return flag_for(condition);
            if (condition <= Condition::GreaterEqual) return condition == Condition::Less ? Flag::Sign : Flag::NoSign;
        }
    }
    flags_ = {};
    if (immediate == 0 && !tests_bits && where(a).is_register()) {
        as_.encode(Opcode::Test, width, where(a).index, where(a).index);
        flags_ = {a, inst.type, KnownFlags::Kind::LikeTest};
    } else if (immediate && tests_bits) {
        as_.test(source(a, *immediate >> 8 == 0 ? 8 : width), static_cast<u32>(*immediate));
    } else if (!tests_bits && where(a).is_register() && (immediate || !where(b).is_literal())) {
        operate(Opcode::Compare, inst.type, where(a).index, b);
    } else if (immediate) {
        as_.cmp(source(a, width), static_cast<u32>(*immediate));
    } else if (where(a).is_literal() && where(b).is_literal()) {
        copy(rax, b);
        as_.mov(qword[CONTROL(as_, operands)], rax);
        const auto first = sized(in_register(a), inst.type);
        tests_bits ? as_.test(ptr[CONTROL(as_, operands)], first) : as_.cmp(first, ptr[CONTROL(as_, operands)]);
    } else {
        // One of the two has to be in a register.
        if (where(b).is_literal() || (where(b).is_register() && where(a).is_cell())) {
            std::swap(a, b);
            condition = mirror(condition);
        }
        const auto first = sized(in_register(a), inst.type);
        tests_bits ? as_.test(source(b, width), first) : as_.cmp(first, source(b, width));
    }
    return flag_for(condition);
}

}  // namespace transom::host::x86_64
