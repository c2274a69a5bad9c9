#pragma once

#include "guest/x86/decode/decoder.h"

namespace transom::guest::x86 {

// Gives what decode_with_zydis() would, or returns false if the instruction is not one of the common ones.
bool decode_quickly(std::span<const u8> bytes, CodeKind kind, Instruction& instruction);

}  // namespace transom::guest::x86
