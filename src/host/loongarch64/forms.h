#pragma once

#include "host/flagless/encoding.h"

namespace transom::host::loongarch64 {

namespace form {
enum : flagless::Form {
#define FORM(name, ...) name,
#include "host/loongarch64/forms.inc"
#undef FORM
    none = flagless::no_form
};
}  // namespace form

flagless::InstructionSet instruction_set();

}  // namespace transom::host::loongarch64
