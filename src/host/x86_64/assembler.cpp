#include "host/x86_64/assembler.h"

#include <ranges>

#include "support/bits.h"
#include "support/check.h"

namespace transom::host::x86_64 {

using codegen::LookupTable;
using codegen::Relocation;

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

// Every optional byte is written, and then kept or not, as branches here would be unpredictable.
void Assembler::encode(Opcode opcode, unsigned bits, unsigned reg, Memory memory) {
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

void Assembler::put_word(u32 word) {
    check(offset() + sizeof word <= buffer_.size(), "a region is too large");
    write_unaligned(&buffer_[offset()], word);
    setSize(offset() + sizeof word);
}

void Assembler::copy_register(unsigned to, unsigned from) {
    db(0x48 | (from & 8) >> 1 | to >> 3);
    db(static_cast<u8>(Opcode::Store));
    db(0xc0 | (from & 7) << 3 | (to & 7));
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
    db(0xe8);
    put_word(routine - (offset() + 4));
    relocate_last(Relocation::Kind::Runtime);
}

// A processor fetches aligned blocks of 16 bytes whole, so it sees a displacement within one either old or new.
void Assembler::keep_in_fetch_block(unsigned opcode_size) {
    constexpr u8 ignored_prefix = 0x2e;
    while ((offset() + opcode_size) % 16 > 12) db(ignored_prefix);
}

u32 Assembler::jump_later(std::optional<Flag> flag, bool is_patchable) {
    if (is_patchable) keep_in_fetch_block(flag ? 2 : 1);
    if (flag) db(0x0f);
    db(flag ? 0x80 + static_cast<u8>(*flag) : 0xe9);
    put_word(0);
    return offset() - 4;
}

u32 Assembler::call_later() {
    keep_in_fetch_block(1);
    db(0xe8);
    put_word(0);
    pop(rax);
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
    mov(ecx, edx);
    shr(ecx, 16);
    xor_(cx, dx);
    mov(rax, qword[CONTROL(*this, lookup_table)]);
    movsxd(rcx, dword[rax + rcx * 4 + offsetof(LookupTable, entries)]);
    add(rax, rcx);
    if (!is_call) return jmp(rax);
    call(rax);
    pop(rax);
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
