#include "forms.h"

#include <strings.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <optional>
#include <set>
#include <stdexcept>

#include "values.h"

namespace transom::differential {
namespace {

constexpr u8 rex_w = 8, rex_r = 4, rex_b = 1;
constexpr u64 repeat_prefixes = ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE;

ZydisMachineMode machine_mode() { return is_32_bit ? ZYDIS_MACHINE_MODE_LONG_COMPAT_32 : ZYDIS_MACHINE_MODE_LONG_64; }

ZydisDecoder make_decoder() {
    ZydisDecoder made;
    ZydisDecoderInit(&made, machine_mode(), is_32_bit ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_64);
    // Without these extensions, their encodings are hints that do nothing.
    for (const auto mode : {ZYDIS_DECODER_MODE_MPX, ZYDIS_DECODER_MODE_CET, ZYDIS_DECODER_MODE_CLDEMOTE})
        ZydisDecoderEnableMode(&made, mode, ZYAN_FALSE);
    return made;
}

const ZydisDecoder* decoder() {
    static const ZydisDecoder shared = make_decoder();
    return &shared;
}

u8* assemble_vex(const Encoding& encoding, u8* out) {
    const u8 inverted_rex = ~encoding.rex << 5;
    const u8 last = (~encoding.vex_register & 15) << 3 | encoding.vex_length_and_prefix;
    if (encoding.map == 1 && (encoding.rex & ~rex_r) == 0) {
        *out++ = 0xc5;
        *out++ = (inverted_rex & 0x80) | last;
    } else {
        *out++ = 0xc4;
        *out++ = inverted_rex | encoding.map;
        *out++ = (encoding.rex & rex_w) << 4 | last;
    }
    return out;
}

std::array<u8, 24> assemble(const Encoding& encoding) {
    std::array<u8, 24> bytes{};
    u8* out = bytes.data();
    if (encoding.extra_prefix != 0) *out++ = encoding.extra_prefix;
    if (encoding.operand_size_prefix) *out++ = 0x66;
    if (encoding.group_prefix != 0) *out++ = encoding.group_prefix;
    if (encoding.vex) {
        out = assemble_vex(encoding, out);
    } else {
        if (encoding.rex != 0) *out++ = 0x40 | encoding.rex;
        if (encoding.map != 0) *out++ = 0x0f;
        if (encoding.map > 1) *out++ = encoding.map == 2 ? 0x38 : 0x3a;
    }
    *out++ = encoding.opcode;
    std::ranges::copy(encoding.tail, out);
    return bytes;
}

// Equal for the instances of one form.
using Identity = std::pair<const void*, u64>;

std::optional<Identity> identify(const Encoding& encoding) {
    if (is_32_bit && encoding.rex != 0 && !encoding.vex) return {};
    ZydisDecoderContext context;
    ZydisDecodedInstruction decoded;
    const auto bytes = assemble(encoding);
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(decoder(), &context, bytes.data(), bytes.size(), &decoded)))
        return {};
    // The opcode may itself have been a prefix or an escape.
    if (decoded.opcode_map != encoding.map || decoded.opcode != encoding.opcode ||
        decoded.encoding != (encoding.vex ? ZYDIS_INSTRUCTION_ENCODING_VEX : ZYDIS_INSTRUCTION_ENCODING_LEGACY))
        return {};
    const u64 prefixes = decoded.attributes & (repeat_prefixes | ZYDIS_ATTRIB_HAS_LOCK);
    const bool sized =
        !encoding.vex && (decoded.meta.isa_ext == ZYDIS_ISA_EXT_BASE || decoded.operand_count_visible > 0);
    return Identity{context.definition, prefixes | (sized ? decoded.operand_width : 0) | (decoded.raw.modrm.mod == 3)};
}

Family family_of(const Instruction& instruction) {
    if (instruction.meta.isa_ext == ZYDIS_ISA_EXT_X87 || instruction.mnemonic == ZYDIS_MNEMONIC_FISTTP)
        return Family::X87;
    const bool vector = std::ranges::any_of(instruction.operands(), [](const ZydisDecodedOperand& operand) {
        if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER) return false;
        const auto kind = ZydisRegisterGetClass(operand.reg.value);
        return kind == ZYDIS_REGCLASS_MMX || kind == ZYDIS_REGCLASS_XMM || kind == ZYDIS_REGCLASS_YMM ||
               operand.reg.value == ZYDIS_REGISTER_MXCSR;
    });
    return vector || instruction.is_any_of({ZYDIS_MNEMONIC_EMMS, ZYDIS_MNEMONIC_VZEROALL, ZYDIS_MNEMONIC_VZEROUPPER})
               ? Family::Vector
               : Family::Integer;
}

// Everything before the opcode, plainest first, so that a form's own encoding has no needless prefix.
std::vector<Encoding> all_prefixes() {
    std::vector<Encoding> prefixes;
    for (const u8 rex : {u8{0}, rex_w}) {
        for (u8 map = 0; map < 4; ++map) {
            for (const u8 group : {0x00, 0xf3, 0xf2, 0xf0})
                for (const bool size : {false, true})
                    prefixes.push_back({.operand_size_prefix = size, .group_prefix = group, .rex = rex, .map = map});
            for (u8 bits = 0; map != 0 && bits < 8; ++bits)
                prefixes.push_back({.vex = true, .rex = rex, .map = map, .vex_length_and_prefix = bits});
        }
    }
    return prefixes;
}

}  // namespace

Instruction::Instruction(const Encoding& encoding) : bytes(assemble(encoding)) {
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(decoder(), bytes.data(), bytes.size(), this, operand_array.data())))
        throw std::logic_error("the generator made an invalid instruction");
    // Zydis gives such an address a base if it has 32 bits and REX.B is set.
    for (auto& operand : std::span(operand_array).first(operand_count_visible)) {
        if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY || raw.modrm.mod != 0 || raw.sib.base != 5) continue;
        operand.mem.base = ZYDIS_REGISTER_NONE;
        operand.mem.disp = {ZYAN_TRUE, raw.disp.value};
    }
}

void Instruction::patch(unsigned offset, unsigned bits, u64 value) { std::memcpy(&bytes[offset], &value, bits / 8); }

bool Instruction::is_any_of(std::initializer_list<ZydisMnemonic> mnemonics) const {
    return std::ranges::find(mnemonics, mnemonic) != mnemonics.end();
}

bool Instruction::repeats() const { return (attributes & repeat_prefixes) != 0; }

Instruction Form::vary(Random& random) const {
    Encoding varied = encoding;
    const auto identity = identify(encoding);
    const auto attempt = [&](auto change) {
        Encoding candidate = varied;
        change(candidate);
        if (identify(candidate) == identity) varied = candidate;
    };
    const auto scramble = [&](u8& byte, u8 mask) { byte ^= random.next() & mask; };

    attempt([&](Encoding& e) { std::generate(e.tail.begin() + 1, e.tail.end(), [&] { return random.next(); }); });
    for (const u8 field : {0xc0, 0x38, 0x07}) attempt([&](Encoding& e) { scramble(e.tail[0], field); });
    if ((example.attributes & ZYDIS_ATTRIB_HAS_MODRM) == 0) attempt([&](Encoding& e) { scramble(e.opcode, 7); });
    if (!random.one_in(3)) attempt([&](Encoding& e) { scramble(e.rex, 0x47); });
    if (encoding.vex) {
        attempt([&](Encoding& e) { scramble(e.vex_register, 15); });
        attempt([&](Encoding& e) { scramble(e.vex_length_and_prefix, 4); });
        attempt([&](Encoding& e) { scramble(e.rex, rex_w); });
    }
    // Operands that share a register are where idioms and aliasing mistakes live.
    if (random.one_in(6)) {
        attempt([](Encoding& e) {
            e.tail[0] = (e.tail[0] & ~7) | (e.tail[0] >> 3 & 7);
            e.rex = (e.rex & ~rex_b) | (e.rex & rex_r) >> 2;
        });
    }
    if (random.one_in(6)) attempt([](Encoding& e) { e.vex_register = (e.tail[0] >> 3 & 7) | (e.rex & rex_r) << 1; });
    if (random.one_in(6)) attempt([](Encoding& e) { e.vex_register = (e.tail[0] & 7) | (e.rex & rex_b) << 3; });
    if (random.one_in(6))
        attempt([&](Encoding& e) { e.extra_prefix = random.pick({0x67, 0x67, 0x64, 0x65, 0x2e, 0x3e, 0x26, 0x36}); });

    Instruction instruction(varied);
    for (const auto& immediate : instruction.raw.imm)
        if (immediate.size != 0)
            instruction.patch(immediate.offset, immediate.size, random_integer(random, immediate.size));
    return instruction;
}

bool Form::is_named(const std::string& name) const {
    constexpr std::array family_names{"integer", "vector", "x87"};
    const std::array names{ZydisMnemonicGetString(example.mnemonic), family_names[static_cast<u8>(family)],
                           ZydisISASetGetString(example.meta.isa_set), ZydisCategoryGetString(example.meta.category)};
    return std::ranges::any_of(names, [&](const char* own) { return strcasecmp(own, name.c_str()) == 0; });
}

std::vector<Form> all_forms() {
    std::vector<Form> forms;
    std::set<Identity> seen;
    for (Encoding encoding : all_prefixes()) {
        // A gather's index and mask must differ from its destination.
        encoding.tail[1] = 0x48;
        for (unsigned opcode = 0; opcode < 256; ++opcode) {
            encoding.opcode = opcode;
            // Only these opcodes tell instructions apart by a register in the r/m field.
            const bool by_rm = !encoding.vex && (encoding.map == 0 ? opcode >> 3 == 0xd8 >> 3 : opcode < 0x20);
            for (unsigned modrm = 0; modrm < 256; ++modrm) {
                if ((modrm & 0xc7) != 4 && (modrm & (by_rm ? 0xc0 : 0xc7)) != 0xc0) continue;
                encoding.tail[0] = modrm;
                const auto identity = identify(encoding);
                if (!identity || !seen.insert(*identity).second) continue;
                const Instruction example(encoding);
                forms.push_back({encoding, example, family_of(example)});
            }
        }
    }
    return forms;
}

std::string disassemble(std::span<const u8>& code, u64 address) {
    ZydisDisassembledInstruction instruction;
    if (ZYAN_FAILED(ZydisDisassembleIntel(machine_mode(), address, code.data(), code.size(), &instruction))) {
        code = {};
        return "(invalid)";
    }
    std::string line;
    for (const u8 byte : code.first(instruction.info.length)) {
        char digits[3];
        std::snprintf(digits, sizeof digits, "%02x", byte);
        line += digits;
    }
    line.resize(std::max<size_t>(line.size() + 1, 24), ' ');
    code = code.subspan(instruction.info.length);
    return line + instruction.text;
}

}  // namespace transom::differential
