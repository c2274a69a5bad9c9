#include "host/aarch64/assembler.h"

#include <bit>

namespace transom::host::aarch64 {
namespace {

using codegen::LookupTable;
using codegen::no_register;
using codegen::Relocation;

constexpr unsigned immediate_bits = 12;
// Marks an 8-byte literal as a distance from the function's guest address.
constexpr u128 guest_relative = u128{1} << 64;

bool is_scaled_offset(i64 offset, unsigned size) {
    return (offset & (size - 1)) == 0 && static_cast<u64>(offset) < u64{size} << immediate_bits;
}

bool is_offset(i64 offset, unsigned size) { return is_scaled_offset(offset, size) || fits_signed(offset, 9); }

unsigned nonzero_quarters(u64 value) {
    unsigned count = 0;
    for (; value != 0; value >>= 16) count += (value & 0xffff) != 0;
    return count;
}

}  // namespace

void Assembler::restart(Span span) {
    span_ = span;
    words_.clear();
    relocations.clear();
}

void Assembler::append(u32 instruction) { words_.push_back(instruction); }

// Nothing refers to a place within a run of plain arithmetic. Any field that could name a register is taken to.
std::optional<Site> Assembler::last_writer(Register reg) const {
    constexpr size_t longest_search = 8;
    const auto sources = [](u32 word) {
        const bool has_immediate = bit_field(word, 28, 26) == 4;
        const u64 first = u64{1} << operand<'n'>(word);
        if (has_immediate && !has_form(word, Form::extr_w) && !has_form(word, Form::extr_x)) return first;
        return first | u64{1} << operand<'m'>(word) |
               (bit_field(word, 28, 24) == 0x1b ? u64{1} << operand<'a'>(word) : 0);
    };
    u64 written = 0;
    const size_t earliest = words_.size() > longest_search ? words_.size() - longest_search : 0;
    for (size_t i = words_.size(); i-- > earliest;) {
        const u32 word = words_[i];
        const bool is_plain =
            bit_field(word, 27, 25) == 5 || (bit_field(word, 28, 26) == 4 && bit_field(word, 25, 24) != 0);
        if (!is_plain) break;
        if (operand<'d'>(word) == reg) {
            return sources(word) & written & ~(u64{1} << zero) ? std::nullopt
                                                               : std::optional<Site>(i * instruction_size);
        }
        if (sources(word) >> reg & 1) break;
        written |= u64{1} << operand<'d'>(word);
    }
    return std::nullopt;
}

Site Assembler::jump_later(Form form) {
    emit(form);
    return offset() - instruction_size;
}

Site Assembler::jump_later(Test test) {
    const bool tests_bit = bit_field(test.instruction(), 30, 25) == bit_field(encode(Form::tbz), 30, 25);
    if (span_ == Span::Small || (span_ == Span::Medium && !tests_bit)) return skip_if(test);
    const Site skip = skip_if(!test);
    bind(skip, skip + 2 * instruction_size);
    return jump_later();
}

Site Assembler::skip_if(Test test) {
    append(test.instruction());
    return offset() - instruction_size;
}

void Assembler::bind(Site site, u32 destination) {
    u32& word = words_[site / instruction_size];
    const auto is_like = [word](Form form, unsigned low) {
        return bit_field(word, 30, low) == bit_field(encode(form), 30, low);
    };
    static constexpr std::array fields{field_named('z'), field_named('x'), field_named('y')};
    const Field& field = fields[is_like(Form::b, 26) ? 0 : is_like(Form::tbz, 25) ? 1 : 2];
    word = (word & ~field.mask()) | field.encode(i64{destination} - site);
}

void Assembler::to_runtime(Form form, u32 routine) {
    relocate_next(Relocation::Kind::Runtime);
    emit(form, i64{routine} - offset());
}

void Assembler::jump_through_table(Form form) {
    access(Form::ldr_x, x17, CONTROL(lookup_table));
    static_assert(LookupTable::index_bits == 16);
    emit(Form::eor, w, x16, jump_target, jump_target, Shift::Right, 16);
    emit(Form::add_extended, x, x16, x17, x16, extension(16, false), 2);
    emit(Form::ldrsw, x16, x16, offsetof(LookupTable, entries));
    emit(Form::add, x, x16, x17, x16);
    emit(form, x16);
}

void Assembler::copy(Register to, Register from) {
    if (to == from) return;
    to < codegen::first_vector_register ? emit(Form::mov, x, to, from) : emit(Form::vorr, to, from, from);
}

void Assembler::load_constant(Register to, u64 value) {
    if (value <= 0xffff) return emit(Form::movz, w, to, value);
    const bool is_wide = value >> 32 != 0;
    const u64 inverse = ~value & low_mask(is_wide ? 64 : 32);
    const bool inverts = nonzero_quarters(inverse) < nonzero_quarters(value);
    u64 left = inverts ? inverse : value;
    if (nonzero_quarters(left) > 1) {
        const auto pattern = encode_pattern(value, is_wide);
        if (pattern) return emit(Form::orr_immediate, is_wide, to, zero, *pattern);
        if (nonzero_quarters(left) > 2) return load_literal(Form::ldr_literal_x, to, value);
    }
    const unsigned first = std::countr_zero(left) / 16 % 4;
    emit(inverts ? Form::movn : Form::movz, is_wide, to, left >> (16 * first), first);
    left &= ~(u64{0xffff} << (16 * first));
    if (left == 0) return;
    const unsigned second = std::countr_zero(left) / 16;
    emit(Form::movk, is_wide, to, value >> (16 * second), second);
}

void Assembler::load_guest_address(Register to, i64 distance) {
    load_literal(Form::ldr_literal_x, to, guest_relative | static_cast<u64>(distance));
}

void Assembler::load_vector_constant(Register to, u128 bits) {
    if (bits == 0 || ~bits == 0) return emit(bits == 0 ? Form::vzero : Form::vones, to);
    load_literal(Form::ldr_literal_q, to, bits);
}

void Assembler::load_literal(Form form, Register to, u128 bits) {
    const Site load = offset();
    emit(form, to);
    if (span_ != Span::Any) return (form == Form::ldr_literal_q ? vectors_ : numbers_).add(load, bits);
    const Site skip = jump_later();
    bind(load, write_literal(form, bits));
    bind_here(skip);
}

u32 Assembler::write_literal(Form form, u128 bits) {
    const u32 size = form == Form::ldr_literal_q ? 16 : 8;
    while (offset() % size != 0) emit(Form::udf);
    if (size == 8 && (bits & guest_relative)) relocate_next(Relocation::Kind::GuestFar);
    for (u32 done = 0; done < size; done += instruction_size) append(static_cast<u32>(bits >> (8 * done)));
    return offset() - size;
}

void Assembler::place_literals() {
    const auto aim = [this](Site load, u32 literal) { bind(load, literal); };
    vectors_.place([this](u128 bits) { return write_literal(Form::ldr_literal_q, bits); }, aim);
    numbers_.place([this](u128 bits) { return write_literal(Form::ldr_literal_x, bits); }, aim);
}

void Assembler::add_constant(bool is_wide, Register to, Register from, i64 value) {
    if (!is_wide) value = static_cast<i32>(value);
    const u64 amount = value < 0 ? -static_cast<u64>(value) : value;
    if (amount >> (2 * immediate_bits) != 0) {
        load_constant(x17, is_wide ? value : static_cast<u32>(value));
        return emit(Form::add, is_wide, to, from, x17);
    }
    const u64 high = amount >> immediate_bits;
    const u64 low = amount & low_mask(immediate_bits);
    if (high != 0) emit(value < 0 ? Form::sub_high : Form::add_high, is_wide, to, std::exchange(from, to), high);
    if (low != 0 || high == 0) emit(value < 0 ? Form::sub_immediate : Form::add_immediate, is_wide, to, from, low);
}

void Assembler::shift(bool is_wide, Shift kind, Register to, Register from, unsigned count) {
    const unsigned top = is_wide ? 63 : 31;
    const Form form = (kind == Shift::RightSigned ? Form::sbfm_w : Form::ubfm_w) + is_wide;
    kind == Shift::Left ? emit(form, to, from, -count & top, top - count) : emit(form, to, from, count, top);
}

void Assembler::extend(Register to, Register from, unsigned bits, bool is_signed, bool is_wide) {
    if (bits == 64 || (bits == 32 && !(is_signed && is_wide))) return emit(Form::mov, bits == 64, to, from);
    emit(is_signed ? Form::sbfm_w + is_wide : Form::ubfm_w, to, from, 0, bits - 1);
}

Address Assembler::reach(Address address, unsigned size) {
    auto [base, offset, index, scale] = address;
    if (index != no_register) {
        const bool is_indexable = scale == 0 || 1U << scale == size;
        if (is_indexable && base != no_register && offset == 0) return address;
        if (is_indexable && base == no_register && scale != 0) {
            load_constant(x16, offset);
            return {x16, 0, index, scale};
        }
        if (base != no_register || scale != 0) {
            emit(Form::add, x, x16, base == no_register ? zero : base, index, Shift::Left, scale);
            index = x16;
        }
        base = index;
    }
    if (base == no_register) {
        load_constant(x16, offset);
        return {x16};
    }
    if (is_offset(offset, size)) return {base, offset};
    const i64 low = offset & static_cast<i64>(low_mask(immediate_bits));
    if (is_offset(low, size) && fits_signed(offset, 2 * immediate_bits)) {
        add_constant(x, x16, base, offset - low);
        return {x16, low};
    }
    load_constant(x17, offset);
    return {base, 0, x17};
}

Register Assembler::compute(Address address) {
    const auto [base, offset, index, scale] = reach(address, 1);
    if (index == no_register && offset == 0) return base;
    index == no_register ? add_constant(x, x16, base, offset) : emit(Form::add, x, x16, base, index);
    return x16;
}

void Assembler::access(Form form, Register value, Address address) {
    const unsigned size = 1U << encoding_of(form).operands[2].scale;
    const auto [base, offset, index, scale] = reach(address, size);
    if (index != no_register) return emit(form + 2, value, base, index, scale != 0);
    emit(is_scaled_offset(offset, size) ? form : form + 1, value, base, offset);
}

Form load_form(ir::Type type, unsigned size, bool is_signed) {
    const unsigned step = 3 * std::countr_zero(size);
    if (!is_integer(type)) return Form::ldr_s + (step - 6);
    if (!is_signed || size == size_of(type)) return Form::ldrb + step;
    return (type == ir::Type::I32 ? Form::ldrsb_w : Form::ldrsb_x) + step;
}

Form store_form(ir::Type type, unsigned size) {
    const unsigned step = 3 * std::countr_zero(size);
    return is_integer(type) ? Form::strb + step : Form::str_s + (step - 6);
}

}  // namespace transom::host::aarch64
