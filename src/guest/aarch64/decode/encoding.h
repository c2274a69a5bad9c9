// The fields that the table's encodings name.
#pragma once

#include "guest/decode_table.h"

namespace transom::guest::aarch64 {

struct Fields {
    enum Field : u8 { Rd, Rn, Rm, Ra, Wide, Scalar, Unsigned, Size, Option, Amount, Immediate };
    static constexpr std::array pieces{1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2};
    static constexpr FieldName names[] = {
        {"rd", Rd, 5},                    // Also what the manual calls Rt.
        {"rn", Rn, 5},    {"rm", Rm, 5},  // Also Rs.
        {"ra", Ra, 5},                    // Also Rt2.
        {"q", Wide, 1},                   // Also sf.
        {"s", Scalar, 1}, {"u", Unsigned, 1},  {"size", Size, 2},
        {"opt", Option},  // A kind of shift or extension, a condition, an ordering, or part of an index.
        {"amt", Amount},  {"uimm", Immediate}, {.name = "imm", .field = Immediate, .is_signed = true},
    };
};

using Encoding = guest::Encoding<Fields>;

template <size_t size>
struct EncodingText {
    constexpr EncodingText(const char (&text)[size]) { std::copy_n(text, size, characters); }
    char characters[size]{};
};

// Each is a constant of its own, since compilers limit the work on any one.
template <EncodingText text>
constexpr Encoding encoded{text.characters, 32};

inline constexpr Encoding encodings[] = {
#define INSTRUCTION(syntax, encoding, ...) encoded<encoding>,
#include "guest/aarch64/table/instructions.inc"
#undef INSTRUCTION
};

}  // namespace transom::guest::aarch64
