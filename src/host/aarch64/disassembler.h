#pragma once

#include <string>

#include "codegen/code.h"
#include "host/aarch64/encoding.h"

namespace transom::host::aarch64 {

// In an assembler's syntax. A distance is shown as a destination if the instruction has an offset.
std::string to_string(Form form, u32 instruction, std::optional<u32> offset = {});
std::optional<Form> form_of(u32 instruction);

std::string disassemble(const codegen::Code& code);

}  // namespace transom::host::aarch64
