#include "host/riscv64/forms.h"

namespace transom::host::riscv64 {
namespace {

constexpr flagless::Field fields[] = {
#define FIELD(letter, operand, spelling, range, pieces) {letter, operand, spelling, flagless::Range::range, pieces},
#include "host/riscv64/fields.inc"
#undef FIELD
};

constexpr auto placings = placings_of(fields);

constexpr flagless::Encoding encodings[] = {
#define FORM(name, bits, syntax) {bits, syntax, fields},
#include "host/riscv64/forms.inc"
#undef FORM
};

}  // namespace

flagless::InstructionSet instruction_set() { return {fields, placings, encodings}; }

}  // namespace transom::host::riscv64
