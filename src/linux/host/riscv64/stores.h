#pragma once

#include "support/bits.h"

namespace transom::os::host::riscv64 {

// Whether an instruction that accesses guest memory writes it, or begins an atomic update.
constexpr bool is_store(u32 instruction) {
    if (instruction % 4 != 3) return bit_field(instruction, 15, 13) > 4;
    if (bit_field(instruction, 14, 0) == 0x0083) return true;  // The back end announces a store with `lb ra`.
    constexpr u32 store = 0x23, store_float = 0x27, atomic = 0x2f;
    const u32 opcode = bit_field(instruction, 6, 0);
    return opcode == store || opcode == store_float || opcode == atomic;
}

}  // namespace transom::os::host::riscv64
