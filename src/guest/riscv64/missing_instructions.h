// Recognises the standard extensions that are not implemented, to say why a program has died.
#pragma once

#include "guest/illegal_instruction.h"
#include "guest/riscv64/decoder.h"

namespace transom::guest::riscv64 {

// Takes exactly the bytes of an instruction that does not decode.
IllegalInstruction describe_missing(std::span<const u8> bytes);
// Empty unless the instruction accesses a CSR of such an extension.
std::string_view extension_of_missing_csr(const Instruction& instruction);

}  // namespace transom::guest::riscv64
