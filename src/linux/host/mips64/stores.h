#pragma once

#include "support/bits.h"

namespace transom::os::host::mips64 {

// Of the instructions at which an access may be reported.
constexpr bool is_jump(u32 instruction) { return instruction >> 26 < 8; }

// Whether an instruction that accesses guest memory writes it, or begins an atomic update.
constexpr bool is_store(u32 instruction) {
    constexpr u32 vector = 0x1e, load_byte = 0x20, load_linked = 0x30, load_linked_wide = 0x34;
    const u32 major = instruction >> 26;
    if (major == vector) return bit_field(instruction, 2, 2);
    if (major == load_byte) return bit_field(instruction, 20, 16) == 1;  // The back end announces a store with `lb $1`.
    return major == load_linked || major == load_linked_wide || (major & 0x28) == 0x28;
}

}  // namespace transom::os::host::mips64
