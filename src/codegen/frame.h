// A procedure is a function that follows the host's C calling convention, in place of a guest's. Its state is its own
// stack frame, which holds from the bottom up: whatever its maker lays out, the spill cells, and the saved registers.
#pragma once

#include <vector>

#include "codegen/assignment.h"
#include "support/bits.h"

namespace transom::codegen {

// How unwind information numbers the host's registers.
struct DwarfNumbers {
    u8 stack_pointer;
    u8 return_address;
    u8 (*of_saved)(Register);  // For any register that a procedure may save.
};

// The host's C calling convention, for scalars. An argument that gets no register takes 8 bytes of stack.
struct Abi {
    std::vector<Register> integer_arguments;
    std::vector<Register> float_arguments;
    Register integer_result;
    Register float_result;
    Register call_target;
    // Of the registers that the allocator may have:
    RegisterSet changed;      // by a call,
    RegisterSet preserved;    // by a call,
    RegisterSet temporaries;  // and among the changed, those that are best kept from slots.
    RegisterSet scratch;      // The host's own, which a procedure must save all the same.
    i32 return_address_size = 0;
    Register float_count = no_register;  // Tells a variadic function how many float registers are in use.
    bool floats_go_to_integers = false;  // If they are variadic, or the float registers have run out.
    bool boxes_singles = false;
    bool counts_arguments_together = false;  // Each uses up a register of both kinds.
    DwarfNumbers dwarf;
};

// Code stops growing a little past this size, and is then of no use.
constexpr u32 largest_procedure = u32{120} << 20;

struct Frame {
    // The end of the code of a load, store or call, and that operation's origin.
    struct Mark {
        u32 end;
        i32 origin;
    };
    // What an unwinder finds from this offset of the code on.
    struct Stage {
        u32 start;
        i32 depth;       // How far the stack pointer has moved since the entry.
        bool has_saved;  // The saved registers are in the frame.
    };

    const Abi* abi = nullptr;
    RegisterFile registers;
    Assignment convention;
    RegisterSet saved;
    i32 first_spill = 0;  // An offset.
    i32 spill_count = 0;

    // Compiling fills these in. If more spills were used than there are, it must be done again.
    i32 spills_used = 0;
    std::vector<Mark> marks;
    std::vector<Stage> stages;

    i32 size() const {
        const i32 wanted = first_spill + 8 * (spill_count + static_cast<i32>(saved.size()));
        return static_cast<i32>(align_up(wanted + abi->return_address_size, 16)) - abi->return_address_size;
    }
};

}  // namespace transom::codegen
