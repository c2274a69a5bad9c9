#include "guest/x86/decode/decoder.h"

#include <Zydis/Decoder.h>
#include <Zydis/Formatter.h>

#include "guest/x86/decode/quick_decoder.h"

namespace transom::guest::x86 {
namespace {

constexpr auto registers = [] {
    using enum Operand::Kind;
    std::array<Operand, ZYDIS_REGISTER_MAX_VALUE + 1> table{};
    table.fill({Other, MemoryReference::none});
    const auto add = [&](ZydisRegister first, ZydisRegister last, Operand::Kind kind, u8 number = 0) {
        for (unsigned name = first; name <= last; ++name) table[name] = {kind, number++};
    };
    add(ZYDIS_REGISTER_AL, ZYDIS_REGISTER_BL, Gpr);
    add(ZYDIS_REGISTER_AH, ZYDIS_REGISTER_BH, HighByte);
    add(ZYDIS_REGISTER_SPL, ZYDIS_REGISTER_R15B, Gpr, rsp);
    add(ZYDIS_REGISTER_AX, ZYDIS_REGISTER_R15W, Gpr);
    add(ZYDIS_REGISTER_EAX, ZYDIS_REGISTER_R15D, Gpr);
    add(ZYDIS_REGISTER_RAX, ZYDIS_REGISTER_R15, Gpr);
    add(ZYDIS_REGISTER_ST0, ZYDIS_REGISTER_ST7, X87);
    add(ZYDIS_REGISTER_MM0, ZYDIS_REGISTER_MM7, Mmx);
    add(ZYDIS_REGISTER_XMM0, ZYDIS_REGISTER_XMM15, Xmm);
    add(ZYDIS_REGISTER_YMM0, ZYDIS_REGISTER_YMM15, Ymm);
    add(ZYDIS_REGISTER_ES, ZYDIS_REGISTER_GS, Segment);
    table[ZYDIS_REGISTER_EIP] = table[ZYDIS_REGISTER_RIP] = {Other, MemoryReference::next_instruction};
    return table;
}();

MemoryReference reference_of(const ZydisDecodedOperandMem& memory) {
    const Operand index = registers[memory.index];
    const u8 vector_size = index.kind == Operand::Kind::Xmm ? 16 : index.kind == Operand::Kind::Ymm ? 32 : 0;
    const u8 scale = memory.scale ? std::countr_zero(memory.scale) : 0;
    return {memory.disp.value, registers[memory.base].number, index.number, scale, vector_size};
}

void convert_operands(std::span<const ZydisDecodedOperand> operands, Instruction& instruction) {
    u8 immediates = 0;
    for (const ZydisDecodedOperand& from : operands) {
        Operand& to = instruction.operands[instruction.operand_count++];
        if (from.type == ZYDIS_OPERAND_TYPE_REGISTER) {
            to = registers[from.reg.value];
        } else if (from.type == ZYDIS_OPERAND_TYPE_MEMORY) {
            to.kind = Operand::Kind::Memory;
            instruction.memory = reference_of(from.mem);
            instruction.writes_memory = from.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
        } else if (from.type == ZYDIS_OPERAND_TYPE_POINTER) {
            to.kind = Operand::Kind::Immediate;
            instruction.immediates = {from.ptr.offset, from.ptr.segment};
        } else {
            to = {Operand::Kind::Immediate, immediates};
            instruction.immediates[immediates++] = from.imm.value.s;
        }
        to.size = from.size / 8;
    }
}

Instruction convert(const ZydisDecodedInstruction& from) {
    using enum Instruction::Repeat;
    const auto has = [&](ZydisInstructionAttributes attributes) { return (from.attributes & attributes) != 0; };
    const bool is_vex = from.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX;
    return {.mnemonic = from.mnemonic,
            .length = from.length,
            .operand_size = static_cast<u8>(from.operand_width / 8),
            .address_size = static_cast<u8>(from.address_width / 8),
            .vector_size = static_cast<u8>(is_vex ? from.avx.vector_length / 8 : 0),
            .opcode = from.opcode,
            .modrm = static_cast<u8>(from.raw.modrm.mod << 6 | from.raw.modrm.reg << 3 | from.raw.modrm.rm),
            .rex_w = from.machine_mode == ZYDIS_MACHINE_MODE_LONG_64 && (is_vex ? from.raw.vex.W : from.raw.rex.W) != 0,
            .is_locked = has(ZYDIS_ATTRIB_HAS_LOCK),
            .is_far = from.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR,
            .repeat = has(ZYDIS_ATTRIB_HAS_REPNE)                         ? WhileNotEqual
                      : has(ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE) ? WhileEqual
                                                                          : None};
}

void choose_segment(ZydisInstructionAttributes attributes, CodeKind kind, Instruction& instruction) {
    using enum Segment;
    const u8 base = instruction.memory.base;
    Segment segment = base == rsp || base == rbp ? Ss : Ds;
    for (const auto& [attribute, named] : {std::pair{ZYDIS_ATTRIB_HAS_SEGMENT_ES, Es},
                                           {ZYDIS_ATTRIB_HAS_SEGMENT_CS, Cs},
                                           {ZYDIS_ATTRIB_HAS_SEGMENT_SS, Ss},
                                           {ZYDIS_ATTRIB_HAS_SEGMENT_DS, Ds},
                                           {ZYDIS_ATTRIB_HAS_SEGMENT_FS, Fs},
                                           {ZYDIS_ATTRIB_HAS_SEGMENT_GS, Gs}}) {
        if (attributes & attribute) segment = named;
    }
    const bool matters = kind == CodeKind::Segmented32 || kind == CodeKind::Segmented16 || segment == Fs ||
                         segment == Gs || (segment == Cs && kind == CodeKind::Flat32);
    if (matters) instruction.segment = segment;
    instruction.writes_memory &= matters;
}

}  // namespace

// With their modes off, the instructions of MPX, CET and the like decode as the hints that they are on older
// processors, and lzcnt and tzcnt as bsr and bsf.
ZydisDecoder decoder_for(Model model, CodeKind kind) {
    const u32 modes = u32{is_available(ZYDIS_ISA_SET_LZCNT, model)} << ZYDIS_DECODER_MODE_LZCNT |
                      u32{is_available(ZYDIS_ISA_SET_BMI1, model)} << ZYDIS_DECODER_MODE_TZCNT;
    if (kind == CodeKind::Bits64) return {ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64, modes};
    return {kind == CodeKind::Segmented16 ? ZYDIS_MACHINE_MODE_LONG_COMPAT_16 : ZYDIS_MACHINE_MODE_LONG_COMPAT_32,
            ZYDIS_STACK_WIDTH_32, modes};
}

Decoding decode(std::span<const u8> bytes, Model model, CodeKind kind, Instruction& instruction) {
    return decode_quickly(bytes, kind, instruction) ? Decoding::Valid
                                                    : decode_with_zydis(bytes, model, kind, instruction);
}

[[gnu::noinline]] Decoding decode_with_zydis(std::span<const u8> bytes, Model model, CodeKind kind,
                                             Instruction& instruction) {
    const ZydisDecoder decoder = decoder_for(model, kind);
    ZydisDecoderContext context;
    ZydisDecodedInstruction decoded;
    const ZyanStatus status = ZydisDecoderDecodeInstruction(&decoder, &context, bytes.data(), bytes.size(), &decoded);
    if (status == ZYDIS_STATUS_NO_MORE_DATA) return Decoding::Truncated;
    if (status == ZYDIS_STATUS_INSTRUCTION_TOO_LONG) return Decoding::TooLong;
    if (ZYAN_FAILED(status) || !is_available(decoded.meta.isa_set, model)) return Decoding::Illegal;

    instruction = convert(decoded);
    if (const u8 count = decoded.operand_count_visible) {
        std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT_VISIBLE> operands;
        if (ZYAN_FAILED(ZydisDecoderDecodeOperands(&decoder, &context, &decoded, operands.data(), count))) {
            return Decoding::Illegal;
        }
        convert_operands({operands.data(), count}, instruction);
    }
    // This means no base whatever REX.B says, which Zydis overlooks in a 32-bit address.
    if (decoded.raw.modrm.mod == 0 && decoded.raw.sib.base == rbp) {
        instruction.memory.base = MemoryReference::none;
        instruction.memory.displacement = decoded.raw.disp.value;
    }
    choose_segment(decoded.attributes, kind, instruction);
    return Decoding::Valid;
}

std::string disassemble(u64 pc, std::span<const u8> bytes, Model model, CodeKind kind) {
    const ZydisDecoder decoder = decoder_for(model, kind);
    ZydisDecodedInstruction decoded;
    std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(), &decoded, operands.data()))) {
        return "(invalid)";
    }
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED);
    std::array<char, 256> text{};
    ZydisFormatterFormatInstruction(&formatter, &decoded, operands.data(), decoded.operand_count_visible, text.data(),
                                    text.size(), pc, nullptr);
    return text.data();
}

IllegalInstruction describe_illegal(u64 pc, std::span<const u8> bytes, Model model, CodeKind kind) {
    const ZydisDecoder decoder = decoder_for(model, kind);
    ZydisDecodedInstruction decoded;
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, nullptr, bytes.data(), bytes.size(), &decoded))) {
        return {.length = std::min<size_t>(bytes.size(), ZYDIS_MAX_INSTRUCTION_LENGTH)};
    }
    IllegalInstruction description{.length = decoded.length, .text = disassemble(pc, bytes, model.level, kind)};
    if (is_available(decoded.meta.isa_set, model)) return description;
    // Zydis divides each part of AVX-512 by the kind of operand.
    std::string_view name = ZydisISASetGetString(decoded.meta.isa_set);
    for (const std::string_view kind : {"_128", "_128N", "_256", "_512", "_KOP", "_SCALAR"}) {
        if (name.ends_with(kind)) name.remove_suffix(kind.size());
    }
    description.extension = decoded.meta.isa_set == ZYDIS_ISA_SET_ADOX_ADCX ? "ADX" : name;
    return description;
}

}  // namespace transom::guest::x86
