#pragma once

#include "guest/x86/state.h"
#include "linux/abi/kernel_abi.h"

namespace transom::os::x86 {

// The call that int 0x80 has asked for, with each argument in one place and of 64 bits.
Request read_gate_call(const guest::x86::State& state);

}  // namespace transom::os::x86
