#include "host/flagless/encoding.h"

#include "support/check.h"

namespace transom::host::flagless {
namespace {

std::string spell_operand(std::string_view spelling, i32 value) {
    if (spelling.find(' ') == std::string_view::npos) return std::string(spelling) + std::to_string(value);
    for (; value > 0; --value) spelling.remove_prefix(spelling.find(' ') + 1);
    return std::string(spelling.substr(0, spelling.find(' ')));
}

}  // namespace

bool InstructionSet::fits(Form form, const Operands& operands) const {
    for (const u8 row : forms[form].used_rows()) {
        if (!placings[row].fits(operands[placings[row].operand])) return false;
    }
    return true;
}

u32 InstructionSet::encode(Form form, const Operands& operands) const {
    u32 word = forms[form].bits;
    for (const u8 row : forms[form].used_rows()) {
        const i32 value = operands[placings[row].operand];
        check(placings[row].fits(value), "an operand does not fit its instruction");
        word |= placings[row].encode(value);
    }
    return word;
}

Operands InstructionSet::decode(Form form, u32 word) const {
    Operands operands{};
    for (const u8 row : forms[form].used_rows()) operands[placings[row].operand] = placings[row].decode(word);
    return operands;
}

const Placing& InstructionSet::immediate(Form form) const {
    for (const u8 row : forms[form].used_rows()) {
        if (placings[row].operand == 2) return placings[row];
    }
    internal_error("an instruction has no immediate");
}

std::string InstructionSet::spell(Form form, const Operands& operands) const {
    std::string text;
    for (const char* next = forms[form].syntax; *next != 0; ++next) {
        if (*next == '%') {
            const Field& field = field_named(fields, *++next);
            text += spell_operand(field.spelling, operands[field.operand]);
        } else {
            text += *next;
        }
    }
    return text;
}

}  // namespace transom::host::flagless
