#include "host/flagless/assembler.h"

#include "codegen/selector.h"
#include "support/check.h"

namespace transom::host::flagless {

using codegen::LookupTable;
using codegen::Relocation;
using codegen::Site;
using enum Common;

unsigned Assembler::bits_of_immediate(Common op) const {
    return std::popcount(machine.instructions.immediate(form_of(op)).occupied());
}

void Assembler::restart() {
    last_asked_ = size_ = 0;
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
    ++writes_[a];
    write(form, {a, b, c, d, e});
}

void Assembler::copy(Reg to, Reg from) {
    if (to != from) emit(addi, to, from, 0);
}

void Assembler::invert(Reg to, Reg from) { has(nor) ? emit(nor, to, from, zero) : emit(xori, to, from, -1); }

void Assembler::copy_float(Reg to, Reg from) {
    if (to != from) emit(float_copy, to, from, from);
}

void Assembler::add_number(Reg to, Reg from, i64 number, Reg temporary) {
    if (number == 0) return copy(to, from);
    if (is_small(number)) return emit(addi, to, from, static_cast<i32>(number));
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
    if (is_small(distance)) return emit(op, reg, state_base, distance);
    const auto near = static_cast<i32>(transom::sign_extend(distance, reach_));
    add_number(second, state_base, distance - near, second);
    emit(op, reg, second, near);
}

bool Assembler::set_immediate(u8* at, Common like, i64 value) const {
    const Placing& field = machine.instructions.immediate(form_of(like));
    if (!field.fits(value)) return false;
    write_unaligned(at, (read_unaligned<u32>(at) & ~field.occupied()) | field.encode(static_cast<i32>(value)));
    return true;
}

void Assembler::relative(Common op, Reg reg, Reg base, i64 distance) {
    arrive(op, reg, base, point_near(base, distance));
}

i32 Assembler::approach(Reg base, Relocation::Kind kind, i64 distance) {
    relocations.push_back(Relocation{offset(), kind});
    return point_near(base, distance - offset());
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
    relocated(jump_register, machine.return_address, link, Relocation::Kind::Runtime, routine);
    note_join();
}

// The jump may take the place of the instruction that fills its delay slot.
unsigned Assembler::add_relaxed_jump() { return relaxation.add(size_ - std::min<u32>(size_, machine.delay_slot)); }

Site Assembler::jump_later(Test test) { return jump_in_form(test, add_relaxed_jump() + test.is_always()); }

Site Assembler::call_later() {
    note_join();
    if (add_relaxed_jump() == 0) return call_nearby();
    const Site site = offset();
    relative(jump_register, machine.return_address, link, 0);
    return site;
}

void Assembler::jump_back(Test test, u32 destination) {
    const i64 distance = i64{destination} - size_ - i64{2} * machine.delay_slot;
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
    } else if (!set_immediate(at, is(jump) || is(call) ? jump : beq, distance - machine.delay_slot)) {
        relaxation.lengthen(site);
    }
    note_join();
}

u32 Assembler::skip_if(Test test) { return jump_in_form(test, test.is_always()); }

void Assembler::land(u32 branch) { bind(branch, offset()); }

void Assembler::jump_through_table() {
    static_assert(LookupTable::index(0x1234'5678) == (0x1234 ^ 0x5678));
    access_state(ld, second, CONTROL_OFFSET(lookup_table));
    emit(srli, scratch, jump_target, 16);
    emit(xor_, scratch, scratch, jump_target);
    zero_extend(scratch, scratch, 16);
    constexpr i32 entries = offsetof(LookupTable, entries);
    if (!is_small(entries)) emit(addi, scratch, scratch, entries / sizeof(i32));
    add_shifted(scratch, second, scratch, 2, scratch);
    emit(lw, scratch, scratch, is_small(entries) ? entries : 0);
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
