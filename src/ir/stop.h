#pragma once

#include "support/types.h"

namespace transom::ir {

// Why guest code stopped running. The guest's PC is that of the offending instruction, unless noted.
enum class StopReason : u8 {
    SystemCall,   // The PC is past the instruction.
    Interrupt,    // Somebody asked for a stop; the PC is the next instruction to run.
    MemoryFault,  // A host signal's handler has seen the rest. Detail, when interpreting: the operand's address.
    FetchFault,   // Detail: the first address that cannot be executed.
    IllegalInstruction,
    Breakpoint,
    MisalignedAccess,  // Detail: the address.
    Exception,         // Detail: a code that the guest's architecture defines.
    Tool,              // Inserted code wants its tool; the detail says why.
    // The engine handles the rest itself.
    InstructionFence,  // The PC is past the instruction.
    Redispatch,        // The guest's mode may have changed.
    BecameHot,
    StaleCode,
    UnlinkedExit,
    LookupMiss,
};

struct Stop {
    StopReason reason = StopReason::Interrupt;
    u64 detail = 0;
};

}  // namespace transom::ir
