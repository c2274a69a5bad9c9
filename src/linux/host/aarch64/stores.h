#pragma once

#include "support/bits.h"

namespace transom::os::host::aarch64 {

// Whether an instruction that accesses guest memory writes it.
constexpr bool is_store(u32 instruction) {
    const bool is_vector = bit_field(instruction, 26, 26);
    const bool loads = bit_field(instruction, 22, 22);
    if ((instruction & 0x3f20'0c00) == 0x3820'0000) return bit_field(instruction, 15, 12) != 0xc;  // Atomic, or ldapr.
    if ((instruction & 0x3fa0'0000) == 0x08a0'0000 || (instruction & 0xbfa0'0000) == 0x0820'0000) return true;  // cas
    const bool extends_sign = !is_vector && bit_field(instruction, 28, 28) && bit_field(instruction, 23, 23);
    return !loads && !extends_sign;
}

}  // namespace transom::os::host::aarch64
