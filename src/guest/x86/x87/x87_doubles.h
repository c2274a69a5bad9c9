// On a host with no x87, the stack of a task that has set 53 or 24 bits of precision is kept as doubles, in slots.
//
// Each is zero or lies well inside a double's range, so that arithmetic on two of them gives just what the x87 would,
// and can raise nothing but the inexact flag, which the x87 must have raised already. An instruction that would break
// this gives up before it changes anything: the guest stops, and goes on with the stack back in the X87State.
//
// C1 tells whether the last result was rounded up. It is hardly ever read, so only the operands are kept for it.
#pragma once

#include "guest/x86/state.h"

namespace transom::guest::x86::x87 {

// A value's exponent is at least minus this, and less than this. The product of two is then still normal.
constexpr i32 doubles_exponent_limit = 440;  // A sum may fall 52 lower.

// In X87Doubles::level, at a stop.
constexpr u64 gives_up = 0x10;

enum class RoundingStep : u8 { NotUp, Up, Add, Subtract, Multiply, Divide, SquareRoot, Copy, ToInteger };
// Beside the step, if it rounds to 24 bits.
constexpr u64 to_single = 0x10;

bool rounds_up(u64 step, u64 a, u64 b);

bool suits_doubles(const State& state);
void move_to_doubles(State& state);
void take_from_doubles(State& state);

}  // namespace transom::guest::x86::x87
