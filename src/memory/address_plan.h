// Where the parts of a guest go. The layout is that of the guest's own Linux, whatever the host's is. From the top:
//
//   ceiling
//       overflow: only mappings that ask for such an address, or that find no room below
//   usual top
//       the stack, and room for it to grow
//       the code cache, which must be near the guest's code
//       mappings, from the top down
//       the heap of a position-independent program, two thirds up
#pragma once

#include "support/system/pages.h"

namespace transom::memory {

// The kernel lets no stack grow closer than this to another mapping.
inline u64 stack_guard() { return 256 * host_page_size(); }

struct AddressBounds {
    u64 ceiling = u64{1} << 47;
    u64 usual_top = ceiling;
    u64 code_cache_size = u64{256} << 20;
};

struct AddressPlan {
    // Fits the bounds to the host, and to the present RLIMIT_STACK. The places are random if the host's own are.
    explicit AddressPlan(AddressBounds bounds);

    u64 ceiling;
    u64 overflow_top;
    u64 usual_top;
    u64 stack_top;
    u64 code_cache_top;
    u64 own_code_bottom;  // Not 0 if translated code must stay above the ceiling.
    u64 mapping_top;
    u64 heap_start;
    bool stacks_grow;  // They do not in a user-mode emulator.
};

}  // namespace transom::memory
