#include "host/flagless/assembler.h"

#include "codegen/selector.h"
#include "support/check.h"

namespace transom::host::flagless {

using codegen::LookupTable;
using codegen::Relocation;
using codegen::Site;
using enum Common;

namespace {

constexpr i32 low_part(i64 number) { return static_cast<i32>(transom::sign_extend(number, 12)); }
constexpr i64 upper_part(i64 number) { return (number - low_part(number)) >> 12; }

// RISC-V's assembly language counts the upper 20 bits as unsigned.
i32 upper_operand(const Assembler& as, i64 number) {
    const u64 upper = upper_part(number);
    return static_cast<i32>(as.fits(load_upper, -1) ? transom::sign_extend(upper, 20) : upper & low_mask(20));
}

}  // namespace

void Assembler::restart() {
    size_ = 0;
    relocations.clear();
    note_join();
}

u8* Assembler::extend(u32 size) {
    check(size_ + size <= buffer_.size(), "a region's code is too large");
    return buffer_.data() + std::exchange(size_, size_ + size);
}

void Assembler::align(u32 alignment) {
    while (size_ % alignment != 0) emit_whole(andi);
}

void Assembler::emit(Form form, i32 a, i32 b, i32 c, i32 d, i32 e) {
    check(form != no_form, "the host lacks an instruction");
    const Operands operands{a, b, c, d, e};
    ++writes_[a];
    if (!compress(form, operands)) append(machine.instructions.encode(form, operands));
}

void Assembler::copy(Reg to, Reg from) {
    if (to != from) emit(addi, to, from, 0);
}

void Assembler::copy_float(Reg to, Reg from) {
    if (to != from) emit(float_copy, to, from, from);
}

void Assembler::load_number(Reg to, i64 number) {
    if (fits_signed(number, 12)) return emit(addi, to, zero, low_part(number));
    if (fits_signed(number, 32)) {
        emit(load_upper, to, 0, upper_operand(*this, number));
        if (low_part(number) != 0) emit(addi_w, to, to, low_part(number));
        return;
    }
    const auto is_quick = [](i64 part) {
        return fits_signed(part, 12) || (fits_signed(part, 32) && low_part(part) == 0);
    };
    const int leading = std::countl_zero<u64>(number), trailing = std::countr_zero<u64>(number);
    if (has(set_bit) && leading + trailing == 63) return emit(set_bit, to, zero, trailing);
    if (fits_signed(number >> trailing, 12)) {
        load_number(to, number >> trailing);
        emit(slli, to, to, trailing);
    } else if (const auto raised = static_cast<i64>(u64(number) << leading | low_mask(leading)); is_quick(raised)) {
        load_number(to, raised);
        emit(srli, to, to, leading);
    } else {
        literal(ld, to, to, static_cast<u64>(number));
    }
}

void Assembler::add_number(Reg to, Reg from, i64 number, Reg temporary) {
    if (number == 0) return copy(to, from);
    if (fits_signed(number, 12)) return emit(addi, to, from, low_part(number));
    load_number(temporary, number);
    emit(add, to, from, temporary);
}

void Assembler::add_shifted(Reg to, Reg base, Reg index, unsigned shift, Reg temporary) {
    if (shift == 0) return emit(add, to, base, index);
    if (base == zero) return emit(slli, to, index, static_cast<i32>(shift));
    if (shift <= 4 && has(Common::add_shifted)) {
        return emit(Common::add_shifted, to, index, base, static_cast<i32>(shift));
    }
    if (shift <= 3 && has(add_shifted_1)) return emit(add_shifted_1 + (shift - 1), to, index, base);
    emit(slli, temporary, index, static_cast<i32>(shift));
    emit(add, to, base, temporary);
}

void Assembler::extract(Reg to, Reg from, unsigned low, unsigned width) {
    const auto first = static_cast<i32>(low), end = static_cast<i32>(low + width);
    if (width == 64) return copy(to, from);
    if (end == 64) return emit(srli, to, from, first);
    if (low == 0 && width < 12) return emit(andi, to, from, (1 << width) - 1);
    if (has(extract_field)) return emit(extract_field, to, from, first, end - 1);
    if (low == 0 && width == 16 && has(zero_extend_16)) return emit(zero_extend_16, to, from);
    if (low == 0 && width == 32 && has(add_word)) return emit(add_word, to, from, zero);
    if (width == 1 && has(extract_bit)) return emit(extract_bit, to, from, first);
    if (low != 0 && end == 32) return emit(srli_w, to, from, first);
    emit(slli, to, from, 64 - end);
    emit(srli, to, to, 64 - end + first);
}

void Assembler::sign_extend(Reg to, Reg from, unsigned width) {
    if (width == 64) return copy(to, from);
    if (width == 32) return emit(addi_w, to, from, 0);
    if (has(sign_extend_8)) return emit(width == 8 ? sign_extend_8 : sign_extend_16, to, from);
    emit(slli, to, from, static_cast<i32>(64 - width));
    emit(srai, to, to, static_cast<i32>(64 - width));
}

void Assembler::access_state(Common op, Reg reg, i32 offset) {
    const i32 distance = offset + state_distance;
    if (fits_signed(distance, 12)) return emit(op, reg, state_base, distance);
    add_number(second, state_base, distance - low_part(distance), second);
    emit(op, reg, second, low_part(distance));
}

void Assembler::write_relative(u8* at, Common op, Reg reg, Reg base, i64 distance) const {
    write_unaligned(at, encode(add_upper_to_pc, {base, 0, upper_operand(*this, distance)}));
    write_unaligned(at + 4, encode(op, {reg, base, low_part(distance)}));
}

bool Assembler::set_immediate(u8* at, Common like, i64 value) const {
    const Placing& field = machine.instructions.immediate(form_of(like));
    if (!field.fits(value)) return false;
    write_unaligned(at, (read_unaligned<u32>(at) & ~field.occupied()) | field.encode(static_cast<i32>(value)));
    return true;
}

// The distance wraps round like the sum that it stands for, as new code is fitted to address 0.
bool Assembler::shift_relative(u8* at, i64 shift) const {
    const auto [first, last] = read_unaligned<std::array<u32, 2>>(at);
    const Common like = immediate_like(last);
    const i64 upper = transom::sign_extend(machine.instructions.immediate(form_of(add_upper_to_pc)).decode(first), 20);
    const i64 distance = upper * 4096 + machine.instructions.immediate(form_of(like)).decode(last) + shift;
    return fits_signed(upper_part(distance), 20) &&
           set_immediate(at, add_upper_to_pc, upper_operand(*this, distance)) &&
           set_immediate(at + 4, like, low_part(distance));
}

void Assembler::relative(Common op, Reg reg, Reg base, i64 distance) {
    ++writes_[reg], ++writes_[base];
    write_relative(extend(8), op, reg, base, distance);
}

i32 Assembler::approach(Reg base, Relocation::Kind kind, i64 distance) {
    distance -= offset();
    relocations.push_back(Relocation{offset(), kind});
    emit_whole(add_upper_to_pc, base, 0, upper_operand(*this, distance));
    return low_part(distance);
}

void Assembler::literal(Common op, Reg reg, Reg base, u128 bits) {
    literals_.add(offset(), bits);
    relative(op, reg, base, 0);
}

void Assembler::load_far_address(Reg to, i64 distance) {
    far_addresses_.add(offset(), static_cast<u64>(distance));
    relative(ld, to, to, 0);
}

void Assembler::place_literals() {
    if (literals_.empty() && far_addresses_.empty()) return;
    while (size_ % sizeof(u64) != 0) append(u16{0});
    const auto aim = [this](Site load, u32 literal) { shift_relative(buffer_.data() + load, literal - load); };
    literals_.place([this](u128 bits) { return append(bits), size_ - sizeof bits; }, aim);
    far_addresses_.place(
        [this](u128 distance) {
            relocations.push_back(Relocation{offset(), Relocation::Kind::GuestFar});
            append(static_cast<u64>(distance));
            return size_ - sizeof(u64);
        },
        aim);
}

void Assembler::jump_to_runtime(u32 routine) {
    relocated(jump_register, zero, second, Relocation::Kind::Runtime, routine);
}

void Assembler::call_runtime(u32 routine) {
    relocated(jump_register, link, link, Relocation::Kind::Runtime, routine);
    note_join();
}

// Form 0 is a branch, 1 a jump and 2 a jump through a register. The result is the instruction that has the distance.
Site Assembler::jump_in_form(Test test, unsigned form) {
    if (form > 0 && !test.is_always()) emit_whole(test.negated().branch, test.a, test.b, form == 1 ? 8 : 12);
    const Site site = offset();
    if (form == 0) emit_whole(test.branch, test.a, test.b);
    if (form == 1) emit_whole(jump);
    if (form >= 2) relative(jump_register, zero, scratch, 0);
    return site;
}

Site Assembler::jump_later(Test test) { return jump_in_form(test, relaxation.add(offset()) + test.is_always()); }

Site Assembler::call_later() {
    const Site site = offset();
    relaxation.add(site) == 0 ? emit_whole(call) : relative(jump_register, link, link, 0);
    note_join();
    return site;
}

void Assembler::jump_back(Test test, u32 destination) {
    const i64 distance = i64{destination} - offset();
    bind(jump_in_form(test, fits(beq, distance) && !test.is_always() ? 0
                            : fits(jump, distance - 4)               ? 1
                                                                     : 2),
         destination);
}

void Assembler::bind(Site site, u32 destination) {
    u8* const at = buffer_.data() + site;
    const i64 distance = i64{destination} - site;
    const auto is = [&](Common op) { return machine.instructions.matches(form_of(op), read_unaligned<u32>(at)); };
    if (is(add_upper_to_pc)) {
        shift_relative(at, distance);
    } else if (!set_immediate(at, is(jump) || is(call) ? jump : beq, distance)) {
        relaxation.lengthen(site);
    }
    note_join();
}

u32 Assembler::skip_if(Test test) { return jump_in_form(test, test.is_always()); }

void Assembler::land(u32 branch) { bind(branch, offset()); }

u32 Assembler::patchable_jump() {
    align(sizeof(u32));
    u8* const at = extend(patchable_jump_size);
    write_patchable_jump(at, at);
    return at - buffer_.data();
}

// Only one aligned instruction can be changed at a time. So the first is either a jump, or starts a sequence that
// reads its distance as data, from the last word.
void Assembler::write_patchable_jump(u8* at, const u8* destination) const {
    write_unaligned(at + 4,
                    std::array{encode(lw, {second, scratch, patchable_jump_size - 4}),
                               encode(add, {scratch, scratch, second}), encode(jump_register, {zero, scratch})});
    patch_jump(at, destination);
}

void Assembler::patch_jump(u8* at, const u8* destination) const {
    auto* const words = reinterpret_cast<u32*>(at);
    const auto distance = static_cast<i32>(destination - at);
    const u32 first = fits(jump, distance) ? encode(jump, {0, 0, distance}) : encode(add_upper_to_pc, {scratch});
    std::atomic_ref(words[patchable_jump_size / 4 - 1]).store(distance, std::memory_order_release);
    std::atomic_ref(words[0]).store(first, std::memory_order_release);
}

void Assembler::jump_through_table() {
    static_assert(LookupTable::index(0x1234'5678) == (0x1234 ^ 0x5678));
    access_state(ld, second, CONTROL_OFFSET(lookup_table));
    emit(srli, scratch, jump_target, 16);
    emit(xor_, scratch, scratch, jump_target);
    zero_extend(scratch, scratch, 16);
    emit(addi, scratch, scratch, offsetof(LookupTable, entries) / sizeof(i32));
    add_shifted(scratch, second, scratch, 2, scratch);
    emit(lw, scratch, scratch, 0);
    emit(add, scratch, scratch, second);
    emit(jump_register, zero, scratch, 0);
}

const codegen::RegisterClass& float_registers(const Assembler& as) {
    constexpr auto registers = [](u64 pinnable, u64 temporary) {
        return codegen::RegisterClass{codegen::RegisterSet(pinnable << codegen::first_vector_register),
                                      codegen::RegisterSet(temporary << codegen::first_vector_register)};
    };
    static constexpr std::array classes{registers(0x07ff, 0x3800), registers(0x00ff'ffff, 0x0f00'0000)};
    return classes[as.has_whole_vectors()];
}

void transfer_float(Assembler& as, bool stores, Reg reg, i32 offset, ir::Type type) {
    const bool is_vector = type == ir::Type::V128;
    if (is_vector && as.has_whole_vectors()) return as.access_state(stores ? vector_store : vector_load, reg, offset);
    const Common op = sized(stores ? float_store : float_load, type);
    as.access_state(op, reg, offset);
    if (is_vector) as.access_state(op, reg + upper_half, offset + 8);
}

}  // namespace transom::host::flagless
