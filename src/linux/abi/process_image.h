// What a guest's ABI contributes to a new process: entries of the auxiliary vector, and the vDSO's functions.
#pragma once

#include <array>
#include <vector>

#include "memory/code_source.h"

namespace transom::os {

struct AuxiliaryEntry {
    u64 type = 0;
    u64 value = 0;
};

// Its last four bytes are padding.
using VdsoFunction = std::array<u8, 16>;

struct Vdso {
    u64 base = 0;      // 0 if it could not be mapped.
    u64 restorer = 0;  // __vdso_rt_sigreturn, if the guest has one.

    bool contains(u64 address) const { return address - base < memory::guest_page_size; }
};

// How to find a function's caller, at any of its instructions. Registers have DWARF's numbers.
struct UnwindRules {
    struct Saved {
        u8 number;
        int offset;  // From the frame's address, and a multiple of 4.
    };

    u8 stack_pointer;
    u32 frame_size = 0;  // The frame's address is this far above the stack pointer.
    u8 return_address;
    std::vector<Saved> saved{};
    bool is_signal_frame = false;  // The caller was interrupted, so its address is not that after a call.
};

}  // namespace transom::os
