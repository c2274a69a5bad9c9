#pragma once

#include <span>
#include <vector>

#include "ir/function.h"

namespace transom::codegen {

// A field that holds a distance from some base, until the code is given its address.
struct Relocation {
    enum class Kind : u8 {
        GuestNear,  // A guest address, from the function's; the code must land within reach of it.
        GuestFar,   // The same, at any distance.
        Counter,    // From the function's first profile counter.
        Runtime,    // From the start of the back end's shared routines.
    };
    u32 offset : 28;
    Kind kind : 4;
};

// The addresses that code is fitted to. New code has them all at 0.
struct Placement {
    u64 code = 0;
    u64 guest = 0;
    u64 counters = 0;
    u64 runtime = 0;
};

// A jump or call out of the code (an exit), or a way into it (an entry).
struct Crossing {
    u32 offset;
    i32 pc;  // From the function's.
    ir::Context context = 0;
};

// A compiled function that does not yet have an address.
struct Code {
    std::span<const u8> bytes;
    std::vector<Relocation> relocations;
    std::vector<Crossing> entries;
    std::vector<Crossing> exits;
    std::vector<u8> side_table;
    bool is_out_of_spills = false;  // Too many values were alive at once, so the rest is of no use.
};

}  // namespace transom::codegen
