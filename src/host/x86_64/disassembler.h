#pragma once

#include <string>

#include "codegen/code.h"

namespace transom::host::x86_64 {

// One line for each instruction and literal, after its offset. An address that is not an offset in this code has a
// comment that says what it is relative to. A word of data follows each call of the runtime's `stop_routine`.
std::string disassemble(const codegen::Code& code, u32 stop_routine);

}  // namespace transom::host::x86_64
