// Works out the details of a memory fault from the instruction, so that translated code need keep none.
#pragma once

#include <span>

#include "guest/x86/state.h"

namespace transom::guest::x86 {

// What the processor tells about an instruction's access when that faults, and a host cannot.
struct AccessTraits {
    bool only_writes = false;  // The instruction writes all the memory that it uses, whether or not it reads it first.
    bool is_stack_fault = false;  // Its first access to a non-canonical address is through the stack segment.
};

AccessTraits describe_access(std::span<const u8> bytes, const State& state);

}  // namespace transom::guest::x86
