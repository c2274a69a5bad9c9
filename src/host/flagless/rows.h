// Turns the rows of a machine's fields.inc and forms.inc into an InstructionSet. The forms look for an array `fields`.
#pragma once

#include "host/flagless/encoding.h"

#define FIELD(letter, operand, spelling, range, pieces) {letter, operand, spelling, flagless::Range::range, pieces},
#define FORM(name, bits, syntax) {bits, syntax, fields},

namespace transom::host::flagless {

template <const auto& fields, const auto& encodings>
InstructionSet instruction_set_of() {
    static constexpr auto placings = placings_of(fields);
    return {fields, placings, encodings};
}

}  // namespace transom::host::flagless
