// Writes DWARF call frame information, as .eh_frame and .eh_frame_hdr hold it, for functions that never change the
// stack.
#pragma once

#include <span>
#include <vector>

#include "linux/abi/process_image.h"

namespace transom::os {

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
