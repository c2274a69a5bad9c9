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
    FloatTrap,
    Tool,              // Inserted code wants its tool; the detail says why.
    InstructionFence,  // The PC is past the instruction.
    Redispatch,        // The guest's mode may have changed.
    Transfer,          // Likewise, in a jump. Detail: where it leads.
    BecameHot,
    StaleCode,
    UnlinkedExit,
    LookupMiss,
};

// Who acts on a stop.
enum class StopHandler : u8 {
    Caller,      // Whoever runs the guest.
    Dispatcher,  // The engine, by going on at the PC.
    Translator,  // The engine, by finding or making code first.
};

constexpr StopHandler handler_of(StopReason reason) {
    using enum StopReason;
    switch (reason) {
        case SystemCall:
        case Interrupt:
        case MemoryFault:
        case FetchFault:
        case IllegalInstruction:
        case Breakpoint:
        case MisalignedAccess:
        case Exception:
        case FloatTrap:
        case Tool: return StopHandler::Caller;
        case InstructionFence:
        case Redispatch:
        case Transfer: return StopHandler::Dispatcher;
        case BecameHot:
        case StaleCode:
        case UnlinkedExit:
        case LookupMiss: return StopHandler::Translator;
    }
    __builtin_unreachable();
}

constexpr bool leaves_engine(StopReason reason) { return handler_of(reason) == StopHandler::Caller; }

struct Stop {
    StopReason reason = StopReason::Interrupt;
    u64 detail = 0;
};

}  // namespace transom::ir
