#pragma once

#include "support/bits.h"

namespace transom::os::host::aarch64 {

// Whether an instruction that accesses guest memory writes it, or begins an atomic update.
constexpr bool is_store(u32 instruction) {
    const bool is_vector = bit_field(instruction, 26, 26);
    const bool loads = bit_field(instruction, 22, 22);
    if ((instruction & 0x3f20'0c00) == 0x3820'0000) return bit_field(instruction, 15, 12) != 0xc;  // Atomic, or ldapr.
    if ((instruction & 0x3f00'0000) == 0x0800'0000) return bit_field(instruction, 23, 21) != 6;    // All but ldar.
    const bool extends_sign = !is_vector && bit_field(instruction, 28, 28) && bit_field(instruction, 23, 23);
    return !loads && !extends_sign;
}

}  // namespace transom::os::host::aarch64
