// Encoding, and the sequences for arithmetic.
#include "host/mips64/assembler.h"

namespace transom::host::mips64 {

using flagless::float_scratch;
using ir::Type;

namespace {

constexpr i32 flag_bits = 0x7c, rounding_bits = 0x03;

Form sized(Form single, Type type) { return single + (type == Type::F64); }
Reg spare_beside(Reg value) { return value == 31 ? 30 : 31; }

}  // namespace

u8 renumbered(Reg reg) {
    switch (reg) {
        case flagless::scratch: return 25;
        case return_address: return 31;
        case flagless::state: return 28;
        default: return reg;
    }
}

u32 Assembler::encode(Form form, Operands operands) const {
    const flagless::InstructionSet& set = machine.instructions;
    for (const u8 row : set.forms[form].used_rows()) {
        const flagless::Field& field = set.fields[row];
        if (names_general_register(field)) operands[field.operand] = renumbered(operands[field.operand]);
    }
    return set.encode(form, operands);
}

void Assembler::write_whole(Form form, const Operands& operands) {
    const i32 to = operands[0], from = operands[1], number = operands[2];
    // Only a shift is sure to extend a word.
    if (form == form::addiu && number == 0) return write_movable(form::sll, operands);
    if (form < form::nop) return write_movable(form, operands);
    if (form >= form::first_sequence) return write_sequence(form, operands);
    if (form == form::ld_b || form == form::st_b) return access_vector(form, to, from, number);
    if (form == form::jalr) return void(write_jump(to == zero ? form::jr : form::jalr, operands));
    append(encode(form, operands));
}

// The forms for bytes take any address, but have a short reach.
void Assembler::access_vector(Form form, Reg reg, Reg base, i32 displacement) {
    for (const Form each : {form, Form(form + form::ld_d - form::ld_b)}) {
        if (machine.instructions.immediate(each).fits(displacement))
            return append(encode(each, {reg, base, displacement}));
    }
    emit(form::daddiu, temporary, base, displacement);
    emit(form, reg, temporary);
}

void Assembler::write_sequence(Form form, const Operands& operands) {
    const auto [to, a, b, c, unused] = operands;
    switch (form) {
        case form::product: return emit(form::dmultu, 0, a, b), emit(form::mflo, to);
        case form::high_product: return emit(form::dmult, 0, a, b), emit(form::mfhi, to);
        case form::high_product_unsigned: return emit(form::dmultu, 0, a, b), emit(form::mfhi, to);
        case form::quotient: return emit(form::ddiv, 0, a, b), emit(form::mflo, to);
        case form::quotient_unsigned: return emit(form::ddivu, 0, a, b), emit(form::mflo, to);
        case form::remainder: return emit(form::ddiv, 0, a, b), emit(form::mfhi, to);
        case form::remainder_unsigned: return emit(form::ddivu, 0, a, b), emit(form::mfhi, to);
        case form::trailing_zeros:
        case form::trailing_zeros_32:
            emit(form::daddiu, temporary, a, -1);
            invert(to, a);
            emit(form::and_, to, to, temporary);
            if (form == form::trailing_zeros_32) zero_extend(to, to, 32);
            emit(form::dclz, to, to);
            load_number(temporary, 64);
            return emit(form::dsubu, to, temporary, to);
        case form::reverse_bytes: return emit(form::dsbh, to, a), emit(form::dshd, to, to);
        case form::extract_field:
            return emit(b >= 32 ? form::dextu : c - b >= 32 ? form::dextm : form::dext, to, a, b, c - b + 1);
        case form::insert_field: return emit(b >= 32 ? form::dinsu : c >= 32 ? form::dinsm : form::dins, to, a, b, c);
        case form::copy_sign_s:
        case form::copy_sign_d: {
            const bool is_double = form == form::copy_sign_d;
            const i32 sign = is_double ? 63 : 31;
            emit(Form(form::mfc1 + is_double), temporary, a);
            emit(Form(form::mfc1 + is_double), return_address, b);
            emit(form::dsrl, return_address, return_address, sign);
            emit(form::insert_field, temporary, return_address, sign, sign);
            return emit(Form(form::mtc1 + is_double), to, temporary);
        }
        case form::read_all_flags:
            emit(form::read_flags, to);
            if (has_whole_vectors()) emit(form::read_vector_control, temporary), emit(form::or_, to, to, temporary);
            return emit(form::andi, to, to, flag_bits);
        case form::write_all_flags:
            emit(form::write_flags, 0, a);
            if (!has_whole_vectors()) return;
            emit(form::read_vector_control, temporary);
            emit(form::andi, temporary, temporary, rounding_bits);
            return emit(form::write_vector_control, 0, temporary);
        default: return write_fused(form, operands);
    }
}

// The scalar instructions round twice. MSA's do not, but work on all lanes, so each gets the same operands.
void Assembler::write_fused(Form form, const Operands& operands) {
    constexpr Reg sum = float_scratch + 2;
    const bool is_double = form == form::fused_sum_d || form == form::fused_difference_d;
    for (i32 i = 0; i < 3; ++i) emit(Form(form::splati_w + is_double), float_scratch + i, operands[i + 1]);
    if (form >= form::fused_difference_s) emit(Form(form::bnegi_w + is_double), sum, sum, is_double ? 63 : 31);
    emit(Form(form::fmadd_w + is_double), sum, float_scratch, float_scratch + 1);
    copy_float(operands[0], sum);
}

void Assembler::load_number(Reg to, i64 number) {
    const auto low = static_cast<u16>(number);
    const int leading = std::countl_zero<u64>(number), trailing = std::countr_zero<u64>(number);
    if (is_small(number)) {
        emit(form::daddiu, to, zero, static_cast<i32>(number));
    } else if (number == low) {
        emit(form::ori, to, zero, low);
    } else if (fits_signed(number, 32)) {
        emit(form::lui, to, 0, static_cast<u16>(number >> 16));
        if (low != 0) emit(form::ori, to, to, low);
    } else if (const i64 extended = transom::sign_extend(number, 64 - leading); fits_signed(extended, 32)) {
        load_number(to, extended);
        zero_extend(to, to, 64 - leading);
    } else if (fits_signed(number >> trailing, 32)) {
        load_number(to, number >> trailing);
        emit(form::dsll, to, to, trailing);
    } else {
        literal(Common::ld, to, to, static_cast<u64>(number));
    }
}

// A processor that lacks one of the lighter barriers takes it for the full one.
void Assembler::fence(unsigned orders) {
    using namespace ir::fence_order;
    constexpr std::array<std::pair<unsigned, i32>, 5> kinds{{{store_store, 0x04},
                                                             {load_load, 0x13},
                                                             {load_load | load_store, 0x11},
                                                             {load_store | store_store, 0x12},
                                                             {all, 0}}};
    const auto covers = [orders](const auto& kind) { return (orders & ~kind.first) == 0; };
    if (orders != 0) emit(form::sync, std::ranges::find_if(kinds, covers)->second);
}

// Without MSA, this looks at the exponent of the next smaller magnitude, so the least normal number counts as denormal.
void Assembler::classify(Reg to, Reg value, Type type) {
    if (has_whole_vectors()) {
        emit(sized(form::fclass_w, type), spare_beside(value), value);
        return emit(form::mfc1, to, spare_beside(value));
    }
    const i32 exponent_bits = type == Type::F32 ? 8 : 11;
    emit(sized(form::mfc1, type), to, value);
    emit(form::dsll, to, to, static_cast<i32>(65 - bits_in(type)));
    emit(form::daddiu, temporary, to, -1);
    emit(form::dsrl, temporary, temporary, 64 - exponent_bits);
    emit(form::sltiu, return_address, temporary, 1);
    emit(form::daddiu, temporary, temporary, 1);
    emit(form::andi, temporary, temporary, 1 << exponent_bits);
    emit(form::or_, temporary, temporary, return_address);
    emit(form::movn, to, temporary, to);
}

void Assembler::compare_floats(Reg to, ir::FloatCondition condition, Reg a, Reg b, Type type) {
    emit(sized(form::c_eq_s + 2 * static_cast<u8>(condition), type), 0, a, b);
    load_number(to, 1);
    emit(form::clear_unless_true, to);
}

void Assembler::float_to_integer(Reg to, Reg value, Type type, Rounding rounding) {
    const Form single =
        rounding == Rounding::Current ? Form{form::cvt_l_s} : form::round_l_s + 2 * static_cast<u8>(rounding);
    emit(sized(single, type), spare_beside(value), value);
    emit(form::dmfc1, to, spare_beside(value));
}

void Assembler::integer_to_float(Reg to, Reg value, Type type, Rounding) {
    emit(form::dmtc1, to, value);
    emit(sized(form::cvt_s_l, type), to, to);
}

// The host has Up and Down the other way round.
void Assembler::set_rounding(Reg rounding) {
    emit(form::dsrl, temporary, rounding, 1);
    emit(form::xor_, rounding, rounding, temporary);
    emit(form::andi, rounding, rounding, rounding_bits);
    emit(form::write_rounding, 0, rounding);
    if (!has_whole_vectors()) return;
    emit(form::read_vector_control, temporary);
    emit(form::dins, temporary, rounding, 0, 1);
    emit(form::write_vector_control, 0, temporary);
}

}  // namespace transom::host::mips64
