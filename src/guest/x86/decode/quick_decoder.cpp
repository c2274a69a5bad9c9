// Nine in ten instructions of compiled code are of a few simple forms that every level has. Zydis takes longer over one
// than the rest of the front end does, so they are decoded here. A test compares every one of them with Zydis.
#include "guest/x86/decode/quick_decoder.h"

#include "support/bits.h"

namespace transom::guest::x86 {
namespace {

// As in the manuals' opcode maps: E is ModRM's register or memory, M its memory, G its other register, and Z a register
// in the opcode; A is the accumulator, I a signed immediate and U an unsigned one. The size is a byte, a word, a
// doubleword, the operand size (v), or that but at most four bytes (z). V and W are like G and E for XMM registers.
enum Field : u8 { No, Eb, Ew, Ed, Ev, M, Wx, Vx, Gv, Zv, Av, Cl, One, Ib, Ub, Iz, Iv };

// What the operand size is. Only Prefixed takes the 66 prefix, and a Wide one is that of an address.
enum Sizing : u8 { Prefixed, Byte, Plain, Wide };

struct Form {
    u16 mnemonic = ZYDIS_MNEMONIC_INVALID;
    Sizing sizing = Plain;
    std::array<Field, 3> fields{};
};

constexpr unsigned escaped = 0x100;  // After the byte 0f.

struct Tables {
    std::array<std::array<u8, 8>, 2 * escaped> form_numbers{};  // By opcode and ModRM's middle field.
    std::array<Form, 256> forms{};
    unsigned count = 1;

    // For `opcodes` opcodes in a row.
    constexpr void add(unsigned opcode, Form form, unsigned opcodes = 1) {
        for (unsigned i = 0; i < opcodes; ++i) form_numbers[opcode + i].fill(count);
        forms[count++] = form;
    }
    constexpr void add_to_group(unsigned opcode, unsigned member, Form form) {
        form_numbers[opcode][member] = count;
        forms[count++] = form;
    }
};

#define NAME(mnemonic) ZYDIS_MNEMONIC_##mnemonic

constexpr void add_arithmetic(Tables& t) {
    constexpr std::array<u16, 8> names{NAME(ADD), NAME(OR),  NAME(ADC), NAME(SBB),
                                       NAME(AND), NAME(SUB), NAME(XOR), NAME(CMP)};
    for (unsigned i = 0; i < names.size(); ++i) {
        t.add(8 * i, {names[i], Byte, {Ev, Gv}});
        t.add(8 * i + 1, {names[i], Prefixed, {Ev, Gv}});
        t.add(8 * i + 2, {names[i], Byte, {Gv, Ev}});
        t.add(8 * i + 3, {names[i], Prefixed, {Gv, Ev}});
        t.add(8 * i + 4, {names[i], Byte, {Av, Ib}});
        t.add(8 * i + 5, {names[i], Prefixed, {Av, Iz}});
        t.add_to_group(0x80, i, {names[i], Byte, {Ev, Ib}});
        t.add_to_group(0x81, i, {names[i], Prefixed, {Ev, Iz}});
        t.add_to_group(0x83, i, {names[i], Prefixed, {Ev, Ib}});
    }
    for (const auto& [member, name] :
         {std::pair<u8, u16>{0, NAME(ROL)}, {1, NAME(ROR)}, {4, NAME(SHL)}, {5, NAME(SHR)}, {7, NAME(SAR)}}) {
        t.add_to_group(0xc1, member, {name, Prefixed, {Ev, Ub}});
        t.add_to_group(0xd1, member, {name, Prefixed, {Ev, One}});
        t.add_to_group(0xd3, member, {name, Prefixed, {Ev, Cl}});
    }
    t.add(0x40, {NAME(INC), Prefixed, {Zv}}, 8);
    t.add(0x48, {NAME(DEC), Prefixed, {Zv}}, 8);
    t.add(0x69, {NAME(IMUL), Prefixed, {Gv, Ev, Iz}});
    t.add(0x84, {NAME(TEST), Byte, {Ev, Gv}});
    t.add(0x85, {NAME(TEST), Prefixed, {Ev, Gv}});
    t.add(0xa8, {NAME(TEST), Byte, {Av, Ib}});
    t.add_to_group(0xf6, 0, {NAME(TEST), Byte, {Ev, Ib}});
    t.add_to_group(0xf7, 0, {NAME(TEST), Prefixed, {Ev, Iz}});
    t.add_to_group(0xf7, 2, {NAME(NOT), Prefixed, {Ev}});
    t.add_to_group(0xf7, 3, {NAME(NEG), Prefixed, {Ev}});
    t.add_to_group(0xff, 0, {NAME(INC), Prefixed, {Ev}});
    t.add_to_group(0xff, 1, {NAME(DEC), Prefixed, {Ev}});
    t.add(escaped | 0xaf, {NAME(IMUL), Prefixed, {Gv, Ev}});
}

constexpr void add_moves(Tables& t) {
    t.add(0x50, {NAME(PUSH), Wide, {Zv}}, 8);
    t.add(0x58, {NAME(POP), Wide, {Zv}}, 8);
    t.add(0x63, {NAME(MOVSXD), Plain, {Gv, Ed}});
    t.add(0x68, {NAME(PUSH), Wide, {Iz}});
    t.add(0x6a, {NAME(PUSH), Wide, {Ib}});
    t.add_to_group(0xff, 6, {NAME(PUSH), Wide, {Ev}});
    t.add(0x88, {NAME(MOV), Byte, {Ev, Gv}});
    t.add(0x89, {NAME(MOV), Prefixed, {Ev, Gv}});
    t.add(0x8b, {NAME(MOV), Prefixed, {Gv, Ev}});
    t.add(0x8d, {NAME(LEA), Plain, {Gv, M}});
    t.add(0xb8, {NAME(MOV), Prefixed, {Zv, Iv}}, 8);
    t.add_to_group(0xc6, 0, {NAME(MOV), Byte, {Ev, Ib}});
    t.add_to_group(0xc7, 0, {NAME(MOV), Prefixed, {Ev, Iz}});
    t.add(escaped | 0x10, {NAME(MOVUPS), Plain, {Vx, Wx}});
    t.add(escaped | 0x11, {NAME(MOVUPS), Plain, {Wx, Vx}});
    t.add(escaped | 0x29, {NAME(MOVAPS), Plain, {Wx, Vx}});
    t.add(escaped | 0xb6, {NAME(MOVZX), Plain, {Gv, Eb}});
    t.add(escaped | 0xb7, {NAME(MOVZX), Plain, {Gv, Ew}});
    t.add(escaped | 0xbe, {NAME(MOVSX), Plain, {Gv, Eb}});
    t.add(escaped | 0xbf, {NAME(MOVSX), Plain, {Gv, Ew}});
}

constexpr void add_control_flow(Tables& t) {
#define CONDITIONAL(stem)                                                                                            \
    std::array<u16, 16> {                                                                                            \
        NAME(stem##O), NAME(stem##NO), NAME(stem##B), NAME(stem##NB), NAME(stem##Z), NAME(stem##NZ), NAME(stem##BE), \
            NAME(stem##NBE), NAME(stem##S), NAME(stem##NS), NAME(stem##P), NAME(stem##NP), NAME(stem##L),            \
            NAME(stem##NL), NAME(stem##LE), NAME(stem##NLE)                                                          \
    }
    for (unsigned code = 0; code < 16; ++code) {
        t.add(0x70 + code, {CONDITIONAL(J)[code], Wide, {Ib}});
        t.add(escaped + 0x40 + code, {CONDITIONAL(CMOV)[code], Plain, {Gv, Ev}});
        t.add(escaped + 0x80 + code, {CONDITIONAL(J)[code], Wide, {Iz}});
        t.add(escaped + 0x90 + code, {CONDITIONAL(SET)[code], Byte, {Ev}});
    }
#undef CONDITIONAL
    t.add(0xc3, {NAME(RET), Wide});
    t.add(0xe8, {NAME(CALL), Wide, {Iz}});
    t.add(0xe9, {NAME(JMP), Wide, {Iz}});
    t.add(0xeb, {NAME(JMP), Wide, {Ib}});
    t.add_to_group(0xff, 2, {NAME(CALL), Wide, {Ev}});
    t.add_to_group(0xff, 4, {NAME(JMP), Wide, {Ev}});
    t.add(escaped | 0x1f, {NAME(NOP), Prefixed, {Ev, Gv}});
}

#undef NAME

constexpr Tables tables = [] {
    Tables t;
    add_arithmetic(t);
    add_moves(t);
    add_control_flow(t);
    return t;
}();

// The longest form has a prefix, REX, an opcode, ModRM, SIB, and four bytes each of displacement and immediate.
constexpr size_t longest_form = 13;

class QuickDecoder {
public:
    QuickDecoder(const u8* bytes, bool is_64_bit, Instruction& instruction)
        : start_(bytes), next_(bytes), is_64_bit_(is_64_bit), instruction_(instruction) {}

    bool decode() {
        const bool is_narrowed = take_if(0xff, 0x66) != 0;
        rex_ = is_64_bit_ ? take_if(0xf0, 0x40) : 0;
        const unsigned page = take_if(0xff, 0x0f) ? escaped : 0;
        const u8 opcode = *next_++;
        const Form& form = tables.forms[tables.form_numbers[page | opcode][*next_ >> 3 & 7]];
        const bool lacks_memory = form.fields[1] == M && *next_ >= 0xc0;
        const bool is_of_other_width = page == 0 && (is_64_bit_ ? (opcode & 0xf0) == 0x40 : opcode == 0x63);
        if (form.mnemonic == ZYDIS_MNEMONIC_INVALID || is_of_other_width || (is_narrowed && form.sizing != Prefixed) ||
            lacks_memory) {
            return false;
        }
        instruction_.mnemonic = static_cast<ZydisMnemonic>(form.mnemonic);
        instruction_.opcode = opcode;
        instruction_.rex_w = (rex_ & 8) != 0;
        instruction_.address_size = is_64_bit_ ? 8 : 4;
        const bool is_wide = form.sizing == Wide || instruction_.rex_w;
        size_ = form.sizing == Byte ? 1 : is_wide ? instruction_.address_size : is_narrowed ? 2 : 4;
        instruction_.operand_size = size_;
        if (form.fields[0] >= Eb && form.fields[0] <= Gv) take_modrm();
        unsigned count = 0;
        for (; count < form.fields.size() && form.fields[count] != No; ++count) {
            instruction_.operands[count] = take_operand(form.fields[count]);
        }
        instruction_.operand_count = count;
        instruction_.length = next_ - start_;
        return true;
    }

private:
    u8 take_if(u8 mask, u8 pattern) {
        const u8 byte = *next_;
        const bool matches = (byte & mask) == pattern;
        next_ += matches;
        return matches ? byte : 0;
    }

    i64 take_signed(unsigned size) {
        const u64 bytes = size == 8 ? read_unaligned<u64>(next_) : read_unaligned<u32>(next_);
        next_ += size;
        return size ? sign_extend(bytes, 8 * size) : 0;
    }

    // A three-bit field, widened by a bit of REX.
    u8 extended(unsigned field, unsigned rex_bit) const { return (field & 7) | (rex_ >> rex_bit & 1) << 3; }

    void take_modrm() {
        const u8 modrm = instruction_.modrm = *next_++;
        const unsigned mod = modrm >> 6;
        if (mod == 3) return;
        MemoryReference& memory = instruction_.memory;
        const bool has_sib = (modrm & 7) == rsp;
        const u8 base = has_sib ? *next_++ : modrm;
        if (const u8 index = extended(base >> 3, 1); has_sib && index != rsp) {
            memory.index = index;
            memory.scale = base >> 6;
        }
        const bool has_base = mod != 0 || (base & 7) != rbp;
        memory.base = has_base                 ? extended(base, 0)
                      : has_sib || !is_64_bit_ ? MemoryReference::none
                                               : MemoryReference::next_instruction;
        memory.displacement = take_signed(has_base ? mod * mod : 4);
    }

    Operand general(u8 number, u16 size) const {
        const bool is_high = size == 1 && rex_ == 0 && number >= rsp;
        return {is_high ? Operand::Kind::HighByte : Operand::Kind::Gpr, static_cast<u8>(is_high ? number - 4 : number),
                size};
    }

    bool names_memory() const { return instruction_.modrm < 0xc0; }

    Operand general_or_memory(u16 size) const {
        return names_memory() ? Operand{Operand::Kind::Memory, 0, size}
                              : general(extended(instruction_.modrm, 0), size);
    }

    Operand immediate(i64 value, u16 size) {
        instruction_.immediates[0] = value;
        return {Operand::Kind::Immediate, 0, size};
    }

    Operand take_immediate(u16 size) { return immediate(take_signed(size), size); }

    Operand take_operand(Field field) {
        const u8 middle = extended(instruction_.modrm >> 3, 2);
        switch (field) {
            case Eb: return general_or_memory(1);
            case Ew: return general_or_memory(2);
            case Ed: return general_or_memory(4);
            case Ev: return general_or_memory(size_);
            case M: return general_or_memory(instruction_.address_size);
            case Wx:
                if (names_memory()) return general_or_memory(16);
                return {Operand::Kind::Xmm, extended(instruction_.modrm, 0), 16};
            case Vx: return {Operand::Kind::Xmm, middle, 16};
            case Gv: return general(middle, size_);
            case Zv: return general(extended(instruction_.opcode, 0), size_);
            case Av: return general(rax, size_);
            case Cl: return general(rcx, 1);
            case One: return immediate(1, 1);
            case Ib: return take_immediate(1);
            case Ub: return immediate(*next_++, 1);
            case Iz: return take_immediate(std::min<u8>(size_, 4));
            default: return take_immediate(size_);
        }
    }

    const u8* const start_;
    const u8* next_;
    const bool is_64_bit_;
    Instruction& instruction_;
    u8 rex_ = 0;
    u8 size_ = 0;
};

}  // namespace

bool decode_quickly(std::span<const u8> bytes, CodeKind kind, Instruction& instruction) {
    instruction = {};
    const bool is_64_bit = kind == CodeKind::Bits64;
    return bytes.size() >= longest_form && (is_64_bit || kind == CodeKind::Flat32) &&
           QuickDecoder(bytes.data(), is_64_bit, instruction).decode();
}

}  // namespace transom::guest::x86
