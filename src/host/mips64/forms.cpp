#include "host/mips64/forms.h"

#include "host/flagless/rows.h"

namespace transom::host::mips64 {

constexpr flagless::Field fields[] = {
#include "host/mips64/fields.inc"
};
constexpr flagless::Encoding encodings[] = {
#include "host/mips64/forms.inc"
};

flagless::InstructionSet instruction_set() { return flagless::instruction_set_of<fields, encodings>(); }

}  // namespace transom::host::mips64
