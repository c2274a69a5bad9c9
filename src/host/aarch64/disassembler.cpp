#include "host/aarch64/disassembler.h"

#include <fmt/core.h>

#include <map>

namespace transom::host::aarch64 {
namespace {

using Kind = Field::Kind;

constexpr char syntaxes[][48] = {
#define FORM(name, bits, syntax) syntax,
#include "host/aarch64/forms.inc"
#undef FORM
};

std::string_view spelling(char letter, i64 value) {
    std::string_view words;
#define FIELD(name, kind, position, width, scale, spellings) \
    if (letter == (name)) words = spellings;
#include "host/aarch64/fields.inc"
#undef FIELD
    for (; value > 0; --value) words.remove_prefix(words.find(' ') + 1);
    return words.starts_with('-') ? "" : words.substr(0, words.find(' '));
}

std::string operand_text(Field field, u32 instruction, std::optional<u32> offset) {
    const i64 value = field.decode(instruction);
    switch (field.kind) {
        case Kind::Size:
        case Kind::Named: return std::string(spelling(field.letter, value));
        case Kind::OrZero: return value == 31 ? "zr" : std::to_string(value);
        case Kind::OrStack: return value == 31 ? "sp" : std::to_string(value);
        case Kind::Pattern: return fmt::format("{:#x}", decode_pattern(value, instruction >> 31));
        case Kind::Distance:
            return offset ? fmt::format("0x{:016X}", static_cast<u64>(*offset + value)) : fmt::format("#{}", value);
        default: return std::to_string(value);
    }
}

std::string comment_on(const codegen::Code& code, u32 offset) {
    constexpr char base_names[][8] = {"guest", "guest", "counter", "runtime"};
    for (const codegen::Relocation relocation : code.relocations) {
        if (relocation.offset == offset) return fmt::format("  ; {}", base_names[static_cast<u8>(relocation.kind)]);
    }
    for (const codegen::Crossing exit : code.exits) {
        if (exit.offset == offset) return fmt::format("  ; exit to guest {:+#x}", exit.pc);
    }
    return "";
}

}  // namespace

std::string to_string(Form form, u32 instruction, std::optional<u32> offset) {
    std::string text;
    for (const char* next = syntaxes[static_cast<u16>(form)]; *next != 0; ++next) {
        text += *next == '%' ? operand_text(field_named(*++next), instruction, offset) : std::string(1, *next);
    }
    constexpr char shorter[][2][12] = {{"xsp", "sp"}, {", #0]", "]"}, {", lsl #0", ""}};
    for (const auto& [from, to] : shorter) {
        for (size_t at = 0; (at = text.find(from)) != std::string::npos;) text.replace(at, std::strlen(from), to);
    }
    return text;
}

std::optional<Form> form_of(u32 instruction) {
    for (u16 number = 0; number < std::size(encodings); ++number) {
        const Form form{number};
        if (has_form(instruction, form) && to_string(form, instruction).find('?') == std::string::npos) return form;
    }
    return std::nullopt;
}

std::string disassemble(const codegen::Code& code) {
    std::string text;
    std::map<u32, u32> literal_sizes;
    for (u32 at = 0; at < code.bytes.size();) {
        text += fmt::format("  {:4x}  ", at);
        const u32 size = literal_sizes.contains(at) ? literal_sizes[at] : sizeof(u32);
        u128 bits = 0;
        std::memcpy(&bits, &code.bytes[at], size);
        const std::optional<Form> form = size == sizeof(u32) ? form_of(bits) : std::nullopt;
        if (form == Form::ldr_literal_x || form == Form::ldr_literal_q) {
            literal_sizes[at + field_named('y').decode(bits)] = form == Form::ldr_literal_x ? 8 : 16;
        }
        text += form ? to_string(*form, bits, at) : fmt::format("literal {:#x}", bits);
        text += comment_on(code, at) + "\n";
        at += size;
    }
    return text;
}

}  // namespace transom::host::aarch64
