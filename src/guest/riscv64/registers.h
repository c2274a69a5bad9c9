// The registers' names, and the slots that hold them.
#pragma once

#include "ir/state_layout.h"

namespace transom::guest::riscv64 {

inline constexpr char integer_names[32][5] = {"zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
                                              "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
                                              "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
inline constexpr char float_names[32][5] = {
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0",  "fa1",  "fa2", "fa3", "fa4",  "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};

// x0 has no slot.
constexpr ir::Slot integer_slot(unsigned number) { return number - 1; }
constexpr ir::Slot float_slot(unsigned number) { return 31 + number; }
constexpr ir::Slot configuration_slot = 63;
constexpr unsigned scalar_slot_count = 64;
// These hold the first chunks of the vector registers. The IR's last slot is left to a tool.
constexpr ir::Slot chunk_slot(unsigned chunk) { return scalar_slot_count + chunk; }
constexpr unsigned slot_count = ir::max_slots - 1;
constexpr unsigned chunk_slot_count = slot_count - scalar_slot_count;

}  // namespace transom::guest::riscv64
