#pragma once

#include <array>

#include "guest/riscv64/vector/state.h"

namespace transom::guest::riscv64 {

struct State {
    std::array<u64, 32> x;  // x[0] is never read.
    std::array<u64, 32> f;
    u64 pc;
    u64 fflags;
    u64 frm;
    u64 reserved_address;  // 0 when there is no reservation; a trap or signal clears it.
    u64 reserved_value;
    u8 masked_pointer_bits;   // So many at the top of an address are ignored: 0, 7 or 16.
    u8 passes_tags_to_calls;  // Linux's PR_TAGGED_ADDR_ENABLE.
    u8 vectors_are_off;
    u8 vectors_after_exec;  // As Linux's PR_RISCV_V_SET_CONTROL has set it.
    VectorState vector;
};

}  // namespace transom::guest::riscv64
