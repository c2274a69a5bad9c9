#include "host/riscv64/forms.h"

#include "host/flagless/rows.h"

namespace transom::host::riscv64 {

constexpr flagless::Field fields[] = {
#include "host/riscv64/fields.inc"
};
constexpr flagless::Encoding encodings[] = {
#include "host/riscv64/forms.inc"
};

flagless::InstructionSet instruction_set() { return flagless::instruction_set_of<fields, encodings>(); }

}  // namespace transom::host::riscv64
