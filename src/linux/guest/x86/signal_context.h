// What the 64- and 32-bit signal frames share.
#pragma once

#include "guest/x86/saved_state.h"
#include "linux/abi/signal_types.h"

namespace transom::os::x86 {

// An xsave image, which must be aligned to 64 bytes, and a last word.
constexpr u64 float_state_size = sizeof(guest::x86::XsaveImage) + sizeof(u32);

// `lead` is the size of what a 32-bit frame puts before it.
bool save_float_state(const guest::x86::State& state, u64 address, u32 lead = 0);
// Address 0 gives the initial state.
bool restore_float_state(guest::x86::State& state, u64 address);

u64 saved_rflags(const guest::x86::State& state, const SignalFrame& frame);
void enter_handler(guest::x86::State& state, const SignalFrame& frame, u16 code_selector);

struct ReturnPlace {
    u16 code_selector;
    u16 stack_selector;
    u64 instruction_pointer;
    u64 rflags;
};
// Comes after the general registers are restored. Fails if the selectors cannot be loaded.
bool return_from_handler(guest::x86::State& state, const ReturnPlace& place);

}  // namespace transom::os::x86
