// Keeps 256-bit registers in one piece from block to block, for a host that has such registers itself.
//
// A guest's 256-bit register is a pair of slots, so that code which uses only the low half never pays for the other.
// But a loop would then join and split its vectors in every round. So a block may expect a low slot to hold the whole
// vector (Block::whole), and leave the upper slot stale. It begins by setting that to the vector's upper half, which
// liveness defers: only a fault, or an edge to a block that expects two halves, ever extracts it.
#pragma once

#include "ir/function.h"

namespace transom::ir {

// Needs loops and frequencies, and no dead code. Liveness must be analysed again afterwards.
void keep_slots_whole(Function& function);

}  // namespace transom::ir
