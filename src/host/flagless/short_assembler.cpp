#include "host/flagless/short_assembler.h"

#include <atomic>

namespace transom::host::flagless {

using codegen::Site;
using enum Common;

namespace {

constexpr u32 patchable_jump_size = 20;
// An indirect entry loads its guest address and branches to its end, over the jump to the next entry and the address.
constexpr u32 entry_chain = 12;
constexpr u32 entry_address = entry_chain + patchable_jump_size;
constexpr u32 indirect_entry_size = entry_address + sizeof(u64);

constexpr i32 low_part(i64 number) { return static_cast<i32>(transom::sign_extend(number, 12)); }
constexpr i64 upper_part(i64 number) { return (number - low_part(number)) >> 12; }

// RISC-V's assembly language counts the upper 20 bits as unsigned.
i32 upper_operand(const Assembler& as, i64 number) {
    const u64 upper = upper_part(number);
    return static_cast<i32>(as.fits(load_upper, -1) ? transom::sign_extend(upper, 20) : upper & low_mask(20));
}

}  // namespace

ShortAssembler::ShortAssembler(Machine description, Pages buffer)
    : Assembler(std::move(description), {patchable_jump_size, 12, indirect_entry_size}, std::move(buffer)) {}

void ShortAssembler::load_number(Reg to, i64 number) {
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

i32 ShortAssembler::point_near(Reg base, i64 distance) {
    emit_whole(add_upper_to_pc, base, 0, upper_operand(*this, distance));
    return low_part(distance);
}

void ShortAssembler::write_relative(u8* at, Common op, Reg reg, Reg base, i64 distance) const {
    write_unaligned(at, encode(add_upper_to_pc, {base, 0, upper_operand(*this, distance)}));
    write_unaligned(at + 4, encode(op, {reg, base, low_part(distance)}));
}

// The distance wraps round like the sum that it stands for, as new code is fitted to address 0.
bool ShortAssembler::shift_relative(u8* at, i64 shift) const {
    const auto [first, last] = read_unaligned<std::array<u32, 2>>(at);
    const Common like = immediate_like(last);
    const i64 upper = transom::sign_extend(machine.instructions.immediate(form_of(add_upper_to_pc)).decode(first), 20);
    const i64 distance = upper * 4096 + machine.instructions.immediate(form_of(like)).decode(last) + shift;
    return fits_signed(upper_part(distance), 20) &&
           set_immediate(at, add_upper_to_pc, upper_operand(*this, distance)) &&
           set_immediate(at + 4, like, low_part(distance));
}

Site ShortAssembler::jump_in_form(Test test, unsigned form) {
    if (form > 0 && !test.is_always()) emit_whole(test.negated().branch, test.a, test.b, form == 1 ? 8 : 12);
    const Site site = offset();
    if (form == 0) emit_whole(test.branch, test.a, test.b);
    if (form == 1) emit_whole(jump);
    if (form >= 2) relative(jump_register, zero, scratch, 0);
    return site;
}

Site ShortAssembler::call_nearby() {
    emit_whole(call);
    return offset() - sizeof(u32);
}

u32 ShortAssembler::patchable_jump() {
    align(sizeof(u32));
    u8* const at = extend(patchable_jump_size);
    write_patchable_jump(at, at);
    return at - buffer_.data();
}

// Only one aligned instruction can be changed at a time. So the first is either a jump, or starts a sequence that
// reads its distance as data, from the last word.
void ShortAssembler::write_patchable_jump(u8* at, const u8* destination) const {
    write_unaligned(at + 4,
                    std::array{encode(lw, {second, scratch, patchable_jump_size - 4}),
                               encode(add, {scratch, scratch, second}), encode(jump_register, {zero, scratch})});
    patch_jump(at, destination);
}

void ShortAssembler::patch_jump(u8* at, const u8* destination) const {
    auto* const words = reinterpret_cast<u32*>(at);
    const auto distance = static_cast<i32>(destination - at);
    const u32 first = fits(jump, distance) ? encode(jump, {0, 0, distance}) : encode(add_upper_to_pc, {scratch});
    std::atomic_ref(words[patchable_jump_size / 4 - 1]).store(distance, std::memory_order_release);
    std::atomic_ref(words[0]).store(first, std::memory_order_release);
}

void ShortAssembler::write_exit_stub(u8* at, const u8* routine) const {
    write_unaligned(at, encode(add_upper_to_pc, {jump_target}));
    write_relative(at + 4, jump_register, zero, second, routine - (at + 4));
}

void ShortAssembler::write_indirect_entry(u8* at, u64 pc, bool is_relative) const {
    const i64 distance = is_relative ? reinterpret_cast<const u8*>(pc) - at : entry_address;
    write_relative(at, is_relative ? addi : ld, scratch, scratch, distance);
    write_unaligned(at + 8, encode(beq, {scratch, jump_target, indirect_entry_size - 8}));
    write_patchable_jump(at + entry_chain, at + entry_chain);
    write_unaligned(at + entry_address, is_relative ? 0 : pc);
}

void ShortAssembler::chain_indirect_entry(u8* entry, const u8* otherwise) const {
    patch_jump(entry + entry_chain, otherwise);
}

}  // namespace transom::host::flagless
