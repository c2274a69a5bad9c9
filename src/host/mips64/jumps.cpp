// Jumps and their delay slots, and addresses relative to the code. Only a call tells where the code is, so those begin
// with `nal`, which leaves the address after its own delay slot in the return address.
#include <atomic>

#include "host/mips64/assembler.h"

namespace transom::host::mips64 {

using codegen::Site;
using flagless::jump_target;
using flagless::scratch;
using flagless::Test;

namespace {

using Words = std::array<u32, 8>;

constexpr i32 after_nal = 8;
constexpr u32 nop = 0;
constexpr size_t most_candidates = 6;

// A patchable jump and an indirect entry keep a distance in their last word. The entry's guest address follows.
constexpr i32 distance_word = sizeof(Words) - sizeof(u32);
constexpr i32 entry_address = sizeof(Words);
constexpr i32 indirect_entry_size = entry_address + sizeof(u64);

constexpr i32 low_part(i64 number) { return static_cast<i16>(number); }
constexpr i32 upper_part(i64 number) { return static_cast<u16>((number - low_part(number)) >> 16); }

void store_at_once(u8* at, u32 word) {
    std::atomic_ref(*reinterpret_cast<u32*>(at)).store(word, std::memory_order_release);
}

}  // namespace

Assembler::Assembler(flagless::Machine description, Pages buffer)
    : flagless::Assembler(std::move(description), {sizeof(Words), sizeof(Words), indirect_entry_size},
                          std::move(buffer)) {}

// The destination of a conditional move, an insertion or half a load keeps some of its value, so all count as read.
Assembler::Effects Assembler::effects_of(Form form, const Operands& operands) const {
    const bool loads = form >= form::lb && form < form::sb, stores = form >= form::sb && form < form::nop;
    Effects effects;
    for (const u8 row : machine.instructions.forms[form].used_rows()) {
        const flagless::Field& field = machine.instructions.fields[row];
        if (!names_general_register(field) || operands[field.operand] == zero) continue;
        effects.reads |= 1U << operands[field.operand];
        if (field.operand == 0 && form < form::sb) effects.writes |= 1U << operands[0];
    }
    if (form == form::bal || form == form::jalr) effects.writes |= 1U << return_address;
    return {effects.reads | loads, effects.writes | stores};
}

void Assembler::write_movable(Form form, const Operands& operands) {
    if (candidates_end_ != size_ || size_ == 0) candidates_.clear();
    if (candidates_.size() == most_candidates) candidates_.erase(candidates_.begin());
    const bool may_fault = form >= form::lb && operands[1] != flagless::state && operands[1] != stack;
    candidates_.push_back({effects_of(form, operands), may_fault});
    append(encode(form, operands));
    candidates_end_ = size_;
}

// Takes out the latest instruction that may as well run after the jump. The kernel reports a fault in a delay slot at
// the jump, so the side table stays right if the jump takes the very place of an access.
u32 Assembler::take_for_delay_slot(Effects jump, bool may_fault) {
    const size_t count = std::exchange(candidates_end_, ~u32{0}) == size_ ? candidates_.size() : 0;
    Effects passed = jump;
    for (size_t back = 1; back <= count && size_ - back * sizeof(u32) >= last_asked_; ++back) {
        const Candidate& candidate = candidates_[count - back];
        if (!candidate.effects.conflict_with(passed) && (!candidate.may_fault || (may_fault && back == 1))) {
            auto* const end = reinterpret_cast<u32*>(buffer_.data() + size_);
            std::rotate(end - back, end - back + 1, end);
            size_ -= sizeof(u32);
            return end[-1];
        }
        passed = {passed.reads | candidate.effects.reads, passed.writes | candidate.effects.writes};
    }
    return nop;
}

Site Assembler::write_jump(Form form, const Operands& operands) {
    const u32 slot = take_for_delay_slot(effects_of(form, operands), true);
    append(std::array{encode(form, operands), slot});
    return size_ - 2 * sizeof(u32);
}

Site Assembler::branch(Test test) {
    const auto [op, a, b] = test;
    if (test.is_always()) return write_jump(form::b, {});
    if (op <= Common::bne) return write_jump(form_of(op), {a, b});
    const bool is_less = op == Common::blt || op == Common::bltu, is_signed = op <= Common::bge;
    if (is_signed && b == zero) return write_jump(is_less ? form::bltz : form::bgez, {a});
    if (is_signed && a == zero) return write_jump(is_less ? form::bgtz : form::blez, {b});
    if (a != zero) emit(is_signed ? form::slt : form::sltu, temporary, a, b);
    return write_jump(is_less ? form::bne : form::beq, {a != zero ? temporary : b});
}

// A jump reaches no further than a branch.
Site Assembler::jump_in_form(Test test, unsigned form) {
    if (form <= (test.is_always() ? 1U : 0U)) return branch(test);
    const std::optional<Site> skip = test.is_always() ? std::nullopt : std::optional(branch(test.negated()));
    const Site site = offset();
    relative(Common::jump_register, zero, temporary, 0);
    if (skip) land(*skip);
    return site;
}

// A function finds its own data through this register.
void Assembler::enter_function(Reg target, Reg back) {
    copy(scratch, target);
    emit(Common::jump_register, back, scratch);
}

i32 Assembler::point_near(Reg base, i64 distance) {
    emit(form::nal);
    emit(form::lui, base, 0, upper_part(distance - after_nal));
    emit(form::daddu, base, base, return_address);
    return low_part(distance - after_nal);
}

// shift_relative must find both halves in their places.
void Assembler::arrive(Common op, Reg reg, Reg base, i32 rest) {
    const bool takes_rest = op != Common::jump_register && op != Common::vector_load;
    takes_rest ? emit(op, reg, base, rest) : emit(form::daddiu, base, base, rest);
    offset();
    if (!takes_rest) emit(op, reg, base);
}

bool Assembler::shift_relative(u8* at, i64 shift) const {
    u8 *const upper = at + 4, *const low = at + 12;
    const i64 distance = i64{read_unaligned<i16>(upper)} * 0x10000 + read_unaligned<i16>(low) + shift;
    if (!fits_signed(distance - low_part(distance), 32)) return false;
    write_unaligned<u16>(upper, upper_part(distance));
    write_unaligned<i16>(low, static_cast<i16>(distance));
    return true;
}

u32 Assembler::patchable_jump() {
    const u32 slot = take_for_delay_slot({}, false);
    u8* const at = extend(sizeof(Words));
    write_patchable_jump(at, at);
    write_unaligned(at + sizeof(u32), slot);
    return at - buffer_.data();
}

// Only one instruction can be changed at a time. So the first is either a branch, or does nothing and lets the rest
// read the distance as data. The second runs in both cases.
void Assembler::write_patchable_jump(u8* at, const u8* destination) const {
    write_unaligned(
        at, Words{nop, nop, encode(form::nal, {}),
                  encode(form::lw, {temporary, return_address, distance_word - 8 - after_nal}),
                  encode(form::daddu, {temporary, temporary, return_address}), encode(form::jr, {0, temporary}), nop});
    patch_jump(at, destination);
}

void Assembler::patch_jump(u8* at, const u8* destination) const {
    const auto distance = static_cast<i32>(destination - at);
    store_at_once(at + distance_word, distance - 8 - after_nal);
    store_at_once(at, fits(Common::jump, distance - 4) ? encode(form::b, {0, 0, distance - 4}) : nop);
}

void Assembler::write_exit_stub(u8* at, const u8* routine) const {
    const i64 distance = routine - at - after_nal;
    write_unaligned(
        at, Words{encode(form::nal, {}), encode(form::lui, {temporary, 0, upper_part(distance)}),
                  encode(form::daddu, {temporary, temporary, return_address}),
                  encode(form::daddiu, {temporary, temporary, low_part(distance)}), encode(form::jr, {0, temporary}),
                  encode(form::daddiu, {jump_target, return_address, -after_nal})});
}

// Whoever jumps to an entry has its address in `scratch`.
void Assembler::write_indirect_entry(u8* at, u64 pc, bool is_relative) const {
    write_unaligned(at, Words{encode(form::ld, {temporary, scratch, entry_address}),
                              encode(form::daddu, {temporary, temporary, is_relative ? scratch : zero}),
                              encode(form::beq, {temporary, jump_target, indirect_entry_size - 12}),
                              encode(form::lw, {temporary, scratch, distance_word}),
                              encode(form::daddu, {scratch, scratch, temporary}), encode(form::jr, {0, scratch}), nop});
    write_unaligned(at + entry_address, is_relative ? pc - reinterpret_cast<u64>(at) : pc);
}

void Assembler::chain_indirect_entry(u8* entry, const u8* otherwise) const {
    store_at_once(entry + distance_word, static_cast<u32>(otherwise - entry));
}

}  // namespace transom::host::mips64
