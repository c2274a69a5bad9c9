#pragma once

#include "host/flagless/encoding.h"

namespace transom::host::riscv64 {

namespace form {
enum : flagless::Form {
#define FORM(name, ...) name,
#include "host/riscv64/forms.inc"
#undef FORM
    none = flagless::no_form
};
}  // namespace form

flagless::InstructionSet instruction_set();

}  // namespace transom::host::riscv64
