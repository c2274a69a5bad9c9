#pragma once

#include "support/bits.h"

namespace transom::os::host::loongarch64 {

// Whether an instruction that accesses guest memory writes it, or begins an atomic update.
constexpr bool is_store(u32 instruction) {
    if ((instruction & 0xffc0'001f) == 0x2800'0001) return true;  // The back end announces a store with `ld.b $ra`.
    const u32 major = instruction >> 24;
    if (major < 0x24) return true;                            // ll and sc
    if (major < 0x28) return major % 2;                       // stptr
    if (major < 0x2b) return major == 0x29;                   // st
    if (major < 0x2d) return bit_field(instruction, 22, 22);  // fst, vst and xvst
    if (major < 0x38) return major % 2;                       // vstelm and xvstelm
    const u32 minor = bit_field(instruction, 23, 18);
    if (minor < 0x0c) return minor >= 4 && minor < 8;  // stx
    if (minor < 0x10) return minor >= 0x0e;            // fstx
    return minor >= 0x14 || minor % 2;                 // Atomics, vstx and xvstx.
}

}  // namespace transom::os::host::loongarch64
