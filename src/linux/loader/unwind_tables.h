// Writes DWARF call frame information, as .eh_frame and .eh_frame_hdr hold it, for functions that never change the
// stack.
#pragma once

#include <span>
#include <vector>

#include "support/types.h"

namespace transom::os {

// How to find a function's caller, at any of its instructions. Registers have DWARF's numbers.
struct UnwindRules {
    struct Saved {
        u8 number;
        int offset;  // From the frame's address, and a multiple of 8.
    };

    u8 stack_pointer;
    u32 frame_size = 0;  // The frame's address is this far above the stack pointer.
    u8 return_address;
    std::vector<Saved> saved{};
    bool is_signal_frame = false;  // The caller was interrupted, so its address is not that after a call.
};

struct UnwoundFunction {
    u32 start;
    u32 size;
    UnwindRules rules;
};

struct UnwindTables {
    std::vector<u8> bytes;  // .eh_frame_hdr, and then .eh_frame.
    u32 header_size;
};

// The functions are in ascending order. Their starts and the tables' own `position` count from the same base.
UnwindTables make_unwind_tables(std::span<const UnwoundFunction> functions, u32 position);

}  // namespace transom::os
