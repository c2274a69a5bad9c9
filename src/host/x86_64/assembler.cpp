#include "host/x86_64/assembler.h"

#include <ranges>

#include "support/bits.h"
#include "support/check.h"

namespace transom::host::x86_64 {

using codegen::LookupTable;
using codegen::Relocation;

constexpr u8 pop_rax = 0x58;

void Assembler::restart() {
    if (literals_.empty()) {
        setSize(0);
    } else {
        literals_.clear();
        reset();
    }
    relocations.clear();
}

Xbyak::RegRip Assembler::at_distance(i64 distance) const {
    return rip + reinterpret_cast<const void*>(reinterpret_cast<u64>(buffer_.data()) + distance);
}

Xbyak::Address Assembler::operand(Memory memory, unsigned bits) const {
    const Xbyak::AddressFrame frame(bits);
    if (memory.base == Memory::code_start) return frame[at_distance(memory.displacement)];
    if (memory.wraps) {
        Xbyak::RegExp narrow(static_cast<size_t>(memory.displacement));
        if (memory.base != Memory::none) narrow = narrow + Xbyak::Reg32(memory.base);
        return frame[memory.index == Memory::none ? narrow : narrow + Xbyak::Reg32(memory.index) * (1 << memory.scale)];
    }
    const Xbyak::RegExp sum = memory.base == Memory::none ? Xbyak::RegExp(static_cast<size_t>(memory.displacement))
                                                          : beyond(memory.base, memory.displacement);
    return frame[memory.index == Memory::none ? sum : sum + Xbyak::Reg64(memory.index) * (1 << memory.scale)];
}

// Most accesses are of a word, at a distance from one register.
void Assembler::encode(Opcode opcode, unsigned bits, unsigned reg, Memory memory) {
    const bool is_simple = bits >= 32 && static_cast<u16>(opcode) <= 0xff && memory.index == Memory::none &&
                           !memory.wraps && memory.base != Memory::none && (memory.base & 7) != Xbyak::Operand::RSP;
    if (!is_simple) return encode_any(opcode, bits, reg, memory);
    const u64 head = static_cast<u8>(opcode) | (reg & 7) << 11;
    if (memory.base == Memory::code_start) {
        put_with_rex(bits, reg, 0, head | Xbyak::Operand::RBP << 8, 6);
        return bind(offset() - 4, memory.displacement);
    }
    const u64 base = memory.base & 7;
    const u64 mode = (memory.displacement != 0 || base == Xbyak::Operand::RBP) + !fits_signed(memory.displacement, 8);
    const u64 displacement = static_cast<u32>(memory.displacement);
    put_with_rex(bits, reg, memory.base, head | base << 8 | mode << 14 | displacement << 16, 2 + mode * mode);
}

inline void Assembler::put_with_rex(unsigned bits, unsigned reg, unsigned other, u64 rest, unsigned size) {
    const unsigned rex = (bits & 64) >> 3 | (reg & 8) >> 1 | other >> 3;
    put(rex != 0 ? rest << 8 | 0x40 | rex : rest, size + (rex != 0));
}

void Assembler::encode(Opcode opcode, unsigned bits, unsigned to, unsigned from) {
    put_with_rex(bits, from, to, static_cast<u8>(opcode) | (0xc0 | (from & 7) << 3 | (to & 7)) << 8, 2);
}

void Assembler::encode_with_number(Opcode opcode, unsigned bits, unsigned to, i32 number) {
    const bool is_short = fits_signed(number, 8);
    const u64 modrm = 0xc0 | (static_cast<u8>(opcode) & 0x38) | (to & 7);
    put_with_rex(bits, 0, to, (is_short ? 0x83 : 0x81) | modrm << 8 | u64{static_cast<u32>(number)} << 16,
                 is_short ? 3 : 6);
}

// Every optional byte is written, and then kept or not, as branches here would be unpredictable.
[[gnu::noinline]] void Assembler::encode_any(Opcode opcode, unsigned bits, unsigned reg, Memory memory) {
    constexpr size_t longest = 11;
    check(offset() + longest <= buffer_.size(), "a region is too large");
    u8* next = &buffer_[offset()];
    const auto put = [&next](unsigned byte, bool is_kept = true) {
        *next = byte;
        next += is_kept ? 1 : 0;
    };
    const unsigned rex = (bits == 64 ? 8 : 0) | (reg & 8) >> 1 | (memory.index & 8) >> 2 | (memory.base & 8) >> 3;
    put(0x67, memory.wraps);
    put(0x66, bits == 16);
    put(0x40 | rex, rex != 0 || (bits == 8 && reg >= Xbyak::Operand::SPL));
    put(0x0f, static_cast<u16>(opcode) > 0xff);
    put(static_cast<u8>(opcode));

    const bool has_base = memory.base < Memory::none;
    const unsigned base = has_base ? memory.base & 7 : rbp.getIdx();
    const unsigned index = memory.index == Memory::none ? rsp.getIdx() : memory.index & 7;
    const bool has_sib = memory.index != Memory::none || base == Xbyak::Operand::RSP || memory.base == Memory::none;
    const unsigned displaced = fits_signed(memory.displacement, 8) ? 1 : 2;
    const unsigned mode = has_base && (memory.displacement != 0 || base == Xbyak::Operand::RBP) ? displaced : 0;
    put(mode << 6 | (reg & 7) << 3 | (has_sib ? unsigned{Xbyak::Operand::RSP} : base));
    put(memory.scale << 6 | index << 3 | base, has_sib);
    const u32 end = next - buffer_.data() + (has_base ? mode * mode : 4);
    write_unaligned<u32>(next, memory.displacement - (memory.base == Memory::code_start ? end : 0));
    setSize(end);
}

void Assembler::relocate_last(Relocation::Kind kind, unsigned immediate_size) {
    const unsigned field_size = kind == Relocation::Kind::GuestFar ? 8 : 4;
    relocations.push_back(Relocation{offset() - immediate_size - field_size, kind});
}

void Assembler::jump_to_runtime(u32 routine) {
    bind(jump_later({}), routine);
    relocate_last(Relocation::Kind::Runtime);
}

void Assembler::call_runtime(u32 routine) {
    put(0xe8, 1);
    put_word(routine - (offset() + 4));
    relocate_last(Relocation::Kind::Runtime);
}

// A processor fetches aligned blocks of 16 bytes whole, so it sees a displacement within one either old or new.
void Assembler::keep_in_fetch_block(unsigned opcode_size) {
    constexpr u64 ignored_prefixes = 0x2e'2e'2e;
    const unsigned start = (offset() + opcode_size) % 16;
    put(ignored_prefixes, start > 12 ? 16 - start : 0);
}

u32 Assembler::jump_later(std::optional<Flag> flag, bool is_patchable) {
    if (is_patchable) keep_in_fetch_block(flag ? 2 : 1);
    put(flag ? 0x800f + (static_cast<u8>(*flag) << 8) : 0xe9, flag ? 6 : 5);
    return offset() - 4;
}

u32 Assembler::call_later() {
    keep_in_fetch_block(1);
    put(0xe8, 5);
    put(pop_rax, 1);
    return offset() - 5;
}

void Assembler::jump_back(std::optional<Flag> flag, u32 destination) {
    const i64 distance = i64{destination} - (offset() + 2);
    if (!fits_signed(distance, 8)) return bind(jump_later(flag), destination);
    db(flag ? 0x70 + static_cast<u8>(*flag) : 0xeb);
    db(static_cast<u8>(distance));
}

void Assembler::bind(u32 site, u32 destination) { write_unaligned<u32>(&buffer_[site], destination - (site + 4)); }

// Xbyak has a method for each condition but none that takes one, so these two edit the opcode of the first.
void Assembler::set_if(Flag flag, const Xbyak::Reg& to) {
    seto(to.cvt8());
    buffer_[offset() - 2] += static_cast<u8>(flag);
}

void Assembler::move_if(Flag flag, const Xbyak::Reg& to, const Xbyak::Reg& from) {
    cmovo(to, from);
    buffer_[offset() - 2] += static_cast<u8>(flag);
}

void Assembler::jump_through_table(bool is_call) {
    static_assert(LookupTable::index_bits == 16);
    using enum Xbyak::Operand::Code;
    encode(Opcode::Store, 32, RCX, RDX);
    put(0x10'e9'c1, 3);  // shr ecx, 16
    put(0xd1'31'66, 3);  // xor cx, dx
    encode(Opcode::Load, 64, RAX, in_state(CONTROL_OFFSET(lookup_table)));
    encode(Opcode::LoadSigned32, 64, RCX, {offsetof(LookupTable, entries), RAX, RCX, 2});
    encode(Opcode::Add, 64, RAX, RCX);
    constexpr unsigned calls = 2, jumps = 4;
    encode(Opcode::Step, 32, RAX, is_call ? calls : jumps);
    if (is_call) put(pop_rax, 1);
}

Xbyak::Address Assembler::literal(u128 bits, std::optional<u128> upper) {
    constexpr size_t longest_search = 256;
    for (const Literal& known : literals_ | std::views::reverse | std::views::take(longest_search)) {
        if (known.bits == bits && known.upper == upper) return ptr[rip + known.label];
    }
    literals_.emplace_back().bits = bits;
    literals_.back().upper = upper;
    return ptr[rip + literals_.back().label];
}

void Assembler::place_literals() {
    const auto put = [this](u128 bits) {
        dq(static_cast<u64>(bits));
        dq(static_cast<u64>(bits >> 64));
    };
    for (Literal& literal : literals_) {
        while (offset() % (literal.upper ? 2 * sizeof(u128) : sizeof(u128)) != 0) int3();
        L(literal.label);
        put(literal.bits);
        if (literal.upper) put(*literal.upper);
    }
}

void Assembler::copy(const Xbyak::Xmm& to, const Source& from) {
    if (from.is(to)) return;
    if ((*from).isMEM()) {
        SSE_OR_AVX(*this, movups, to, *from);
    } else {
        SSE_OR_AVX(*this, movaps, to, *from);
    }
}

Source Assembler::make_two_address(const Xbyak::Xmm& to, const Xbyak::Xmm& a, const Source& b) {
    const bool would_lose_b = b.is(to) && to != a;
    if (would_lose_b) copy(xmm15, b);
    copy(to, a);
    return would_lose_b ? Source(xmm15) : b;
}

void Assembler::vector(VectorForm form, const Xbyak::Xmm& to, const Xbyak::Xmm& a, const Source& b) {
    features.avx ? form.avx(*this, to, a, b) : form.sse(*this, to, make_two_address(to, a, b));
}

}  // namespace transom::host::x86_64
