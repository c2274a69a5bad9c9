// Turns a row of forms.inc and its operands into an instruction.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "support/bits.h"

namespace transom::host::aarch64 {

enum class Form : u16 {
#define FORM(name, ...) name,
#include "host/aarch64/forms.inc"
#undef FORM
};

// For the runs of forms that differ in one respect.
constexpr Form operator+(Form form, unsigned distance) { return Form(static_cast<unsigned>(form) + distance); }

// As the instructions encode it; neighbours are each other's negation.
enum class Flag : u8 {
    Equal,
    NotEqual,
    AboveEqual,
    Below,
    Sign,
    NoSign,
    Overflow,
    NoOverflow,
    Above,
    BelowEqual,
    GreaterEqual,
    Less,
    Greater,
    LessEqual,
};

constexpr Flag negate(Flag flag) { return static_cast<Flag>(static_cast<u8>(flag) ^ 1); }

enum class Shift : u8 { Left, Right, RightSigned };

// How an instruction's last operand is extended first.
constexpr unsigned extension(unsigned bits, bool is_signed) { return bits / 16 + (is_signed ? 4 : 0); }

struct Field {
    enum class Kind : u8 {
        Size,
        Named,
        OrZero,   // A general register, of which number 31 is zero,
        OrStack,  // or the stack pointer.
        Unsigned,
        Signed,
        Negated,
        Distance,   // From the instruction.
        BitNumber,  // Less than 32 in a 32-bit instruction.
        Pattern,    // See encode_pattern.
    };
    char letter = 0;
    Kind kind = Kind::Unsigned;
    u8 position = 0;
    u8 width = 0;
    u8 scale = 0;

    constexpr u32 mask() const { return ((1U << width) - 1) << position; }
    constexpr u32 encode(i64 operand) const {
        return static_cast<u32>((kind == Kind::Negated ? -operand : operand) >> scale) << position & mask();
    }
    constexpr i64 decode(u32 instruction) const {
        const i64 bits = (instruction & mask()) >> position;
        if (kind == Kind::Negated) return (1 << width) - bits;
        return (kind == Kind::Signed || kind == Kind::Distance ? sign_extend(bits, width) : bits) * (1 << scale);
    }
};

constexpr Field field_named(char letter) {
    constexpr std::array fields{
#define FIELD(letter, kind, position, width, scale, spellings) Field{letter, Field::Kind::kind, position, width, scale},
#include "host/aarch64/fields.inc"
#undef FIELD
    };
    size_t index = 0;
    while (fields[index].letter != letter) ++index;
    return fields[index];
}

struct Encoding {
    consteval Encoding(u32 fixed_bits, std::string_view syntax) : bits(fixed_bits) {
        size_t count = 0;
        for (const bool sizes : {true, false}) {
            for (size_t i = 1; i < syntax.size(); ++i) {
                if (syntax[i - 1] != '%') continue;
                const Field field = field_named(syntax[i]);
                if ((field.kind == Field::Kind::Size) != sizes || (operand_bits & field.mask())) continue;
                operands[count++] = field;
                operand_bits |= field.mask();
            }
        }
    }

    u32 bits;
    u32 operand_bits = 0;
    std::array<Field, 6> operands{};
};

inline constexpr Encoding encodings[] = {
#define FORM(name, bits, syntax) {bits, syntax},
#include "host/aarch64/forms.inc"
#undef FORM
};

constexpr const Encoding& encoding_of(Form form) { return encodings[static_cast<u16>(form)]; }

// Operands that are left out are zero.
template <typename... Operands>
[[gnu::always_inline]] constexpr u32 encode(Form form, Operands... operands) {
    const Encoding& encoding = encoding_of(form);
    [[maybe_unused]] const Field* field = encoding.operands.data();
    u32 instruction = encoding.bits;
    ((instruction |= (field++)->encode(static_cast<i64>(operands))), ...);
    return instruction;
}

template <char letter>
constexpr i64 operand(u32 instruction) {
    constexpr Field field = field_named(letter);
    return field.decode(instruction);
}

constexpr bool has_form(u32 instruction, Form form) {
    return (instruction & ~encoding_of(form).operand_bits) == encoding_of(form).bits;
}

// The immediate of a logical instruction is a rotated run of ones, repeated to fill the register.
std::optional<u32> encode_pattern(u64 value, bool is_wide);
u64 decode_pattern(u32 field, bool is_wide);

}  // namespace transom::host::aarch64
